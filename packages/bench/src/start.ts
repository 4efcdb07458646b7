import { interleaved, type Row, type Timing, written } from './measure.js';
import { EQUIV, runNode, scratch } from './processes.js';

export async function start(): Promise<Row[]> {
  const folder = scratch();
  const tasks = [() => runNode([EQUIV, '--help'], folder), () => runNode(['-e', '0'], folder)];
  const [help, node] = (await interleaved(tasks, 21)) as [Timing, Timing];
  const ratio = help.median / node.median;
  return [
    {
      work: 'equiv --help',
      result: `${ratio.toFixed(1)}× the time: ${written(help)} against ${written(node)} for node -e 0`,
      mark: '2×',
      reached: ratio <= 2,
    },
  ];
}
