import { equal } from 'node:assert';
import { create } from 'jsondiffpatch';
import { compare as compareByLibrary } from '#api';
import { type Answer, judge, type NoiseRule, RuleSet } from '#core';
import { products, reversed } from './bodies.js';
import { interleaved, type Row, raceRow, type Timing, written } from './measure.js';

const rules = new RuleSet();

function answerOf(value: unknown): Answer {
  return {
    kind: 'answer',
    status: 200,
    headers: [['content-type', 'application/json']],
    body: Buffer.from(JSON.stringify(value)),
    time: 0,
    took: 0,
  };
}

/** A task that compares two answers, and throws unless it finds what it should. */
function comparing(a: Answer, b: Answer, expected: number, noise: NoiseRule[] = []): () => void {
  return () => {
    const { differences } = judge(a, b, { endpoint: 'GET /', url: '/', rules, noise });
    if (differences.length !== expected)
      throw new Error(`equiv found ${differences.length} differences, and there are ${expected}`);
  };
}

async function megabyte(
  work: string,
  change: (items: ReturnType<typeof products>) => unknown,
  expected: number,
  mark: number,
): Promise<Row[]> {
  const items = products(7000);
  const [a, b] = [answerOf({ items }), answerOf({ items: change(items) })];
  const peer = create({ objectHash: (item) => `${(item as { id: number }).id}` });
  const byPeer = (): unknown => peer.diff(JSON.parse(a.body.toString()), JSON.parse(b.body.toString()));
  const [ours, theirs] = [a, b].map(({ status, headers, body }) => ({
    status,
    headers: Object.fromEntries(headers),
    body,
  }));
  const byLibrary = async () => equal((await compareByLibrary(ours, theirs)).findings.length, expected);
  const timings = await interleaved([comparing(a, b, expected), byLibrary, byPeer], 21, 5);
  return ['the engine', '`compare`'].map((name, index) =>
    raceRow(
      `two 1 MB JSON bodies, ${work}, by ${name}`,
      [timings[index], timings[2]] as Timing[],
      'JSON.parse and jsondiffpatch',
      mark,
    ),
  );
}

/** Ten times the items should take about ten times as long. Quadratic time would take a hundred. */
async function shuffled(): Promise<Row> {
  const task = (count: number): (() => void) => {
    const items = products(count);
    return comparing(answerOf(items), answerOf(items.map((_, index) => items[(index * 7919) % count])), 1);
  };
  const [small, large] = await interleaved([task(10_000), task(100_000)], 5);
  if (!small || !large) throw new TypeError('both sizes must be timed');
  const growth = large.median / small.median;
  return {
    work: 'shuffled objects, 10,000 and 100,000',
    result: `${growth.toFixed(1)}× the time: ${written(small)} and ${written(large)}`,
    mark: 'under 20×',
    reached: growth < 20,
  };
}

export async function compare(): Promise<Row[]> {
  return [
    ...(await megabyte(
      'one value changed',
      (items) => items.with(3500, { ...(items[3500] as (typeof items)[number]), price: 0.07 }),
      1,
      40,
    )),
    ...(await megabyte('keys in another order', (items) => items.map(reversed), 0, 5)),
    await shuffled(),
  ];
}
