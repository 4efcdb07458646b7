import { allSame } from '../support/collections.js';
import type { Span } from '../support/text.js';
import type { TokenKind } from '../vocabulary/golden.js';
import { isKind, JWT, kindOf, SECRET_MARK, UUID } from './kinds.js';
import { TIME } from './time.js';

/** A span of the first sample, with what each sample has there. */
export interface Varying extends Span {
  kind: TokenKind;
  values: string[];
}

const NUMBER = String.raw`(?:(?<!\w\.)\d+\.\d+(?!\.?\d)|\d+)(?:e-?\d+(?<=\.\d+e-?\d+|-\d+))?(?=(?:[mµun]?s|[mh]|px|[kKMG]i?B)?(?![A-Za-z\d]))`;
const ATOM = new RegExp(
  String.raw`${SECRET_MARK}|${UUID}|${JWT}|${TIME}|${NUMBER}|[A-Za-z\d\u00c0-\u1fff]+|%[\dA-Fa-f]{2}|\s+|[^]`,
  'y',
);
const JOINS = /^[\w+/=%.~\u00c0-\u1fff-]/;
const isWordy = (atom: string | undefined): boolean => /^[A-Za-z\d]/.test(atom ?? '');

/** No atom that can end a run depends on more of what follows it. */
const LOOKAHEAD = 100;

/** The atoms of the run that starts at a place. A run is something that one token could span, or else a single separator. */
function runAt(text: string, start: number): string[] {
  const run: string[] = [];
  for (let at = start; at < text.length; at = ATOM.lastIndex) {
    ATOM.lastIndex = at;
    ATOM.test(text);
    const atom = text.slice(at, ATOM.lastIndex);
    const joins = JOINS.test(atom);
    if (joins || run.length === 0) run.push(atom);
    if (!joins) break;
  }
  return run;
}

const lengthOf = (run: readonly string[]): number => run.reduce((sum, atom) => sum + atom.length, 0);

/** Where the last run starts that does so before `limit`. In a stretch that all samples share, one is read for all. */
function lastRunBefore(text: string, from: number, limit: number): number {
  let start = from;
  for (let next = from; next < limit; next += lengthOf(runAt(text, next))) start = next;
  return start;
}

/** How far all samples agree, each from its own offset. */
function sharedFrom(samples: readonly string[], offsets: readonly number[]): number {
  const [first, from] = [samples[0] as string, offsets[0] as number];
  let shared = 0;
  const agrees = (text: string, index: number): boolean =>
    text.charCodeAt((offsets[index] as number) + shared) === first.charCodeAt(from + shared);
  while (samples.every(agrees)) shared++;
  return shared;
}

function column<Item>(rows: readonly (readonly Item[])[], index: number): Item[] {
  return rows.map((row) => row.at(index) as Item);
}

/** Atoms `from` to `to` of the first sample's run, where `tail` atoms follow in every sample. */
function stretch(runs: readonly string[][], from: number, tail: number, offset: number): Varying | undefined {
  // A minus sign that the samples happen to share is still part of the number.
  const signed = runs.every(
    (run) =>
      run[from - 1] === '-' && !isWordy(run[from - 2]) && isKind('number', run.slice(from, run.length - tail).join('')),
  );
  if (signed) return stretch(runs, from - 1, tail, offset);
  const values = runs.map((run) => run.slice(from, run.length - tail).join(''));
  const start = offset + (runs[0] as string[]).slice(0, from).join('').length;
  const stem = /^[A-Fa-f]*[g-zG-Z][A-Za-z]*(?=\d+$)/.exec(values[0] as string)?.[0] ?? '';
  const numbered = stem && values.every((value) => value.startsWith(stem) && /^\d+$/.test(value.slice(stem.length)));
  const tokens = numbered ? values.map((value) => value.slice(stem.length)) : values;
  const kind = kindOf(tokens);
  const end = start + (values[0] as string).length;
  return kind && { start: numbered ? start + stem.length : start, end, kind, values: tokens };
}

function varyingInRun(runs: readonly string[][], offset: number): Varying[] | undefined {
  const first = runs[0] as string[];
  const shortest = Math.min(...runs.map((run) => run.length));
  let head = 0;
  let tail = 0;
  while (head < shortest - 1 && allSame(column(runs, head))) head++;
  while (head + tail < shortest - 1 && allSame(column(runs, -1 - tail))) tail++;

  if (allSame(runs.map((run) => run.length))) {
    const indexes = [...first.keys()].filter((index) => !allSame(column(runs, index)));
    const atoms =
      indexes.length > 100
        ? [undefined]
        : indexes.map((index) => stretch(runs, index, first.length - index - 1, offset));
    const apart = (index: number): boolean =>
      first
        .slice(indexes[index], indexes[index + 1])
        .slice(1)
        .some((atom) => /^\w{2}/.test(atom));
    // Signs inside a random token fall anywhere, so a token takes in its neighbours unless a word stands between.
    const whole = atoms.every(
      (atom, index) =>
        atom && (atom.kind !== 'token' || (atoms.length > 1 && apart(Math.min(index, atoms.length - 2)))),
    );
    if (whole) return atoms as Varying[];
  }

  while (head > 0 && /^[-_+]$/.test(first[head - 1] as string) && !isWordy(first[head - 2])) head--;
  while (tail > 0 && /^[-_+]$/.test(first.at(-tail) as string) && (tail === 1 || !isWordy(first.at(1 - tail)))) tail--;
  const token = stretch(runs, head, tail, offset);
  const isPhrase =
    token?.kind === 'token' && token.values.every((value) => !/[A-Z\d]/.test(value) && /[^a-z]/.test(value));
  return token && !isPhrase ? [token] : undefined;
}

/** The smallest whole tokens that differ among samples of one text. Undefined if more than tokens differ. */
export function varyingTokens(samples: readonly string[]): Varying[] | undefined {
  const first = samples[0] as string;
  const found: Varying[] = [];
  let offsets = samples.map(() => 0);
  let agreed = 0;
  while (samples.some((text, index) => (offsets[index] as number) < text.length)) {
    const offset = offsets[0] as number;
    if (offset >= agreed) agreed = offset + sharedFrom(samples, offsets);
    const skipped = lastRunBefore(first, offset, agreed - LOOKAHEAD) - offset;
    const runs = samples.map((text, index) => runAt(text, (offsets[index] as number) + skipped));
    if (runs.some(({ length }) => length === 0)) return undefined;
    if (!allSame(runs.map((atoms) => atoms.join('')))) {
      const tokens = varyingInRun(runs, offset + skipped);
      if (!tokens) return undefined;
      found.push(...tokens);
      agreed = 0;
    }
    offsets = offsets.map((at, index) => at + skipped + lengthOf(runs[index] as string[]));
  }
  return found;
}
