import { isVerb, type Value } from '#core';
import type { Change } from './change.js';
import type { Site } from './sites.js';

/** The changes to which rows a write changes. Undefined inside a row. What a part says about its table is not B's to change. */
export function rowChanges({ path }: Site, value: Value): Change[] | undefined {
  if (path.length === 1) return [{ kind: 'dropped', words: 'is left as it was', value: undefined }];
  if (!isVerb(`${path[1]}`) || path.length === 3) return [];
  if (path.length > 3 || !Array.isArray(value)) return undefined;
  return [
    { kind: 'dropped', words: 'has one row less', value: value.slice(1) },
    { kind: 'added', words: 'has one more row', value: [...value, ...value.slice(0, 1)] },
  ];
}
