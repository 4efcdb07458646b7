import { describe, type Unlike, type Whereabouts } from '../findings/describe.js';
import { ANOTHER_FORMAT, patternOf, relaid } from '../findings/patterns.js';
import { digest } from '../support/digest.js';
import { clip } from '../support/text.js';
import { readTime } from '../tokens/time.js';
import { exactNumber, readNumber } from '../values/number.js';
import { type Key, noFields, textOf, typeOf, type Value } from '../values/value.js';
import type { Difference } from '../vocabulary/outcome.js';
import { faultOf, placeIn, sentenceOf, type Violation } from './violation.js';

/** A violation that counts against B. */
export interface Breach extends Violation {
  /** With `EVERY` for each index and each key of a map. */
  general: Key[];
  /** Values that A has at the place, the most telling first. */
  examples: readonly (Value | undefined)[];
  /** Whether A makes the value there anew each time. */
  varies: boolean;
  /** For a lost field: its name on B. */
  renamed?: string;
}

/** Names a breach, whatever data shows it. */
export const nameOf = (breach: Breach): string =>
  clip(`${placeIn(breach.general)} ${breach.renamed ? `is named ${breach.renamed}` : faultOf(breach)}`, 400);

/** What A would hold for B's value if only its type had changed. The comparison has one finding for all such. */
function withTypeOfA(value: Value | undefined, example: Value | undefined): Value | undefined {
  const text = typeof value === 'boolean' ? `${value}` : textOf(value);
  if (Array.isArray(value) && value.length === 1 && typeOf(value[0]) === typeOf(example)) return value[0];
  if (Array.isArray(example) && example.length === 1 && typeOf(example[0]) === typeOf(value)) return [value as Value];
  if (text === undefined) return undefined;
  if (typeof example === 'boolean')
    return /^(?:true|1)$/.test(text) || (/^(?:false|0)$/.test(text) ? false : undefined);
  if (typeof value === 'boolean' && (example === 0 || example === 1)) return Number(value);
  if (typeOf(example) === 'number') return exactNumber(text) === undefined ? undefined : readNumber(text);
  const spelt = typeof value === 'boolean' ? /^(?:true|false)$/.test(`${example}`) : exactNumber(`${example}`);
  return typeof example === 'string' && spelt ? text : undefined;
}

/** The comparison's words for another format, which name its finding. */
function wordsOfFormat({ varies, examples, value }: Breach): string {
  const [ours, theirs] = [examples[0], value].map((it) => readTime(textOf(it) ?? '', 0)?.layout);
  return !varies && ours && theirs ? `is ${relaid(ours, theirs)} on B` : ANOTHER_FORMAT;
}

/** The breach as the comparison would have met it, so that its finding has the same id. */
function unlikeOf(breach: Breach): Unlike {
  const { rule, value: b, examples, schema, renamed } = breach;
  const path = ['body', ...breach.general];
  const [a] = examples;
  if (renamed) return { kind: 'renamed', path, a: path.at(-1), b: renamed, words: `is named ${renamed} on B` };
  if (rule === 'type') return { kind: 'type', path, a: withTypeOfA(b, a) ?? a, b };
  if (rule === 'format') return { kind: 'format', path, a, b, words: wordsOfFormat(breach) };
  const allowed = rule === 'enum' && typeof b === 'string' && Array.isArray(schema.enum) ? schema.enum : [];
  const respelt = allowed.find((it) => typeof it === 'string' && patternOf(it, b as string, false));
  return respelt ? { kind: 'value', path, a: respelt, b } : { kind: 'value', path, a, b, words: 'breaks the contract' };
}

/** The fields that one object lost, or gained, are one difference. */
function fieldsUnlike(breaches: readonly Breach[]): Unlike {
  const { rule, general } = breaches[0] as Breach;
  const fields = noFields();
  for (const { path, value, examples } of breaches) fields[`${path.at(-1)}`] = value ?? examples[0] ?? null;
  const path = ['body', ...general.slice(0, -1)];
  return rule === 'lost'
    ? { kind: 'lost', path, a: fields, b: undefined }
    : { kind: 'added', path, a: undefined, b: fields };
}

/** One difference for each cause among the breaches of one answer. */
export function differencesOf(breaches: readonly Breach[], whereabouts: Whereabouts): Difference[] {
  const causes = new Map<string, Breach[]>();
  const isField = ({ rule, renamed }: Breach): boolean => (rule === 'lost' && !renamed) || rule === 'added';
  for (const breach of breaches) {
    const key = isField(breach) ? `${breach.rule} ${JSON.stringify(breach.path.slice(0, -1))}` : nameOf(breach);
    if (!causes.has(key)) causes.set(key, [breach]);
    else if (isField(breach)) causes.get(key)?.push(breach);
  }
  const differences = new Map<string, Difference>();
  for (const members of causes.values()) {
    const first = members[0] as Breach;
    const breaks = members.map(nameOf).sort();
    const key = breaks.join('\n');
    if (differences.has(key)) continue;
    const unlike = isField(first) ? fieldsUnlike(members) : unlikeOf(first);
    const difference = describe(unlike, whereabouts);
    const unseen = unlike.kind === 'type' && unlike.a === undefined;
    if (unseen || (unlike.words && unlike.kind !== 'renamed'))
      difference.summary = clip(`${difference.at} ${sentenceOf(first, 'B')}`, 400);
    // Other data has other values, so accepting it covers the break.
    if (difference.values) difference.values = digest(key, 16);
    differences.set(key, { ...difference, breaks, ofContract: true });
  }
  return [...differences.values()];
}
