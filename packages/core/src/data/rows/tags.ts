import { isFields, type Value } from '../../values/value.js';

/** What `cellReader` wraps a scalar in. */
export const isTag = (key: string | number): boolean => key === '$bytes' || key === '$json' || key === '$number';

/** Whether a cell's value is a JSON object or array. */
export function isTree(value: Value | undefined): boolean {
  if (!isFields(value)) return Array.isArray(value);
  return !('$bytes' in value || '$json' in value || '$number' in value) || Object.keys(value).length > 1;
}

export function bytesOf(value: Value | undefined): Buffer | undefined {
  return isFields(value) && typeof value.$bytes === 'string' ? Buffer.from(value.$bytes, 'hex') : undefined;
}
