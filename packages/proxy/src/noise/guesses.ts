import { type Answer, freshLooking, guessing, learnNoise, type NoiseRule, View } from '#core';
import type { Dossier } from '../bodies/dossier.js';
import { noncesIn } from './one-time.js';

export interface Guessing {
  /** Whether A must not be asked again. */
  once: boolean | undefined;
  /** When B was first sent a write, if it has been. */
  writtenSince?: number;
  /** Whether a write went to its path. */
  revised?: boolean;
  /** Takes even the ids in a read's body as new. Default: they are stored data. */
  boldly?: boolean;
}

/** The noise that can only be guessed from the looks of A's answer: made values, and the times that writes stored. */
export function guessedNoise(
  dossier: Dossier,
  { once = false, writtenSince, revised, boldly }: Guessing,
): readonly NoiseRule[] {
  const { read } = dossier.papers;
  if (!once && writtenSince === undefined) return [];
  const a = dossier.clean('a');
  if (a.kind !== 'answer') return [];
  const { url, headers, body = '' } = dossier.request;
  const given = new Set(freshLooking(`${url} ${headers.join(' ')} ${body}`).map(({ text }) => text));
  const handedOut = `${a.headers} ${read && once ? noncesIn(a) : ''}`;
  const isStored = (token: string): boolean =>
    !token.startsWith('REDACTED-') && !handedOut.includes(token) && !/\d:\d\d|^[\d.]+$/.test(token);
  const known = (token: string): boolean => given.has(token) || (read && !boldly && isStored(token));
  const guess = guessing(a as Answer, { once, hurried: once, writtenSince, revised, known });
  return learnNoise([new View(a, url)], { guess }).noise;
}
