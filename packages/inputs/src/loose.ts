/* Tools follow their JSON and YAML formats loosely, so each field is read as if it could hold anything. */

/** A mapping in a file that has not been validated. */
export type Entries = Record<string, unknown>;

export const isEntries = (value: unknown): value is Entries =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const entriesIn = (value: unknown): Entries => (isEntries(value) ? value : {});

export const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The mappings in a list. */
export const itemsIn = (value: unknown): Entries[] => listIn(value).map(entriesIn);

export const textIn = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** A text, a number or a boolean as text. Anything else is empty. */
export const scalarIn = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? `${value}` : '';
