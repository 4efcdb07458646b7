import { mapAnswer, textsOf } from '../http/answer-texts.js';
import { whyMissing } from '../http/template.js';
import { entryOf } from '../support/collections.js';
import { disjoint, splice } from '../support/text.js';
import { type Answer, type Observation, unobserved } from '../vocabulary/observation.js';
import { allCells } from './cells.js';
import { layersOf } from './escapes.js';
import type { FoundSecret } from './find-secrets.js';
import { INHERITED } from './inherited.js';
import { DIGESTED, formatOf, isMarked, keyedDigest, MARK, secretMark } from './marks.js';
import { Redactor } from './redactor.js';
import type { Vault } from './vault.js';

/** What a value may be made of, where it stands among other words. */
const WORDS = [/[\p{L}\d]+(?:[.@_+'~-]+[\p{L}\d]+)*/gu, /[\w+/.~-]{8,}=*/g];
const MOST_WORDS = 4;
const LONGEST_SEARCHED = 256 * 1024;

const wholeText = (answer: Answer): string =>
  textsOf(answer)
    .map(([text]) => text)
    .join('\n');
const countOf = (text: string, mark = MARK): number => text.split(mark).length;

/** The values in a text that are `wanted`, of all that could be a secret. */
function candidatesIn(text: string, wanted: (value: string) => boolean): FoundSecret[] {
  const found = allCells(text).filter(({ value }) => wanted(value));
  for (const layer of layersOf(text.slice(0, LONGEST_SEARCHED)))
    for (const pattern of WORDS) {
      const words = [...layer.text.matchAll(pattern)];
      for (const [at, { index: start }] of words.entries())
        for (const last of words.slice(at, at + MOST_WORDS)) {
          const end = last.index + last[0].length;
          const value = layer.text.slice(start, end);
          if (wanted(value)) found.push({ ...layer.origin({ start, end }), name: '', value });
        }
    }
  return found;
}

/** B's answer with A's marks for the values that those are digests of, wherever B has them. */
function recovered(b: Answer, ofA: string, key: string, hasRows: boolean): Answer {
  const digested = [...ofA.matchAll(DIGESTED)];
  if (digested.length === 0) return b;
  const marks = new Map(digested.map(([mark, , digest]) => [digest, mark]));
  // A digest is dear, and a mark tells the format of its value unless that is personal data, a number or a row's hash.
  const formats = new Set(digested.map(([, format]) => format));
  const isOpen = hasRows || formats.has('text') || formats.has('number');
  const mayFit = (value: string): boolean => isOpen || formats.has(formatOf(value));
  const tried = new Map<string, string>();
  const markOf = (value: string): string => entryOf(tried, value, () => marks.get(keyedDigest(key, value)) ?? '');
  return mapAnswer(b, (text) => {
    const found = candidatesIn(text, (value) => mayFit(value) && markOf(value) !== '' && !ofA.includes(value));
    return splice(text, disjoint(found), ({ value, bare }) => (bare ? `"${markOf(value)}"` : markOf(value)));
  });
}

/** Two answers in which a secret of the environment has one mark. B's says nothing where one of A's is not set here. */
function withInherited(a: Answer, b: Answer, vault: Vault): [a: Answer, b: Observation] {
  if (vault.inherited.size === 0) vault.inherit();
  const { added } = vault.inherited;
  const marksIn = (answer: Answer) => new Set(wholeText(answer).match(new RegExp(`${INHERITED}[a-z\\d-]+`, 'g')));
  const ofB = marksIn(b);
  const unset = [...marksIn(a)].find((it) => !ofB.has(it) && !added.some(([, mark]) => it.startsWith(mark)));
  if (unset) {
    const variable = unset.slice(INHERITED.length).toUpperCase().replaceAll('-', '_');
    return [a, unobserved(`A's answer holds the secret in ${variable}, and that variable holds none here`)];
  }
  const redactor = new Redactor(vault);
  let pair = [a, b].map((it) => redactor.again(it) as Answer);
  const both = pair.map(wholeText).join('\n');
  for (const [value, mark] of added) {
    if (!both.includes(mark)) continue;
    const digested = both.search(DIGESTED) < 0 ? undefined : secretMark(vault.key(), value);
    const other = [vault.echoes.markOf(value), digested].find((it) => it && both.includes(it));
    if (other) pair = pair.map((it) => mapAnswer(it, (text) => text.replaceAll(mark, () => other)));
  }
  return pair as [Answer, Answer];
}

/**
 * Two redacted observations as they would be had the same secrets been known for both. A golden may be older than the
 * flow that gave a secret away, and a run may leave that flow out or lack its values.
 */
export function reconcile(a: Observation, b: Observation, vault: Vault): [a: Observation, b: Observation] {
  if (a.kind !== 'answer' || b.kind !== 'answer' || !(isMarked(a) || isMarked(b))) return [a, b];
  const [ours, theirs] = [wholeText(a), wholeText(b)];
  if (ours === theirs) return [a, b];
  if (!ours.includes(INHERITED) && !theirs.includes(INHERITED)) return withSameMarks(a, b, vault, ours, theirs);
  const [left, right] = withInherited(a, b, vault);
  return right.kind === 'answer' ? withSameMarks(left, right, vault) : [left, right];
}

function withSameMarks(
  a: Answer,
  b: Answer,
  vault: Vault,
  ours = wholeText(a),
  theirs = wholeText(b),
): [a: Observation, b: Observation] {
  const digests = (text: string): number => text.match(DIGESTED)?.length ?? 0;
  if (countOf(ours) === countOf(theirs) && digests(ours) === digests(theirs)) return [a, b];
  const missing = vault.missing.find((name) => countOf(ours, MARK + name) > countOf(theirs, MARK + name));
  if (missing) return [a, unobserved(whyMissing(missing))];
  const renamed = mapAnswer(a, (text) =>
    text.replace(DIGESTED, (mark, _format, digest: string) => {
      const name = vault.nameOfDigest(digest);
      return name && theirs.includes(MARK + name) ? MARK + name : mark;
    }),
  );
  const caughtUp = new Redactor(vault).again(renamed, true) as Answer;
  const now = wholeText(caughtUp);
  return [caughtUp, digests(now) > digests(theirs) ? recovered(b, now, vault.key(), a.parts !== undefined) : b];
}
