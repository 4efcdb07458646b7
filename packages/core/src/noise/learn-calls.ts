import { givenByDependencies } from '../effects/dependency-values.js';
import { isSameOutline, type Leaves, leavesOf, partnersOf } from '../effects/likeness.js';
import { callPartsOf, listsIn } from '../effects/parts.js';
import { stringifyJson } from '../formats/json.js';
import { View } from '../http/view.js';
import { EVERY, fieldName, printPlace } from '../places/print.js';
import { allSame } from '../support/collections.js';
import { freshLooking } from '../tokens/fresh.js';
import type { Value } from '../values/value.js';
import type { Answer } from '../vocabulary/observation.js';
import { guessing } from './guess.js';
import type { Lesson } from './learn.js';
import type { LearnOptions } from './sampling.js';

type Learn = (views: readonly View[], options: LearnOptions) => Lesson;
type Guess = NonNullable<LearnOptions['guess']>;

const SIGNATURE = /signature|hmac|(?:^|[-_])sig$|assertion$|^x-amz-content-sha256$/i;
const SIGNED = /^(?:AWS4-|OAuth |Signature |Digest |Hawk |SharedKey|[\w-]*HMAC)|REDACTED-jwt-/i;
const CREDENTIAL = /secret|key|pass|card|number/i;
/** Such as `cus_NffrFe`: it names something stored. One that the case made is paired where the answer shows it. */
const TYPED = /(?:^|\W)[a-z]{2,8}_[A-Za-z\d]+$/;
const FOR_ONE_CALL = /idempoten|nonce|time|date/i;

/**
 * What to take as noise in a call on its looks. A signature is: it covers the time and the client's spelling of the body.
 * A credential never is, or B could use another account's. `alone` says that no other sample has the call.
 */
function guessInCall(answer: Answer, given: ReadonlySet<string>, guess: Guess | undefined, alone: boolean): Guess {
  const blind = alone ? guessing(answer, { once: true, hurried: true, known: () => false }) : undefined;
  return (text, path) => {
    const name = fieldName(path);
    if (SIGNATURE.test(name) || (name === 'authorization' && SIGNED.test(text)))
      return freshLooking(text)
        .filter((it) => !given.has(it.text))
        .map(({ text: token, ...span }) => ({ ...span, values: [token] }));
    const isForOneCall = FOR_ONE_CALL.test(name);
    const guessed = (guess?.(text, path) ?? []).filter(
      ({ kind, end }) => isForOneCall || kind === 'clock' || !TYPED.test(text.slice(Math.max(0, end - 80), end)),
    );
    if (guessed.length === 0 && blind && isForOneCall) return blind(text, path);
    return path[1] !== 'body' || CREDENTIAL.test(name) ? guessed.filter(({ kind }) => kind !== 'secret') : guessed;
  };
}

function viewOf(answer: Answer, call: Value): View {
  const body = Buffer.from(stringifyJson(call));
  return new View(
    {
      ...answer,
      status: 200,
      headers: [['content-type', 'application/json']],
      body,
      ending: undefined,
      parts: undefined,
    },
    '/',
  );
}

/** For each of the first sample's calls, its like in another sample. Where calls came or went, only a plain match counts. */
function matchesIn(first: readonly Leaves[], calls: readonly Value[]): (Value | undefined)[] {
  const leaves = calls.map(leavesOf);
  return partnersOf(first, leaves).map((at = -1, index) => {
    const partner = leaves[at];
    return partner && (calls.length === first.length || isSameOutline(first[index] as Leaves, partner))
      ? calls[at]
      : undefined;
  });
}

/** Learns each call of the first sample from the samples that have it too. Which calls are made is never noise. */
export function learnCalls(answers: readonly Answer[], options: LearnOptions, learn: Learn): Lesson[] {
  const first = answers[0] as Answer;
  const given = givenByDependencies(first);
  return callPartsOf(first).flatMap((part) => {
    const samples = answers.map((answer) => listsIn(answer, part));
    return Object.entries(samples[0] ?? {}).flatMap(([endpoint, calls]) => {
      const leaves = calls.map(leavesOf);
      const matches = samples.map((lists, at) => (at === 0 ? calls : matchesIn(leaves, lists[endpoint] ?? [])));
      const lessons = calls.map((_, index) => {
        const views = answers.flatMap((answer, at) => {
          const call = matches[at]?.[index];
          return call === undefined ? [] : [viewOf(answer, call)];
        });
        return learn(views, {
          ...options,
          guess: guessInCall(first, given, options.guess, views.length < answers.length && views.length === 1),
        });
      });
      const agree = allSame(lessons.map(({ noise }) => JSON.stringify(noise)));
      return lessons.map((lesson, index) => {
        const call = `${part} ${printPlace(['body', endpoint, agree ? EVERY : index], false)}`;
        const noise = lesson.noise.map((rule) => ({ ...rule, at: call + rule.at.replace(/^(?:\$|body)/, '') }));
        return { ...lesson, noise: agree && index > 0 ? [] : noise };
      });
    });
  });
}
