import type { JsonSchema } from '../vocabulary/api-spec.js';
import { LIMITS } from '../vocabulary/limits.js';
import type { JsonType, Shape } from './observe.js';
import { supportedEnum, supportedFormat, supportedLengths, supportsInteger } from './supported.js';
import type { Keywords } from './violation.js';

const TYPES: readonly JsonType[] = ['object', 'array', 'string', 'number', 'boolean', 'null'];

function ofStrings(shape: Shape, name: string): Keywords {
  const values = supportedEnum(shape, name);
  if (values) return { enum: shape.types.has('null') ? [...values, null] : values };
  const format = supportedFormat(shape);
  return format ? { format } : supportedLengths(shape);
}

function ofObjects({ fields, entries }: Shape, name: string, depth: number): Keywords {
  if (fields.size === 0) return entries ? { additionalProperties: conclude(entries, name, depth) } : {};
  const sorted = [...fields].sort(([one], [other]) => (one < other ? -1 : 1));
  const proto = fields.get('__proto__');
  const required = sorted.filter(([, { absent }]) => !absent).map(([field]) => field);
  return {
    properties: Object.fromEntries(sorted.map(([field, shape]) => [field, conclude(shape, field, depth)])),
    // ajv passes over this one name in `properties`.
    ...(proto && { patternProperties: { '^__proto__$': conclude(proto, '', depth) } }),
    ...(required.length > 0 && { required }),
    additionalProperties: entries ? conclude(entries, name, depth) : false,
  };
}

/** The schema that the samples support. `name` is that of the field. What was only ever null may hold anything. */
export function conclude(shape: Shape, name = '', depth = 0): JsonSchema {
  const { types, items } = shape;
  const seen = TYPES.filter((type) => types.has(type));
  if (depth > LIMITS.schemaDepth || seen.every((type) => type === 'null')) return {};
  const names = seen.map((type) => (type === 'number' && supportsInteger(shape, name) ? 'integer' : type));
  return {
    type: names.length === 1 ? names[0] : names,
    ...(types.has('string') && ofStrings(shape, name)),
    ...(types.has('object') && ofObjects(shape, name, depth + 1)),
    ...(items && { items: conclude(items, name, depth + 1) }),
  };
}
