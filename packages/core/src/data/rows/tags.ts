import { isFields, type Value } from '../../values/value.js';

/** What a scalar that JSON lacks is wrapped in. */
const TAGS: readonly unknown[] = ['$bytes', '$json', '$number', '$invalidText'];

export const isTag = (key: string | number | undefined): boolean => TAGS.includes(key);

/** Whether a cell's value is a JSON object or array. */
export function isTree(value: Value | undefined): boolean {
  if (!isFields(value)) return Array.isArray(value);
  const names = Object.keys(value);
  return names.length !== 1 || !isTag(names[0]);
}

export function bytesOf(value: Value | undefined): Buffer | undefined {
  const hex = isFields(value) && !isTree(value) ? (value.$bytes ?? value.$invalidText) : undefined;
  return typeof hex === 'string' ? Buffer.from(hex, 'hex') : undefined;
}
