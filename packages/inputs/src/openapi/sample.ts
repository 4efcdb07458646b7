import type { ApiSpec, JsonSchema } from '#core';
import { isEntries, listIn } from '../loose.js';
import { type Flat, flatten, typeOf } from './flatten.js';
import { sampleNumber, sampleText } from './sample-scalars.js';

/** The most values in one sample. Past it, fields and items are left out even if they are required. */
const MOST_VALUES = 5000;
/** A long text counts as several. */
const SIGNS_AS_A_VALUE = 1000;
/** Below this depth an object gets only the fields that it requires. */
const DEEPEST_OPTIONAL = 3;

export interface SampleOptions {
  /** The name of the field or parameter, which hints at what suits it. */
  name?: string;
  /** Each number gives other values, as far as the schema has any. Default: 0. */
  variant?: number;
  /** May give a field its value in place of the schema. */
  given?(name: string, type: string): unknown;
}

function isOfType(value: unknown, { types }: Flat): boolean {
  if (!types) return true;
  if (typeof value === 'number')
    return types.includes('number') || (Number.isInteger(value) && types.includes('integer'));
  return types.includes(value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);
}

/** A plausible value for a request that fits a schema. It is the same every time. */
export function sample(schema: JsonSchema, definitions: ApiSpec['definitions'], options: SampleOptions = {}): unknown {
  let room = MOST_VALUES;
  const flatOf = (schemas: readonly JsonSchema[], within: readonly string[]): Flat =>
    flatten(schemas, definitions, within);
  const recurs = ({ names }: Flat, within: readonly string[]): boolean => names.some((name) => within.includes(name));

  /** The value that the schema itself names. */
  function written(flat: Flat, variant: number): unknown {
    if ('const' in flat) return flat.const;
    const allowed = listIn(flat.enum).filter((item) => isOfType(item, flat));
    const [shown] = [...listIn(flat.examples), flat.default].filter(
      (item) => item !== undefined && item !== null && isOfType(item, flat) && (!flat.enum || allowed.includes(item)),
    );
    if (isEntries(shown)) {
      const fields = Object.entries(shown).filter(([name]) => !flatOf(flat.fields.get(name) ?? [], []).readOnly);
      return Object.fromEntries(fields);
    }
    const choices = allowed.some((item) => item !== null) ? allowed.filter((item) => item !== null) : allowed;
    return shown ?? choices[variant % choices.length];
  }

  function object(flat: Flat, variant: number, within: readonly string[], depth: number): unknown {
    const { minProperties = 0, maxProperties = Infinity } = flat as Record<string, number | undefined>;
    const fieldOf = (name: string): [string, Flat] => [
      name,
      flatOf(flat.fields.get(name) ?? [(flat.additionalProperties as JsonSchema) ?? true], within),
    ];
    const required = flat.required.map(fieldOf).filter(([, field]) => !field.readOnly);
    const all = required.length === 0 && depth < DEEPEST_OPTIONAL;
    const wanted = Math.min(maxProperties, Math.max(all ? flat.fields.size : 0, minProperties, required.length));
    const optional = (wanted > required.length ? [...flat.fields] : [])
      .filter(([name, schemas]) => !flat.required.includes(name) && !schemas.includes(false))
      .map(([name]) => fieldOf(name))
      .filter(([name, it]) => !it.readOnly && !it.deprecated && !recurs(it, within) && (depth > 0 || name !== 'id'));
    const fields = [...required, ...optional].slice(0, Math.max(wanted, required.length));
    while (fields.length < Math.min(minProperties, room)) fields.push(fieldOf(`field${fields.length + 1}`));
    const entries = fields.map(([name, field]) => [
      name,
      options.given?.(name, typeOf(field)) ?? value(field, name, variant, within, depth + 1),
    ]);
    return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
  }

  function array(flat: Flat, name: string, variant: number, within: readonly string[], depth: number): unknown[] {
    const { minItems = 0, maxItems = Infinity } = flat as Record<string, number | undefined>;
    const first = listIn(flat.prefixItems) as JsonSchema[];
    const rest = flatOf(flat.items, within);
    const usual = recurs(rest, within) || flat.items.includes(false) ? 0 : 1;
    const length = Math.min(maxItems, room, Math.max(minItems, first.length, usual));
    return Array.from({ length }, (_, index) => {
      const item = index < first.length ? flatOf([first[index] ?? true], within) : rest;
      const distinct = flat.uniqueItems && length > 1 ? { ...item, examples: undefined, default: undefined } : item;
      return value(distinct, name, variant + index, within, depth);
    }).filter((item) => item !== undefined);
  }

  function value(flat: Flat, name: string, variant: number, outer: readonly string[], depth: number): unknown {
    const type = typeOf(flat);
    const shown = written(flat, variant);
    if (shown !== undefined) return shown;
    if (type === 'null' || (recurs(flat, outer) && flat.types?.includes('null'))) return null;
    // A schema that requires itself has no value, and is cut off where it comes round for the second time.
    if (room-- <= 0 || flat.names.some((it) => outer.indexOf(it) !== outer.lastIndexOf(it)) || depth > 100)
      return undefined;
    const within = [...outer, ...flat.names];
    if (type === 'object') return object(flat, variant, within, depth);
    if (type === 'array') return array(flat, name, variant, within, depth);
    if (type === 'boolean') return variant % 2 === 0;
    if (type !== 'string') return sampleNumber(flat, type === 'integer', variant);
    const text = sampleText(flat, name, variant);
    room -= Math.floor(text.length / SIGNS_AS_A_VALUE);
    return text;
  }

  return value(flatOf([schema], []), options.name ?? '', options.variant ?? 0, [], 0);
}
