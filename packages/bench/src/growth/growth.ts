import { plural } from '#core';
import type { Row } from '../measure.js';
import { cpuOfChildren, runNode, scratch, startNode } from '../processes.js';
import { JOBS, SERVICE } from './jobs.js';

/** Ten times the input may take ten times as long, and a little more. Quadratic time would take a hundred. */
const MOST_GROWTH = 12;

/** Each command and interface as a whole process, on a usual input, a tenth of it and ten times it. */
export async function* growth(only?: string): AsyncIterable<Row> {
  if (only && !Object.hasOwn(JOBS, only)) throw new Error(`The parts of growth are ${Object.keys(JOBS).join(', ')}`);
  const start = async (side: string): Promise<string> => `http://127.0.0.1:${(await startNode([SERVICE, side])).line}`;
  const [a, b] = [await start('a'), await start('b')];
  for (const [name, { unit, usual, exit, prepare }] of Object.entries(JOBS)) {
    if (only && name !== only) continue;
    const counts = [usual / 10, usual, usual * 10];
    const seconds: number[] = [];
    for (const count of counts) {
      const cwd = scratch();
      const args = await prepare(count, { cwd, a, b });
      const before = cpuOfChildren();
      await runNode(args, cwd, exit);
      seconds.push((cpuOfChildren() - before) / 1e6);
    }
    const times = (seconds[2] as number) / (seconds[1] as number);
    const each = counts.map((count, index) => `${seconds[index]?.toFixed(2)} s for ${plural(count, unit)}`);
    yield {
      work: name,
      result: `${times.toFixed(1)}× the CPU time: ${each.join(', ')}`,
      mark: `under ${MOST_GROWTH}× for ten times the input`,
      reached: times < MOST_GROWTH,
    };
  }
}
