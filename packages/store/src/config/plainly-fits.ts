import type { Schema } from './schema.js';

type Fields = Record<string, unknown>;

export const isCode = (kinds: string[], value: unknown): boolean =>
  kinds.includes(value instanceof RegExp ? 'regexp' : typeof value);

const isObject = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function isOfType(type: unknown, value: unknown): boolean {
  if (type === 'object') return isObject(value);
  if (type === 'array') return Array.isArray(value);
  if (type === 'integer') return Number.isInteger(value);
  return type === 'number' ? Number.isFinite(value) : typeof value === type;
}

function fieldsFit({ properties = {}, additionalProperties: other = {} }: Schema, value: Fields): boolean {
  return (
    Object.getPrototypeOf(value) === Object.prototype &&
    Object.entries(value).every(([name, field]) =>
      Object.hasOwn(properties, name)
        ? field === undefined || plainlyFits(properties[name] as Schema, field)
        : other !== false && plainlyFits(other as Schema, field),
    )
  );
}

const KEYWORDS: Record<string, (wanted: never, value: unknown, schema: Schema) => boolean> = {
  type: (types: string | string[], value) => [types].flat().some((type) => isOfType(type, value)),
  code: isCode,
  enum: (values: unknown[], value) => values.includes(value),
  minimum: (least: number, value) => typeof value !== 'number' || value >= least,
  maximum: (most: number, value) => typeof value !== 'number' || value <= most,
  minLength: (least: number, value) => typeof value !== 'string' || [...value].length >= least,
  pattern: (pattern: string, value) => typeof value !== 'string' || new RegExp(pattern, 'u').test(value),
  minItems: (least: number, value) => !Array.isArray(value) || value.length >= least,
  items: (each: Schema, value) => !Array.isArray(value) || [...value].every((item) => plainlyFits(each, item)),
  required: (names: string[], value) => !isObject(value) || names.every((name) => value[name] !== undefined),
  propertyNames: (each: Schema, value) => !isObject(value) || Object.keys(value).every((it) => plainlyFits(each, it)),
  properties: (_, value, schema) => !isObject(value) || fieldsFit(schema, value),
  additionalProperties: (_, value, schema) => 'properties' in schema || !isObject(value) || fieldsFit(schema, value),
  // A condition must be judged exactly, so it may hold only `type` and `required`.
  if: (condition: Schema, value, schema) =>
    plainlyFits((plainlyFits(condition, value) ? schema.then : schema.else) as Schema, value),
};

const PASSIVE = ['description', 'then', 'else'];

/**
 * Proves a usual config sound without ajv, which takes a third of a short command's time to load and compile. False
 * decides nothing: it is also the answer for a keyword that is not listed here.
 */
export const plainlyFits = (schema: Schema, value: unknown): boolean =>
  Object.entries(schema).every(
    ([keyword, wanted]) => KEYWORDS[keyword]?.(wanted as never, value, schema) ?? PASSIVE.includes(keyword),
  );
