import { DISTINCTIVE_LENGTH, type MadeValues } from '../made/made-values.js';
import { groupBy } from '../support/collections.js';
import { freshLooking } from '../tokens/fresh.js';
import type { Answer } from '../vocabulary/observation.js';
import { isPlaybackPart } from '../vocabulary/part-names.js';
import { counterpartsIn } from './counterparts.js';
import { type Leaves, leavesOf, partnersOf } from './likeness.js';
import { type Recording, recordingsIn } from './playback.js';

const recorded = (answer: Answer): Recording[] => [...recordingsIn(answer, 'startup'), ...recordingsIn(answer)];
const hasReplies = ({ parts }: Answer): boolean => parts?.some(({ name }) => isPlaybackPart(name)) ?? false;
const tokensIn = (leaves: Leaves): string[] =>
  [...leaves.values()].flatMap(({ text }) => freshLooking(text).map((token) => token.text));

/** The ids and times that the dependencies handed out. B is given the same ones, so they are no noise. */
export function givenByDependencies(answer: Answer): Set<string> {
  const [sent, given] = [new Set<string>(), new Set<string>()];
  for (const { call, reply } of recorded(answer)) {
    for (const token of tokensIn(call)) sent.add(token);
    for (const token of tokensIn(leavesOf(reply))) if (!sent.has(token)) given.add(token);
  }
  return given;
}

/** In two recordings of A, pairs the ids and times that the dependencies made anew, so that their echoes are no drift. */
export function pairReplies(a: Answer, b: Answer, made: MadeValues, endpoint: string): void {
  if (!hasReplies(a) || !hasReplies(b)) return;
  const [ours, theirs] = [a, b].map((it) => groupBy(recorded(it), (one) => `${one.dependency} ${one.endpoint}`));
  for (const [name, olds] of ours ?? []) {
    const news = theirs?.get(name) ?? [];
    const partners = partnersOf(
      olds.map(({ call }) => call),
      news.map(({ call }) => call),
    );
    for (const [index, old] of olds.entries()) {
      const now = news[partners[index] ?? -1];
      if (!now) continue;
      // An id that only comes back from the call is A's doing, and is judged there.
      const sent = new Set([...old.call.values()].map(({ text }) => text));
      for (const pair of counterpartsIn(leavesOf(old.reply), leavesOf(now.reply))) {
        if (pair.isClock) made.bindClock(pair.a, pair.b);
        else if (sent.has(pair.a)) continue;
        else if (pair.a.length >= DISTINCTIVE_LENGTH) made.bind(pair.a, pair.b);
        else made.guard({ a: pair.a, b: pair.b, endpoint });
      }
    }
  }
}
