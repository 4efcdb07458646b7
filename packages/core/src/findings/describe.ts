import { REMOVED } from '../calls/call.js';
import { headerMembers, isPolicy } from '../formats/header-values.js';
import { URL_HEADERS } from '../http/headers.js';
import { MUTATED_ARGS } from '../js/outcome.js';
import { contentOf, kindInWords, kindTagOf } from '../js/tags.js';
import { type BodyKind, fieldName, generalPath, isDataKey, printGeneralPlace, printPlace } from '../places/print.js';
import { digest } from '../support/digest.js';
import { clip, listed, plural } from '../support/text.js';
import { canonical } from '../values/canonical.js';
import { exactNumber } from '../values/number.js';
import { type Fields, isFields, type Key, textOf, typeOf, type Value } from '../values/value.js';
import type { Difference, DifferenceKind } from '../vocabulary/outcome.js';
import { dependencyOf, isCallPart, isEffect } from '../vocabulary/part-names.js';
import { excerptsOf, whereTextsPart } from './excerpts.js';
import { findingDigest } from './ids.js';
import { patternOf } from './patterns.js';

/** A difference as the walk meets it, with noise and made values already blanked. */
export interface Unlike {
  kind: Exclude<DifferenceKind, 'pattern'>;
  path: readonly Key[];
  a: Value | undefined;
  b: Value | undefined;
  /** What the walk knows about it, in words that follow the place. */
  words?: string;
}

/** Which case a difference was seen in. */
export interface Whereabouts extends BodyKind {
  endpoint: string;
  /** Keeps its changes of value apart from those of other cases at the endpoint. */
  apart?: string;
}

interface Cause {
  kind?: DifferenceKind;
  /** Finishes a sentence that starts with the place. */
  words: string;
  /** What differences must share to be one finding across endpoints. Without it, the endpoint and place must be shared too. */
  shared?: string;
  /** Whether accepting it covers only the values that were seen. */
  exact?: boolean;
  path?: readonly Key[];
}

const LONGEST_NAME = 400;

export function article(type: string): string {
  if (type === 'null' || type === 'absent' || type === 'bytes') return type;
  return `${/^[ao]/.test(type) ? 'an' : 'a'} ${type}`;
}

function keepsValue(a: Value | undefined, b: Value | undefined): boolean {
  const plain = (value: Value | undefined): string | undefined => {
    const text = typeof value === 'boolean' ? `${value}` : textOf(value);
    return text === undefined ? undefined : /^-?0\d/.test(text) ? text : (exactNumber(text) ?? text);
  };
  const asBit = (value: Value | undefined): Value | undefined => (typeof value === 'boolean' ? Number(value) : value);
  if (plain(a) !== undefined && (plain(a) === plain(b) || asBit(a) === asBit(b))) return true;
  const [one, many] = Array.isArray(a) ? [b, a] : [a, b];
  return Array.isArray(many) && many.length === 1 && canonical(many[0]) === canonical(one);
}

const isEmpty = (value: Value | undefined): boolean =>
  ['null', '[]', '{}', '""', '{"$undefined":true}'].includes(canonical(value));

function retyped({ a, b, path, words: known }: Unlike, ofFunction: boolean): Cause {
  if (known) return { words: known, shared: known };
  const kindOf = ofFunction ? kindInWords : (value: Value | undefined) => article(typeOf(value));
  const words = `is ${kindOf(a)} on A and ${kindOf(b)} on B`;
  if (ofFunction && [a, b].some((it) => isFields(it) && kindTagOf(it))) {
    const [ours, theirs] = [contentOf(a), contentOf(b)];
    const isKept = keepsValue(ours, theirs) || canonical(ours) === canonical(theirs);
    return isKept ? { words, shared: `${fieldName(path)} ${words}` } : { words, exact: true };
  }
  if (keepsValue(a, b)) return { words, shared: `${fieldName(path)} ${words}` };
  if (!isEmpty(a) || !isEmpty(b)) return { words, exact: true };
  const empty = `is ${canonical(a)} on A and ${canonical(b)} on B`;
  return { words: empty, shared: `${fieldName(path)} ${empty}` };
}

/** For `added` and `lost`, the side that has them holds an object of just those fields. */
function fieldsMoved({ kind, a, b, path }: Unlike): Cause {
  const fields = (a ?? b) as Fields;
  const names = Object.keys(fields).sort();
  const where = kind === 'lost' ? 'missing on B' : 'only on B';
  // The keys of a table come and go as the items of an array do.
  if (path[0] === 'body' && names.every(isDataKey))
    return {
      words: `${kind === 'lost' ? 'lacks' : 'adds'} ${plural(names.length, 'entry', 'entries')} on B`,
      exact: true,
    };
  const shared = `${names.join(', ')} ${where}${path.length > 0 ? ` under ${fieldName(path)}` : ''}`;
  const [name = ''] = names;
  if (path.length === 0 && name === MUTATED_ARGS)
    return { words: `shows that only ${kind === 'lost' ? 'A' : 'B'} changes its arguments`, path: [name] };
  if (path.length === 0 && name.startsWith('file:')) {
    // A file that a command leaves alone is no part of its answer, so "missing" would mislead.
    const done = fields[name] === REMOVED ? 'removed' : name.endsWith(' (mode)') ? 'set' : 'written';
    const words = `is ${done} only by ${kind === 'lost' ? 'A' : 'B'}`;
    return { words, shared: `${name} ${words}`, exact: done === 'set', path: [name] };
  }
  // A nonce or an expiry is new in each answer, and only B has it to learn that from.
  const isSetting =
    path.length === 0
      ? isPolicy(name.replace('header:', '')) && !/'nonce-/.test(`${fields[name]}`)
      : path[0] !== 'body' && !names.includes('expires');
  // Leaving out empty fields is another change than losing what they hold.
  const exact = (kind === 'added' && isSetting) || (path[0] === 'body' && names.every((it) => isEmpty(fields[it])));
  if (path.length === 0 || (path[0] === 'body' && names.length === 1))
    return { words: `is ${where}`, shared, exact, path: [...path, name] };
  return { words: `${kind === 'lost' ? 'lacks' : 'adds'} ${listed(names, 5)} on B`, shared, exact };
}

function headerChanged(name: string, a: string, b: string): Cause {
  const [ours, theirs] = [headerMembers(name, a), headerMembers(name, b)];
  if (!ours || !theirs) return { words: 'has another value on B', shared: `header:${name} changed`, exact: true };
  const [onA, onB] = [new Set(ours), new Set(theirs)];
  const [lost, gained] = [ours.filter((it) => !onB.has(it)), theirs.filter((it) => !onA.has(it))];
  const say = (verb: string, items: string[]): string[] => (items.length > 0 ? [`${verb} ${listed(items, 20)}`] : []);
  const words = `${[...say('lacks', lost), ...say('adds', gained)].join(' and ') || 'differs'} on B`;
  return { words, shared: `header:${name} ${words.replace(/\d+/g, 'N')}`, exact: true };
}

/** `inCall` says that a number may be written as text, as in a form. */
function valueChanged({ a, b, path }: Unlike, inCall: boolean): Cause {
  const [ours, theirs] = [textOf(a), textOf(b)];
  const [part, attribute] = path.map(String) as [string, string?];
  const header = /^header:(.*)/.exec(part)?.[1];
  if (header && !URL_HEADERS.has(header)) return headerChanged(header, ours ?? '', theirs ?? '');
  if (part.startsWith('cookie:'))
    return { words: `has another ${attribute} on B`, shared: `${part} ${attribute} changed`, exact: true };
  const numeric = typeof a !== 'string' || (inCall && exactNumber(a) !== undefined);
  const pattern = ours !== undefined && theirs !== undefined && patternOf(ours, theirs, numeric);
  if (ours === '' || theirs === '') return { words: `is empty on ${ours === '' ? 'A' : 'B'} only`, exact: true };
  if (!pattern) return { words: whereTextsPart(ours ?? '', theirs ?? '') ?? 'has another value on B', exact: true };
  return {
    kind: 'pattern',
    words: `is ${pattern.replace(/ \(.*\)$/, '')} on B`,
    shared: `${fieldName(path)} is ${pattern} on B`,
  };
}

/** Whether a function returned on one side only. What a throw leaves in place of the value is an empty text. */
const returnsAlone = ({ kind, a, b }: Unlike, { ending, part, tree }: Whereabouts): boolean =>
  ending === 'outcome' && kind === 'value' && !part && !tree && (a === '' || b === '');

function causeOf(unlike: Unlike, whereabouts: Whereabouts): Cause {
  const { ending, part = '' } = whereabouts;
  const { kind, a, b, path, words = '' } = unlike;
  if (returnsAlone(unlike, whereabouts)) return { words: `is returned only on ${a ? 'A' : 'B'}`, exact: true };
  switch (kind) {
    case 'no-answer':
      return { words, shared: words.replace(/:.*/, '') };
    case 'call':
    case 'unrecorded-call':
      return { words, shared: words };
    case 'calls':
      return { words, shared: words, exact: true };
    case 'status':
    case 'media-type': {
      const change = `is ${a ?? 'absent'} on A and ${b ?? 'absent'} on B`;
      return { words: change + words, shared: `${kind} ${change}` };
    }
    case 'added':
    case 'lost':
      return fieldsMoved(unlike);
    case 'renamed':
    case 'clock':
      return { words, shared: `${fieldName(path)} ${words}` };
    case 'format':
      return { words, shared: `${fieldName(path)} ${words}`, exact: true };
    case 'made-value':
      return { words, shared: path[0] === 'body' ? undefined : `${path[0]} ${words}`, exact: true };
    case 'type':
      return retyped(unlike, ending === 'outcome');
    case 'order':
      return { words: words || 'has the same items in another order on B', exact: true };
    case 'items':
      return { words, exact: true };
    case 'value':
      return words
        ? { words, shared: path[0] === 'body' ? undefined : `${path[0]} ${words}`, exact: true }
        : valueChanged(unlike, isCallPart(part));
  }
}

/** A name of bounded length that is still unlike every other. */
function bounded(name: string): string {
  return name.length > LONGEST_NAME ? `${clip(name, LONGEST_NAME)} (${digest(name)})` : name;
}

/** The kinds whose words are a sentence of their own. */
const SENTENCES: readonly DifferenceKind[] = ['no-answer', 'call', 'calls', 'unrecorded-call'];

/** How a summary names a place in an outgoing call: `payments POST /charges: body.amount`. */
function placeInCall(part: string, [, endpoint, , ...steps]: readonly Key[]): string {
  const call = [dependencyOf(part), endpoint].filter(Boolean).join(' ');
  return steps.length > 0 ? `${call}: ${printPlace(['body', ...steps], false).replace(/^\$\.?/, '')}` : call;
}

/** Names a difference's cause, and so the finding that it belongs to. */
export function describe(met: Unlike, whereabouts: Whereabouts): Difference {
  const { endpoint, apart, part = '' } = whereabouts;
  const unlike = { ...met, path: generalPath(met.path) };
  const { kind = unlike.kind, words, shared: cause, exact, path = unlike.path } = causeOf(unlike, whereabouts);
  // A change in a side effect is another matter than the same change in the answer, or in another effect.
  const shared = cause && isEffect(part) ? `${part} ${path[1] ?? ''} ${cause}` : cause;
  const alone = returnsAlone(unlike, whereabouts);
  const at = printGeneralPlace(path, alone ? { ...whereabouts, tree: true } : whereabouts);
  // A cause that names one lost or added field stands for that field's value.
  const [ours, theirs] = [unlike.a, unlike.b].map((value) =>
    path === unlike.path || value === undefined ? value : (value as Fields)[path.at(-1) as string],
  );
  const written = [canonical(ours), canonical(theirs)] as const;
  const change = bounded(shared ?? `${kind} at ${at}`);
  const shown = alone ? ([`${ours || '(it threw)'}`, `${theirs || '(it threw)'}`] as const) : written;
  const [a, b] = excerptsOf([ours, theirs], shown, whereabouts.markup ? fieldName(path) : undefined);
  return {
    finding: findingDigest(shared ?? `${change}\0${endpoint}\0${apart ?? ''}`),
    kind,
    at: bounded(at),
    change,
    summary: clip(
      SENTENCES.includes(kind) ? words : `${isCallPart(part) ? placeInCall(part, path) : at} ${words}`,
      LONGEST_NAME,
    ),
    a,
    b,
    ...(exact ? { values: digest(written.join('\0'), 16) } : {}),
  };
}
