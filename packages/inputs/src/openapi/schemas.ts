import { basename, extname } from 'node:path';
import { distinct, freeName, type JsonSchema } from '#core';
import { type Entries, entriesIn, isEntries, listIn, textIn } from '../loose.js';
import type { Document } from './document.js';
import type { Located, References } from './references.js';

const TYPES = new Set(['null', 'boolean', 'integer', 'number', 'string', 'array', 'object']);
const TYPE_ALIASES = new Map([
  ['file', 'string'],
  ['int', 'integer'],
  ['long', 'integer'],
  ['float', 'number'],
  ['double', 'number'],
  ['bool', 'boolean'],
]);
const COUNTS = /^(?:min|max)(?:Length|Items|Properties|Contains)$/;
const BOUNDS = /^(?:minimum|maximum|exclusiveM(?:in|ax)imum|multipleOf)$/;
const FLAGS = /^(?:readOnly|writeOnly|uniqueItems|deprecated)$/;
const TEXTS = /^(?:format|contentMediaType|contentEncoding)$/;
const ONE_SCHEMA =
  /^(?:items|not|if|then|else|contains|propertyNames|additionalProperties|unevaluated(?:Properties|Items))$/;
const SCHEMA_LIST = /^(?:allOf|anyOf|oneOf|prefixItems)$/;
const SCHEMA_MAP = /^(?:properties|patternProperties|dependentSchemas)$/;
/** Beside one of these, adding `null` to the type would not let null through. */
const APPLIED_TO_NULL = ['$ref', 'allOf', 'anyOf', 'oneOf', 'not', 'const', 'if'];

/** Whether JavaScript reads a pattern, without the Unicode flag, as its author meant it. */
function isUsablePattern(pattern: unknown): boolean {
  try {
    return typeof pattern === 'string' && !/\\[pP]\{|\\[AZz]|\[:\w+:\]/.test(pattern) && Boolean(new RegExp(pattern));
  } catch {
    return false;
  }
}

function typesOf(type: unknown): string[] {
  const types = [type].flat().map((name) => `${name}`.toLowerCase());
  const known = types.map((name) => TYPE_ALIASES.get(name) ?? name);
  return type !== null && known.every((name) => TYPES.has(name)) ? distinct(known) : [];
}

/** YAML reads `enum: [1, 2]` as numbers, even where the type says that they are strings. */
function asDeclared(value: unknown, types: readonly string[]): unknown {
  const scalar = typeof value === 'number' || typeof value === 'boolean';
  return scalar && `${types.filter((type) => type !== 'null')}` === 'string' ? `${value}` : value;
}

const namesIn = (list: unknown): string[] =>
  distinct(listIn(list).flatMap((name) => (typeof name === 'object' ? [] : `${name}`)));

function withNull(schema: Entries): Entries {
  if (APPLIED_TO_NULL.some((keyword) => keyword in schema)) {
    const { readOnly, writeOnly } = schema;
    return {
      anyOf: [schema, { type: 'null' }],
      ...(readOnly ? { readOnly } : {}),
      ...(writeOnly ? { writeOnly } : {}),
    };
  }
  return {
    ...schema,
    ...(schema.type ? { type: distinct([schema.type, 'null'].flat()) } : {}),
    ...(schema.enum ? { enum: distinct([...listIn(schema.enum), null]) } : {}),
  };
}

/** Rewrites the schemas of any OpenAPI version as JSON Schema 2020-12. A keyword with a senseless value is dropped. */
export class Schemas {
  private readonly names = new Map<unknown, string>();
  private readonly taken = new Set<string>();
  private readonly waiting: [name: string, Located][] = [];

  constructor(
    private readonly references: References,
    /** Whether the keywords beside a `$ref` count, as they do from OpenAPI 3.1 on. */
    private readonly modern: boolean,
  ) {}

  /** Each schema that a converted one refers to. */
  definitions(): Record<string, JsonSchema> {
    const entries: [string, JsonSchema][] = [];
    // Converting one may add others to the list.
    for (const [name, { value, document }] of this.waiting) entries.push([name, this.convert(value, document)]);
    return Object.fromEntries(entries);
  }

  private refer(reference: string, from: Document): string | undefined {
    const target = this.references.follow({ $ref: reference }, from) && this.references.step(reference, from);
    if (!target) return undefined;
    if (!this.names.has(target.value)) {
      const file = reference.split('#')[0] ?? '';
      const last = /#.*\/([^/]+)$/.exec(reference)?.[1] ?? basename(file, extname(file));
      const stem = last.replace(/[^\w.-]+/g, '_').replace(/^_+/, '') || 'schema';
      const name = freeName(stem, (it) => this.taken.has(it));
      this.taken.add(name);
      this.names.set(target.value, name);
      this.waiting.push([name, target]);
    }
    return `#/$defs/${this.names.get(target.value)}`;
  }

  private keyword(name: string, value: unknown, document: Document): unknown {
    const convert = (item: unknown): JsonSchema => this.convert(item, document);
    if (COUNTS.test(name) || BOUNDS.test(name)) {
      const number = typeof value === 'number' ? value : Number.parseFloat(textIn(value) ?? '');
      if (COUNTS.test(name)) return Number.isInteger(number) && number >= 0 ? number : undefined;
      return Number.isFinite(number) && (name !== 'multipleOf' || number > 0) ? number : undefined;
    }
    if (FLAGS.test(name)) return value === true || undefined;
    if (TEXTS.test(name)) return textIn(value);
    if (ONE_SCHEMA.test(name)) return isEntries(value) || typeof value === 'boolean' ? convert(value) : undefined;
    if (SCHEMA_LIST.test(name)) return listIn(value).length > 0 ? listIn(value).map(convert) : undefined;
    if (SCHEMA_MAP.test(name) && isEntries(value)) {
      const entries = Object.entries(value).filter(([key]) => name !== 'patternProperties' || isUsablePattern(key));
      return Object.fromEntries(entries.map(([key, item]) => [key, convert(item)]));
    }
    if (name === 'pattern') return isUsablePattern(value) ? value : undefined;
    if (name === 'dependentRequired' && isEntries(value))
      return Object.fromEntries(Object.entries(value).map(([key, names]) => [key, namesIn(names)]));
    if (name === '$ref') return typeof value === 'string' ? this.refer(value, document) : undefined;
    return name === 'const' || name === 'xml' ? value : undefined;
  }

  /** A discriminator tells apart choices that may overlap, so each choice gets its tag and need not be the only one to fit. */
  private tagged(raw: Entries, choices: unknown, document: Document): JsonSchema[] {
    const { propertyName, mapping } = entriesIn(raw.discriminator);
    return listIn(choices).map((choice) => {
      const schema = this.convert(choice, document);
      const reference = textIn(entriesIn(choice).$ref);
      if (!reference || typeof schema === 'boolean') return schema;
      const name = reference.split('/').at(-1);
      const tags = Object.entries(entriesIn(mapping)).flatMap(([tag, to]) =>
        to === reference || to === name ? [tag] : [],
      );
      const tag = tags.length > 0 ? { enum: distinct([...tags, name]) } : { examples: [name] };
      return { allOf: [schema, { properties: { [`${propertyName}`]: tag } }] };
    });
  }

  convert(given: unknown, document: Document): JsonSchema {
    if (!isEntries(given)) return given !== false;
    const { $ref, readOnly, writeOnly, example } = given;
    const raw: Entries = typeof $ref === 'string' && !this.modern ? { $ref, readOnly, writeOnly, example } : given;
    const schema: Entries = {};
    for (const [name, value] of Object.entries(raw)) {
      const converted = this.keyword(name, value, document);
      if (converted !== undefined) schema[name] = converted;
    }
    const types = typesOf(raw.type);
    const declared = (value: unknown): unknown => asDeclared(value, types);
    if (types.length > 0) schema.type = types.length === 1 ? types[0] : types;
    if (raw.type === 'file') schema.format = 'binary';
    if (listIn(raw.enum).length > 0) schema.enum = distinct(listIn(raw.enum).map(declared));
    if (raw.default !== undefined) schema.default = declared(raw.default);
    const examples = [raw.example, raw['x-example'], ...listIn(raw.examples)].filter((item) => item !== undefined);
    if (examples.length > 0) schema.examples = examples.map(declared);

    const flagged = Object.entries(entriesIn(raw.properties)).filter(([, it]) => entriesIn(it).required === true);
    const required = distinct([...namesIn(raw.required), ...flagged.map(([name]) => name)]);
    if (required.length > 0) schema.required = required;
    if (listIn(raw.items).length > 0) schema.prefixItems = this.keyword('prefixItems', raw.items, document);
    for (const [bound, exclusive] of [
      ['minimum', 'exclusiveMinimum'],
      ['maximum', 'exclusiveMaximum'],
    ] as const) {
      if (raw[exclusive] !== true || schema[bound] === undefined) continue;
      schema[exclusive] = schema[bound];
      delete schema[bound];
    }
    if (entriesIn(raw.discriminator).propertyName && (schema.oneOf ?? schema.anyOf)) {
      schema.anyOf = this.tagged(raw, schema.oneOf ? raw.oneOf : raw.anyOf, document);
      delete schema.oneOf;
    }
    return given.nullable === true || given['x-nullable'] === true ? withNull(schema) : schema;
  }
}
