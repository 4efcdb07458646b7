import {
  canonical,
  DERIVED_HEADERS,
  isCallPart,
  isFields,
  isTablePart,
  RETURNED,
  ranksOf,
  SUCCESS,
  TEXT,
  textOf,
  UNDECODED,
  type Value,
} from '#core';
import { callChanges } from './call-changes.js';
import { asTypeOf, type Change, isNumeric } from './change.js';
import { rowChanges } from './row-changes.js';
import type { Site } from './sites.js';
import type { Specimen } from './specimen.js';
import { textChanges } from './text-changes.js';

const DROPPED: Change = { kind: 'dropped', words: 'is missing', value: undefined };
const ADDED = 'equiv-audit';
const TYPED = new Set<string | undefined>(['json', 'json-lines', 'json-stream']);
const TABLES = new Set<string | undefined>(['csv', 'tsv']);

const another = (value: Value): Change => ({ kind: 'value', words: 'has another value', value });

/** Another status of the same class and one of another, and one more header or file. */
function ofEnding({ answer: { status, ending } }: Specimen): Change[] {
  const added = (part: string): Change => ({ kind: 'added', words: 'is added', path: [part], value: 'x' });
  if (!ending) return [another(status ^ 1), another(status < 500 ? 500 : 200), added(`header:x-${ADDED}`)];
  if (ending.at === 'exit') return [another(ending.text === '0' ? '1' : '0'), added(`file:${ADDED}`)];
  if (ending.at === 'result') return [another(ending.text === SUCCESS ? 'an error' : SUCCESS)];
  return [another(ending.text === RETURNED ? 'a throw' : RETURNED)];
}

function ofList(items: Value[], { path }: Site, { answer: { rowSet } }: Specimen): Change[] {
  const [first = 0] = items;
  if (path.at(-1) === TEXT) return [];
  const changes: Change[] = [{ kind: 'added', words: 'has one more item', value: [...items, first] }];
  const written = canonical(first);
  const ranks = rowSet && `${path}` === 'body,rows' ? ranksOf(items, rowSet) : undefined;
  const other = items.findIndex((item, at) => canonical(item) !== written && (!ranks || ranks[at] !== ranks[0]));
  if (other > 0)
    changes.push({
      kind: 'order',
      words: 'has two items swapped',
      value: items.with(0, items[other] as Value).with(other, first),
    });
  return changes;
}

/** The same value in another type where there is one, and else null. */
function retyped(value: Value): Value {
  if (typeof value === 'string') return isNumeric(value) ? asTypeOf(0, value) : value.length;
  return value === null ? '' : typeof value === 'boolean' ? `${value}` : (textOf(value) ?? null);
}

/** The changes that are tried at a site. `isKnown` says whether the suite shows a token elsewhere too. */
export function changesAt(site: Site, specimen: Specimen, isKnown: (token: string) => boolean): Change[] {
  const { path, format, markup, attached } = site;
  const part = `${path[0]}`;
  const value = specimen.valueAt(path) as Value;
  if (part === 'status') return ofEnding(specimen);
  const ofEffects = isCallPart(part) ? callChanges(site, value) : isTablePart(part) && rowChanges(site, value);
  if (ofEffects) return ofEffects;
  // The class of what was thrown is in the outcome, and cannot change without it.
  if (part === `header:${UNDECODED}` || `${path}` === 'error,$Error') return [];
  // A validator follows the body, and the wording on standard error or of a database's message is representation.
  const isWorded = part === (specimen.answer.ending?.at === 'result' ? 'error' : 'stderr');
  const isStrict = attached.some(({ type }) => type === 'strict');
  if (DERIVED_HEADERS.has(part.replace('header:', '')) || (isWorded && !isStrict))
    return path.length > 1 ? [] : [DROPPED];

  const isTable = TABLES.has(format);
  const isRow = isTable && typeof value === 'object' && typeof path.at(-1) === 'number';
  const isGroup = markup && Array.isArray(value);
  // A stored row has each of its columns, in that column's type.
  const isCell = isTablePart(part) && path.length === 4;
  const changes: Change[] = (isTable && path.length > 1 && !isRow) || isGroup || isCell ? [] : [DROPPED];
  if (!isCell && TYPED.has(format) && (path.length > 1 || format === 'json'))
    changes.push({ kind: 'type', words: 'has another type', value: retyped(value) });
  const text = textOf(value);
  if (text !== undefined) {
    for (const change of textChanges(text, site, isKnown))
      changes.push({ ...change, value: asTypeOf(value, change.value) });
  } else if (Array.isArray(value)) {
    if (!isRow && path.at(-1) !== 'columns' && (value.length > 0 || TYPED.has(format)))
      changes.push(...ofList(value, site, specimen));
  } else if (isFields(value)) {
    const name = markup ? `@${ADDED}` : format ? ADDED : 'partitioned';
    if (!isTable)
      changes.push({
        kind: 'added',
        words: `has one more ${format && !markup ? 'field' : 'attribute'}`,
        value: { ...value, [name]: format ? 'x' : true },
      });
  } else if (format) changes.push(another(value === null ? 'x' : !value));
  return changes;
}
