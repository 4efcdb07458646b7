import { open } from 'node:fs/promises';
import { isSound, sealed } from './line.js';

/*
 * The file of a run that has not ended is only appended to, so any part of it would look whole. Its first line therefore
 * says how far it reaches: the `seq` of the latest write. That line keeps its width, and is overwritten in place.
 */

const LEAD = '{"key":"reach","seq":';

export const reachLine = (seq: number): string => `${sealed(`${LEAD}${`${seq}`.padStart(12)}`)}\n`;

/** What a line says of its file's reach, if it is that line and is sound. */
export const reachIn = (line: string): number | undefined =>
  line.includes(LEAD) && isSound(line) ? JSON.parse(line.trim()).seq : undefined;

/** Needs no room on the disk, so it can also tell that a write has failed. */
export async function noteReach(path: string, seq: number): Promise<void> {
  const file = await open(path, 'r+');
  await file.write(reachLine(seq), 0).finally(() => file.close());
}
