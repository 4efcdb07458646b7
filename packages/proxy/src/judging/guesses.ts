import { type Answer, freshLooking, guessing, learnNoise, type NoiseRule, View } from '#core';
import { noncesIn } from './one-time.js';
import type { Trial } from './trial.js';

export interface Guessing {
  /** When B was first sent a write, if it has been. */
  writtenSince?: number;
  /** Takes even the ids in a read's body as new. Default: they are stored data. */
  boldly?: boolean;
}

/** The noise that can only be guessed from the looks of A's answer: made values, and the times that writes stored. */
export function guessedNoise(trial: Trial, { writtenSince, boldly }: Guessing): readonly NoiseRule[] {
  const { once = false, read } = trial;
  if (!once && writtenSince === undefined) return [];
  const a = trial.clean('a');
  if (a.kind !== 'answer') return [];
  const { url, headers, body = '' } = trial.request;
  const given = new Set(freshLooking(`${url} ${headers.join(' ')} ${body}`).map(({ text }) => text));
  const handedOut = `${a.headers} ${read && once ? noncesIn(a) : ''}`;
  const isStored = (token: string): boolean =>
    !token.startsWith('REDACTED-') && !handedOut.includes(token) && !/\d:\d\d|^[\d.]+$/.test(token);
  const known = (token: string): boolean => given.has(token) || (read && !boldly && isStored(token));
  const guess = guessing(a as Answer, { once, hurried: once, writtenSince, known });
  return learnNoise([new View(a, url)], { guess }).noise;
}
