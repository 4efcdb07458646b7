import { type ApiSpec, distinct, type JsonSchema } from '#core';
import { type Entries, entriesIn, listIn } from '../loose.js';

/** What one value has to be, with every `$ref` and `allOf` merged in and one of each choice taken. */
export interface Flat extends Entries {
  types?: string[];
  /** Each field's schemas, all of which hold. */
  fields: Map<string, JsonSchema[]>;
  items: JsonSchema[];
  required: string[];
  /** The definitions that went into it. */
  names: string[];
}

/** Each may lead to the next, and merging calls itself for that. */
const MOST_MERGED = 500;

const both = (one: readonly string[], other: readonly string[]): string[] =>
  distinct([
    ...one.filter((type) => other.includes(type) || (type === 'integer' && other.includes('number'))),
    ...other.filter((type) => type === 'integer' && one.includes('number')),
  ]);

function merge(flat: Flat, keyword: string, value: unknown): void {
  const earlier = flat[keyword];
  if (keyword === 'type') {
    const types = [value].flat() as string[];
    flat.types = flat.types ? both(flat.types, types) : types;
  } else if (keyword === 'properties') {
    for (const [name, schema] of Object.entries(value as Record<string, JsonSchema>))
      flat.fields.set(name, [...(flat.fields.get(name) ?? []), schema]);
  } else if (keyword === 'items') flat.items.push(value as JsonSchema);
  else if (keyword === 'required') flat.required = distinct([...flat.required, ...(value as string[])]);
  else if (earlier === undefined) flat[keyword] = value;
  else if (keyword === 'enum') flat.enum = listIn(earlier).filter((item) => listIn(value).includes(item));
  else if (/^(?:min|exclusiveMin)/.test(keyword)) flat[keyword] = Math.max(earlier as number, value as number);
  else if (/^(?:max|exclusiveMax)/.test(keyword)) flat[keyword] = Math.min(earlier as number, value as number);
}

const nameIn = (schema: unknown): string | undefined => (entriesIn(schema).$ref as string)?.slice('#/$defs/'.length);

/** Of several choices it takes the first that is not null, and that does not lead into a definition in `avoided`. */
export function flatten(
  schemas: readonly JsonSchema[],
  definitions: ApiSpec['definitions'],
  avoided: readonly string[] = [],
): Flat {
  const flat: Flat = { fields: new Map(), items: [], required: [], names: [] };
  const leadsBack = (choice: unknown): boolean =>
    avoided.includes(nameIn(choice) ?? '') || listIn(entriesIn(choice).allOf).some(leadsBack);
  const add = (schema: unknown): void => {
    const { $ref: _, allOf, anyOf, oneOf, ...own } = entriesIn(schema);
    for (const [keyword, value] of Object.entries(own)) merge(flat, keyword, value);
    const name = nameIn(schema);
    if (name !== undefined && !flat.names.includes(name) && flat.names.length < MOST_MERGED) {
      flat.names.push(name);
      add(definitions[name]);
    }
    listIn(allOf).forEach(add);
    for (const choices of [listIn(anyOf), listIn(oneOf)]) {
      const open = choices.filter((choice) => !leadsBack(choice));
      const choice = open.find((it) => entriesIn(it).type !== 'null') ?? open[0] ?? choices[0];
      if (choice !== undefined) add(choice);
    }
  };
  schemas.forEach(add);
  return flat;
}

/** Its type, by its other keywords where it names none. */
export function typeOf(flat: Flat): string {
  const named = flat.types?.find((type) => type !== 'null') ?? flat.types?.[0];
  if (named) return named;
  if (flat.fields.size > 0 || flat.required.length > 0 || flat.additionalProperties) return 'object';
  if (flat.items.length > 0 || flat.prefixItems) return 'array';
  return (flat.minimum ?? flat.maximum ?? flat.multipleOf) === undefined ? 'string' : 'number';
}
