import { digest } from '#core';
import type { Entry } from './records.js';

const ending = (start: string): string => `,"sum":"${digest(start, 8)}"}`;
const ENDING_LENGTH = ending('').length;

/** Ends the text of a JSON object with a checksum of it. */
export const sealed = (start: string): string => start + ending(start);

/** An entry as it is stored: one line of JSON, whose last field is a checksum of all before it. */
export const lineOf = (entry: Entry): string => sealed(JSON.stringify(entry).slice(0, -1));

/** Whether a line is as it was written. */
export function isSound(text: string): boolean {
  const line = text.trim();
  return line.endsWith(ending(line.slice(0, -ENDING_LENGTH)));
}

export const readLine = (text: string): Entry | undefined =>
  isSound(text) ? JSON.parse(`${text.trim().slice(0, -ENDING_LENGTH)}}`) : undefined;
