import type { ErrorObject, SchemaValidateFunction } from 'ajv';
import type { Ajv2020 } from 'ajv/dist/2020.js';
import { article } from '../findings/describe.js';
import { totalOf } from '../support/collections.js';
import { lazy } from '../support/lazy.js';
import { clip, listed } from '../support/text.js';
import { fieldOf, isFields, type Key, noFields, Opaque, type Value } from '../values/value.js';
import type { JsonSchema } from '../vocabulary/api-spec.js';
import { jsonTypeOf } from './observe.js';
import { isMarkedNumber, MARK, STRING_FORMATS } from './string-formats.js';
import type { Keywords, Violation } from './violation.js';

const ajv = lazy<typeof import('ajv/dist/2020.js')>('ajv/dist/2020.js');

/** The id under which a validator knows its definitions. */
export const DEFINITIONS = 'definitions';
/** Stands in for a redacted number. */
const MARKED_NUMBER = -0;

const FORMAT_NAMES: Record<string, string> = {
  uuid: 'a UUID',
  'date-time': 'an RFC 3339 time',
  'date-time-local': 'a time with no zone',
  date: 'a date',
  email: 'an email address',
  uri: 'an absolute URL',
};

/** A value as ajv can read it. A number that a double would round keeps its type, and whether it is whole. */
function plain(value: Value): unknown {
  if (typeof value === 'string') return isMarkedNumber(value) ? MARKED_NUMBER : value;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(plain);
  if (value instanceof Opaque) {
    const number = Number(value.text);
    return /\.|e-/.test(value.text) && Number.isInteger(number) ? (number % 2 ** 51) + 0.5 : number;
  }
  const fields: Keywords = {};
  for (const name in value)
    if (name === '__proto__')
      Object.defineProperty(fields, name, { value: plain(value[name] as Value), enumerable: true });
    else fields[name] = plain(value[name] as Value);
  return fields;
}

/** Errors that only sum up others, that a mark causes, or that do not hold for a response. */
function isMoot({ keyword, data, params, parentSchema }: ErrorObject): boolean {
  if (keyword === 'required') return parentSchema?.properties?.[params.missingProperty]?.writeOnly === true;
  const marked = typeof data === 'string' ? MARK.test(data) : Object.is(data, MARKED_NUMBER);
  return keyword === 'if' || (marked && keyword !== 'type');
}

function follow(root: Value, pointer: string): { path: Key[]; value: Value } {
  let value = root;
  const path = pointer
    .split('/')
    .slice(1)
    .map((step) => {
      const key = Array.isArray(value) ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~');
      value = (value as Record<Key, Value>)[key] as Value;
      return key;
    });
  return { path, value };
}

function violationOf(error: ErrorObject, root: Value): Violation {
  const { keyword, params } = error;
  const here = { ...follow(root, error.instancePath), schema: (error.parentSchema ?? noFields()) as Keywords };
  switch (keyword) {
    case 'required':
    case 'additionalProperties': {
      const name = params.missingProperty ?? params.additionalProperty;
      const value = isFields(here.value) ? fieldOf(here.value, name) : undefined;
      return {
        ...here,
        rule: keyword === 'required' ? 'lost' : 'added',
        path: [...here.path, name],
        value,
        wanted: '',
      };
    }
    case 'type': {
      const types = [params.type].flat() as string[];
      const fraction = jsonTypeOf(here.value) === 'number' && types.includes('integer');
      const wanted = types.map((type) => (type === 'integer' ? 'an integer' : article(type))).join(' or ');
      return { ...here, rule: fraction ? 'integer' : 'type', wanted };
    }
    case 'enum':
    case 'const': {
      const allowed = (params.allowedValues ?? [params.allowedValue]).map((it: unknown) => JSON.stringify(it));
      return { ...here, rule: 'enum', wanted: listed(allowed, 8) };
    }
    case 'format':
      return { ...here, rule: 'format', wanted: FORMAT_NAMES[params.format] ?? params.format };
    default:
      return { ...here, rule: 'limit', wanted: clip(`${keyword}: ${JSON.stringify(error.schema)}`, 80) };
  }
}

/** How badly a branch of a union fits. One of another type, or with another tag, is not the one that was meant. */
function misfit(errors: readonly ErrorObject[]): number {
  const weightOf = ({ keyword, instancePath, params }: ErrorObject): number => {
    if (keyword === 'type' && instancePath === '') return 1e6;
    return (keyword === 'const' || params.allowedValues?.length === 1) && instancePath.lastIndexOf('/') === 0 ? 1e3 : 1;
  };
  return totalOf(errors, weightOf);
}

/** Checks bodies against schemas. ajv loads, and each schema compiles, when it is first needed. */
export class Validator {
  private engine: Ajv2020 | undefined;
  private readonly entered: { branches: JsonSchema[]; data: unknown }[] = [];

  /** Schemas refer to these as `definitions#/$defs/NAME`. */
  constructor(private readonly definitions: Record<string, JsonSchema> = {}) {}

  private start(): Ajv2020 {
    const engine = new (ajv().Ajv2020)({
      allErrors: true,
      verbose: true,
      messages: false,
      strict: false,
      logger: false,
      meta: false,
      validateSchema: false,
      addUsedSchema: false,
      ownProperties: true,
      multipleOfPrecision: 6,
      formats: STRING_FORMATS,
      unicodeRegExp: false,
      code: { optimize: false },
    });
    const union: SchemaValidateFunction = (branches: JsonSchema[], data, _, context) => {
      const closest = this.closestOf(branches, data);
      // ajv would overwrite the schema and data of the errors, so they travel inside one.
      union.errors = [{ keyword: 'union', params: { closest, at: context?.instancePath } }];
      return closest.length === 0;
    };
    for (const keyword of ['anyOf', 'oneOf']) engine.removeKeyword(keyword).addKeyword({ keyword, validate: union });
    // These need to know which branch held. The inferred schema finds added fields in their place.
    engine.removeKeyword('unevaluatedProperties').removeKeyword('unevaluatedItems');
    return engine.addSchema({ $defs: this.definitions }, DEFINITIONS);
  }

  /** The errors of the branch of a union that fits best. ajv would report those of every branch. */
  private closestOf(branches: JsonSchema[], data: unknown): ErrorObject[] {
    // A subtype often extends the very union that lists it.
    if (this.entered.some((it) => it.branches === branches && it.data === data)) return [];
    this.entered.push({ branches, data });
    try {
      let closest: ErrorObject[] | undefined;
      for (const branch of branches) {
        const errors = this.errorsOf(branch, data);
        if (!closest || misfit(errors) < misfit(closest)) closest = errors;
        if (errors.length === 0) break;
      }
      return closest ?? [];
    } finally {
      this.entered.pop();
    }
  }

  private errorsOf(schema: JsonSchema, data: unknown): ErrorObject[] {
    this.engine ??= this.start();
    const validate = this.engine.compile(schema);
    if (validate(data)) return [];
    return (validate.errors ?? []).flatMap((error) => {
      if (error.keyword !== 'union') return isMoot(error) ? [] : [error];
      const { closest, at } = error.params as { closest: ErrorObject[]; at: string };
      return closest.map((inner) => ({ ...inner, instancePath: at + inner.instancePath }));
    });
  }

  /** Throws if the schema cannot be compiled. A value of the wrong type breaks nothing else. */
  violations(schema: JsonSchema, value: Value): Violation[] {
    if (schema === true) return [];
    const errors = this.errorsOf(schema, plain(value));
    const retyped = new Set(errors.flatMap(({ keyword, instancePath }) => (keyword === 'type' ? [instancePath] : [])));
    return errors
      .filter(({ keyword, instancePath }) => keyword === 'type' || !retyped.has(instancePath))
      .map((error) => violationOf(error, value));
  }
}
