import { mediaTypeOf } from '../formats/media-type.js';
import { digest } from '../support/digest.js';
import type { Key, Value } from '../values/value.js';
import type { ApiSpec, Content, JsonSchema, Operation } from '../vocabulary/api-spec.js';
import { messageOf } from '../vocabulary/error.js';
import { DEFINITIONS, Validator } from './validator.js';
import { Breaks, type Keywords, type Violation } from './violation.js';

const REFERENCE = `${DEFINITIONS}#/$defs/`;

/** A copy whose references lead to the validator's definitions from wherever they are compiled. */
function anchored<Schemas>(schemas: Schemas): Schemas {
  return JSON.parse(JSON.stringify(schemas), (name, value) =>
    name === '$ref' && typeof value === 'string' && value.startsWith('#') ? DEFINITIONS + value : value,
  );
}

const isKeywords = (schema: unknown): schema is Keywords => typeof schema === 'object' && schema !== null;

/** What a team's OpenAPI file says of responses, and where A does not keep to it. */
export class SpecContract {
  readonly brokenByA = new Breaks();
  /** Why some of its schemas cannot be used. */
  readonly unusable = new Map<JsonSchema, string>();
  private readonly definitions: Record<string, JsonSchema>;
  private readonly validator: Validator;
  private readonly operations: Map<string, Operation>;
  private readonly copies = new Map<Content, Content>();
  private readonly sharedDigest: string;

  constructor(readonly spec: ApiSpec) {
    this.definitions = anchored(spec.definitions);
    this.validator = new Validator(this.definitions);
    this.operations = new Map(spec.operations.toReversed().map((operation) => [operation.endpoint, operation]));
    this.sharedDigest = digest(JSON.stringify(spec.definitions));
  }

  operation(endpoint: string): Operation | undefined {
    return this.operations.get(endpoint);
  }

  digestOf(endpoint: string): string {
    return digest(this.sharedDigest + JSON.stringify(this.operation(endpoint)?.responses), 8);
  }

  content(endpoint: string, status: number): Content | undefined {
    const responses = this.operation(endpoint)?.responses ?? {};
    const content = responses[status] ?? responses[`${Math.floor(status / 100)}XX`] ?? responses.default;
    if (content && !this.copies.has(content)) this.copies.set(content, anchored(content));
    return content && this.copies.get(content);
  }

  schema(endpoint: string, status: number, mediaType: string): JsonSchema | undefined {
    const content = Object.entries(this.content(endpoint, status) ?? {});
    const fitting = [mediaType, mediaType.replace(/\/.*/, '/*'), '*/*'].flatMap((wanted) =>
      content.filter(([type]) => mediaTypeOf(type).essence === wanted),
    );
    const schema = fitting[0]?.[1];
    return schema === undefined || this.unusable.has(schema) ? undefined : schema;
  }

  violations(schema: JsonSchema, value: Value): Violation[] {
    try {
      return this.validator.violations(schema, value).map((it) => ({ ...it, written: true }));
    } catch (error) {
      this.unusable.set(schema, messageOf(error));
      return [];
    }
  }

  /** The schemas with all that they refer to or are composed of. */
  private expanded(schemas: readonly unknown[]): Keywords[] {
    const found = new Set(schemas.filter(isKeywords));
    for (const { $ref, allOf = [], anyOf = [], oneOf = [] } of found) {
      const named = typeof $ref === 'string' ? this.definitions[$ref.slice(REFERENCE.length)] : undefined;
      for (const inner of [named, allOf, anyOf, oneOf].flat()) if (isKeywords(inner)) found.add(inner);
    }
    return [...found];
  }

  private below(schemas: readonly Keywords[], key: Key): Keywords[] {
    const childOf = ({
      items,
      prefixItems,
      properties,
      patternProperties,
      additionalProperties,
    }: Keywords): unknown => {
      if (typeof key === 'number') return (prefixItems as unknown[] | undefined)?.[key] ?? items;
      if (isKeywords(properties) && Object.hasOwn(properties, key)) return properties[key];
      const [patterned] = Object.values(patternProperties ?? {});
      return patterned ?? (additionalProperties === true && !properties ? {} : additionalProperties);
    };
    return this.expanded(schemas.map(childOf));
  }

  private at(schema: JsonSchema | undefined, path: readonly Key[]): Keywords[] {
    return path.reduce((at: Keywords[], key) => this.below(at, key), this.expanded([schema]));
  }

  describes(schema: JsonSchema | undefined, path: readonly Key[]): boolean {
    return this.at(schema, path).some((it) => 'type' in it || 'properties' in it);
  }

  /** Whether a schema of the file has its own say on what breaks the inferred one. What A breaks has none. */
  overrules(schema: JsonSchema, { rule, path }: Violation): boolean {
    if (this.unusable.has(schema)) return false;
    const holders = this.at(schema, path.slice(0, -1));
    const own = path.length === 0 ? holders : this.below(holders, path.at(-1) as Key);
    if (own.length === 0) return false;
    if (rule === 'added') return true;
    // A file with no `required` at all has not said that every field is optional.
    if (rule === 'lost') return holders.some(({ required }) => required) || holders.every((it) => !it.properties);
    if (own.some((it) => this.brokenByA.discredits(it))) return false;
    const telling = rule === 'format' ? ['format', 'pattern', 'enum', 'const'] : ['type', 'enum', 'const'];
    return own.some((it) => telling.some((keyword) => keyword in it));
  }
}
