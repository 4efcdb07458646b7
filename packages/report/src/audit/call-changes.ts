import { isFields, type Value } from '#core';
import { type Change, twinOf } from './change.js';
import type { Site } from './sites.js';

function withNewKey(value: Value, name = ''): Value {
  if (isFields(value)) return Object.fromEntries(Object.entries(value).map(([key, it]) => [key, withNewKey(it, key)]));
  return typeof value === 'string' && /idempoten/i.test(name) ? twinOf(value) : value;
}

/** The changes to which calls are made. Undefined inside a call, which is mutated as any JSON is. Order is no change. */
export function callChanges({ path }: Site, value: Value): Change[] | undefined {
  if (path.length > 3) return undefined;
  if (path.length === 3) return [];
  const dropped: Change = { kind: 'dropped', words: 'is not called', value: undefined };
  if (!Array.isArray(value)) return [dropped];
  const [first = null] = value;
  return [
    value.length > 1 ? { kind: 'dropped', words: 'is called once less', value: value.slice(1) } : dropped,
    { kind: 'added', words: 'is called once more', value: [...value, withNewKey(first)] },
    { kind: 'added', words: 'is called once more', value: [...value, first] },
  ];
}
