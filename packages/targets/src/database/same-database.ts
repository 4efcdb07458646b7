import { LaunchError } from '../launch-error.js';
import type { Database, Snapshot } from './database.js';

/** Whether two addresses lead to one database. One that cannot be reached is left for the run to report. */
export async function isSameDatabase(a: Database, b: Database): Promise<boolean> {
  if (a.identity === b.identity) return true;
  if (a.engine !== b.engine) return false;
  const open: Snapshot[] = [];
  try {
    for (const database of [a, b]) open.push(await database.snapshot());
    const [ours, theirs] = open as [Snapshot, Snapshot];
    const [{ tables }, { tables: others }] = await Promise.all([ours.catalog(), theirs.catalog()]);
    // Two schemas of one database both see the tables of a third.
    const own = tables.find(({ name, path }) => name === path.at(-1));
    const other = others.find(({ name }) => name === own?.name);
    return own !== undefined && other !== undefined && (await ours.isSame(own, theirs, other));
  } catch (error) {
    if (error instanceof LaunchError) return false;
    throw error;
  } finally {
    await Promise.all(open.map((snapshot) => snapshot.close()));
  }
}
