import { type Entries, entriesIn } from '../loose.js';

export const listOf = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value].flat());

export const textOf = (value: unknown): string =>
  value === undefined || value === null ? '' : typeof value === 'object' ? JSON.stringify(value) : `${value}`;

export const isEnabled = ({ disabled, enabled }: Entries): boolean => disabled !== true && enabled !== false;

/** The entries of a list of headers, parameters or variables that are switched on. */
export const enabledIn = (value: unknown): Entries[] => listOf(value).map(entriesIn).filter(isEnabled);
