import type { Event } from 'js-yaml';
import { figure, lazy, lineAt, UserError } from '#core';
import type { InputText } from '../input-text.js';
import { lineCounter } from '../line-counter.js';

const yaml = lazy<typeof import('js-yaml')>('js-yaml');

const MOST_VALUES = 5_000_000;
/** A long text counts as several. */
const SIGNS_AS_A_VALUE = 16;
const DEEPEST = 300;
/** As deep as `paths`, a path, `additionalOperations` and a method. */
const DEEPEST_KEY = 4;

/** One parsed file of an OpenAPI description. */
export interface Document {
  input: InputText;
  value: unknown;
  /** The line of a key under `paths` or `webhooks`, or else of the nearest key above it. */
  lineOf(...keys: string[]): number;
  /** The first line that holds a text. */
  lineWith(text: string): number;
}

function keyLines(text: string, events: readonly Event[]): Map<string, number> {
  const { EVENT_ID, getScalarValue } = yaml();
  const lines = new Map<string, number>();
  const open: { children: number; keyed: boolean; key: string }[] = [];
  const lineOf = lineCounter(text);
  for (const event of events) {
    if (event.type === EVENT_ID.POP) open.pop();
    if (event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) continue;
    const parent = open.at(-1);
    const isKey = parent?.keyed && parent.children++ % 2 === 0;
    if (event.type === EVENT_ID.MAPPING || event.type === EVENT_ID.SEQUENCE)
      open.push({ children: 0, keyed: event.type === EVENT_ID.MAPPING, key: '' });
    if (event.type !== EVENT_ID.SCALAR || !isKey || open.length > DEEPEST_KEY) continue;
    parent.key = getScalarValue(text, event);
    if (!/paths$|webhooks$/.test(open[0]?.key ?? '')) continue;
    lines.set(open.map(({ key }) => key).join('\n'), lineOf(event.valueStart));
  }
  return lines;
}

interface Extent {
  size: number;
  depth: number;
}

/** How large and deep a value is once each alias is written out. Infinite if one holds itself. */
function extentOf(value: unknown, known: Map<object, Extent>): Extent {
  if (typeof value !== 'object' || value === null) return { size: 1 + `${value}`.length / SIGNS_AS_A_VALUE, depth: 0 };
  if (!known.has(value)) {
    known.set(value, { size: Infinity, depth: 0 });
    const whole = { size: 1, depth: 1 };
    for (const [key, item] of Object.entries(value)) {
      const { size, depth } = extentOf(item, known);
      whole.size += size + key.length / SIGNS_AS_A_VALUE;
      whole.depth = Math.max(whole.depth, depth + 1);
    }
    known.set(value, whole);
  }
  return known.get(value) as Extent;
}

function checkAliases(value: unknown, place: string): void {
  const { size, depth } = extentOf(value, new Map());
  if (size <= MOST_VALUES && depth <= DEEPEST) return;
  const fault =
    size > MOST_VALUES
      ? `hold themselves, or stand for more than ${figure(MOST_VALUES)} values`
      : `nest deeper than ${DEEPEST} levels`;
  throw new UserError(`its YAML aliases ${fault}`, { place, detail: 'Use $ref in their place' });
}

/** Reads YAML, of which JSON is a part. A repeated key keeps its last value. */
export function parseDocument(input: InputText): Document {
  const { parseEvents, constructFromEvents, CORE_SCHEMA, EVENT_ID, mergeTag, YAMLException } = yaml();
  const { text, place } = input;
  try {
    const events = parseEvents(text, { maxDepth: DEEPEST });
    const schema = CORE_SCHEMA.withTags(mergeTag);
    const values = constructFromEvents(events, { source: text, schema, json: true, maxTotalMergeKeys: MOST_VALUES });
    const [value, ...more] = values.filter((document) => document !== null);
    if (more.length > 0)
      throw new UserError('the file holds several YAML documents', { place, detail: 'Give each a file of its own' });
    if (events.some(({ type }) => type === EVENT_ID.ALIAS)) checkAliases(value, place);
    const lines = keyLines(text, events);
    const lineOf = (...keys: string[]): number =>
      keys.length === 0 ? 1 : (lines.get(keys.join('\n')) ?? lineOf(...keys.slice(0, -1)));
    const lineWith = (part: string): number => lineAt(text, Math.max(0, text.indexOf(part)));
    return { input, value, lineOf, lineWith };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    // The faults of JSON are told in its own terms.
    if (input.extension === '.json') void input.json;
    throw new UserError(`the file is not valid YAML: ${error.reason}`, {
      place: error.mark ? `${place}:${error.mark.line + 1}` : place,
    });
  }
}
