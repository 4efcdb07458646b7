import { EVERY } from '../places/print.js';
import { totalOf } from '../support/collections.js';
import { isFields, type Key, type Value } from '../values/value.js';
import { valueAt } from './examples.js';
import { nounAt, nounOfEndpoint } from './kin.js';
import type { Citation, Shape } from './observe.js';
import { isRecord } from './records.js';

/** A place that A fills and B's answers do not, so that its shape on B is unknown. */
export interface Unshown {
  path: Key[];
  /** The same wherever this field of this kind of record shows. */
  name: string;
  list: boolean;
  shownBy: Citation;
}

/** Where a walk is, and what the objects there are. */
type Position = Pick<Unshown, 'path' | 'name'> & { noun: string };

/** B's data may well lack a rare field. Below this chance it is likelier that B never fills it. */
const CHANCE = 0.01;

const filled = (shape: Shape) => [...shape.types].filter(([type]) => type !== 'null');
const countOf = (shape: Shape): number => totalOf(filled(shape), ([, { count }]) => count);

/** Whether B's objects, which all leave a field without a value, should have shown one. */
function isMissed(a: Shape, b: Shape, field: Shape): boolean {
  const [ofA = 1, ofB = 0] = [a, b].map(({ types }) => types.get('object')?.count);
  return ofB > 1 && (1 - Math.min(1, countOf(field) / ofA)) ** ofB < CHANCE;
}

/** Gathers, over the answers of a run, the places that B leaves without a value. */
export class Gaps {
  private readonly shown = new Set<string>();
  private readonly found: Unshown[] = [];

  /** `asksFor` says whether a step's request names a field, as `?include=author` does. */
  constructor(private readonly asksFor: (step: Citation, field: string) => boolean) {}

  /** Those that no answer of B fills, at any endpoint. */
  get unshown(): Unshown[] {
    return this.found.filter(({ name }) => !this.shown.has(name));
  }

  /** Takes what the two sides showed for the same cases. */
  add(a: Shape, b: Shape, endpoint: string): void {
    this.walk(a, b, { path: [], noun: nounOfEndpoint(endpoint), name: endpoint });
  }

  private walk(a: Shape, b: Shape, at: Position): void {
    const inner = { ...at, path: [...at.path, EVERY], name: `${at.name}[]` };
    for (const [ours, theirs, type] of [
      [a.items, b.items, 'array'],
      [a.entries, b.entries, 'object'],
    ] as const) {
      const [first] = ours?.types.values() ?? [];
      if (theirs) this.shown.add(inner.name);
      if (ours && theirs) this.walk(ours, theirs, inner);
      else if (first && b.types.has(type) && b.fields.size === 0)
        this.found.push({ path: at.path, name: inner.name, list: true, shownBy: first.shownBy });
    }
    for (const [field, ours] of b.types.has('object') ? a.fields : []) {
      const theirs = b.fields.get(field);
      const here = { path: [...at.path, field], noun: nounAt(field, at.noun), name: `${at.noun}.${field}` };
      const [, first] = filled(ours)[0] ?? [];
      if (theirs && countOf(theirs) > 0) {
        this.shown.add(here.name);
        this.walk(ours, theirs, here);
      } else if (first && (isMissed(a, b, ours) || (!theirs && this.asksFor(first.shownBy, field))))
        this.found.push({ ...here, list: false, shownBy: first.shownBy });
    }
  }
}

/** The place of a list of records that is what an answer is about, and that the other answer has empty. */
export function emptyMainList(full: Value, other: Value | undefined, path: Key[] = []): Key[] | undefined {
  if (Array.isArray(full)) {
    const isMain = path.length === 0 ? full.length > 0 : isFields(full[0]);
    return isMain && Array.isArray(other) && other.length === 0 ? path : undefined;
  }
  if (!isFields(full) || isRecord(full)) return undefined;
  for (const [name, inner] of Object.entries(full)) {
    const found = emptyMainList(inner, valueAt(other, [name]), [...path, name]);
    if (found) return found;
  }
  return undefined;
}

/** The place of a record that A gives and B gives as null, in an envelope such as GraphQL's: their way to say 404. */
export function recordNotFound(a: Value, b: Value): Key[] | undefined {
  if (b === null && isFields(a)) return [];
  if (isFields(a) && isRecord(a)) return undefined;
  const data = valueAt(a, ['data']);
  const roots = isFields(data) && !isRecord(data) ? Object.keys(data).map((name) => ['data', name]) : [];
  return [['data'], ...roots].find((path) => isFields(valueAt(a, path)) && valueAt(b, path) === null);
}
