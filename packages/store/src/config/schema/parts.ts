import { DURATION_PATTERN } from '#core';

/** JSON Schema, draft 7, with three keywords of our own. */
export interface Schema {
  [keyword: string]: unknown;
  properties?: Record<string, Schema>;
  /** The kinds of value that it takes, where JSON cannot hold them all. */
  code?: string[];
  /** Ends the sentence "KEY must be …". */
  expected?: string;
  /** What holds without the key, in Markdown. */
  absent?: string;
}

/** A key: its values, its meaning and its default. Editors and the manual show the last two. */
export type Setting = [schema: Schema, description: string, absent?: string];

export const text: Schema = { type: 'string', minLength: 1 };
export const flag: Schema = { type: 'boolean' };
export const share: Schema = { type: 'number', minimum: 0, maximum: 1 };
export const count = (minimum: number): Schema => ({ type: 'integer', minimum });
export const shaped = (pattern: string, expected: string): Schema => ({ type: 'string', pattern, expected });
export const duration = shaped(DURATION_PATTERN, 'a duration such as "500ms", "30s", "15m", "24h" or "7d"');
export const path = shaped('^/', 'a path that starts with /');
export const url = shaped('^[Hh][Tt][Tt][Pp][Ss]?://[^/?#\\s]+[^?#\\s]*$', 'an http:// or https:// URL with no query');
export const list = (items: Schema): Schema => ({ type: 'array', items });
export const byName = (each: Schema): Schema => ({ type: 'object', additionalProperties: each });
export const texts = byName({ type: 'string' });
export const oneOrMore: Schema = { ...text, type: ['string', 'array'], items: text, minItems: 1 };
export const code = (...kinds: ('function' | 'object' | 'regexp' | 'string')[]): Schema => ({ code: kinds });
/** An object, or a text that stands for its main key. */
export const orText = (schema: Schema): Schema => ({ ...schema, type: ['string', 'object'] });

export const closed = (properties: Record<string, Schema>, ...required: string[]): Schema => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});

/** The compiler holds the settings to the keys of the type that users see, neither more nor fewer. */
export function object<Type>(
  settings: Record<keyof NonNullable<Type>, Setting>,
  ...required: (keyof NonNullable<Type> & string)[]
): Schema {
  const described = Object.entries<Setting>(settings).map(([key, [schema, description, absent]]) => [
    key,
    { ...schema, description, ...(absent && { absent }) },
  ]);
  return closed(Object.fromEntries(described), ...required);
}

export const when = (condition: Schema, then: Schema): Schema => ({ if: condition, then });
