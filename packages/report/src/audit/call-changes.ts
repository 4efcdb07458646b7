import type { Value } from '#core';
import type { Change } from './change.js';
import type { Site } from './sites.js';

/** The changes to which calls are made. Undefined inside a call, which is mutated as any JSON is. Order is no change. */
export function callChanges({ path }: Site, value: Value): Change[] | undefined {
  if (path.length > 3) return undefined;
  if (path.length === 3) return [];
  const dropped: Change = { kind: 'dropped', words: 'is not called', value: undefined };
  if (!Array.isArray(value)) return [dropped];
  return [
    value.length > 1 ? { kind: 'dropped', words: 'is called once less', value: value.slice(1) } : dropped,
    { kind: 'added', words: 'is called once more', value: [...value, ...value.slice(0, 1)] },
  ];
}
