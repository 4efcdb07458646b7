import type { Difference } from '#core';
import { isSerial } from '../differences.js';
import { partsOf, showing, subjectsOf } from './subjects.js';

/** Writes of which only the endpoint is known. */
export interface VagueWrite {
  endpoint: string;
  /** Whether B went without some of them. */
  missed: boolean;
  /** Whether they may still be going on. */
  running: boolean;
}

type Test = (difference: Difference) => boolean;

/** A test of whether a difference about data at an endpoint may come from some writes. `own` says that the request names something of B's. */
export function reachOf(writes: readonly VagueWrite[], endpoint: string, read: boolean, own: boolean): Test {
  const { path } = partsOf(endpoint);
  const tests = writes.map(({ endpoint: other, missed, running }): Test => {
    const written = partsOf(other);
    const subjects = missed ? subjectsOf(written.operation || written.path) : [];
    const shows = showing(endpoint, (subject) => subjects.includes(subject));
    if (written.operation) return ({ at }) => shows(at);
    const [above, below] = [`${written.path}/`.startsWith(`${path}/`), path.startsWith(`${written.path}/`)];
    const sameItem = (above || below) && path.includes('{}') && written.path.includes('{}');
    // Even where B got the write, a list shows ids that this run cannot map.
    if (sameItem ? missed && (running || !own) : above && read) return () => true;
    return (difference) =>
      difference.kind === 'status'
        ? below && !own && difference.b === '404'
        : (above && (missed || running) && isSerial(difference)) || shows(difference.at);
  });
  return (difference) => tests.some((test) => test(difference));
}
