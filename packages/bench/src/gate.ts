import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Answer, type CaseEvent, nothingMasked } from '#core';
import { EvidenceWriter, openEvidence } from '#store';
import { type Row, timingOf, written } from './measure.js';
import { EQUIV, runNode, scratch, startBackend } from './processes.js';

const [EXCHANGES, ENDPOINTS, DEPLOYS, WEEK] = [1_000_000, 200, 28, 7 * 24 * 3_600_000];
/** The log notes that it is alive after this many exchanges, which take under five seconds. */
const BATCH = 8;

/** Letters alone, since equiv would take digits in a path for an id. */
const pathOf = (number: number): string => `/${[...`${number}`].map((it) => `${'bcdfghklmn'[Number(it)]}a`).join('')}`;

function exchange(number: number): CaseEvent {
  const path = pathOf(number % ENDPOINTS);
  const endpoint = `GET ${path}`;
  const answer: Answer = { kind: 'answer', status: 200, headers: [], body: Buffer.alloc(0), time: Date.now(), took: 1 };
  const took = { a: 5 + (number % 89), b: 4 + (number % 97) };
  return {
    type: 'case',
    name: endpoint,
    endpoint,
    outcome: 'matched',
    judgement: { differences: [], masked: nothingMasked() },
    open: [],
    status: 200,
    took,
    timing: took,
    input: () => `${number}`,
    sample: () => ({ request: { method: 'GET', url: path, headers: [] }, a: answer, b: answer, noise: [] }),
  };
}

/** A week of traffic, through the proxy's own writer on a clock that is set. */
async function writeWeek(folder: string): Promise<void> {
  const store = await openEvidence(folder, undefined);
  const head = (await store.read()).runs[0]?.head;
  if (!head) throw new TypeError('the suite left no evidence');
  const { target, keyId, rules } = head;
  const { now } = Date;
  const began = now() - WEEK;
  let number = 0;
  Date.now = () => began + Math.floor((WEEK * number) / EXCHANGES);
  for (let deploy = 1; deploy <= DEPLOYS; deploy++) {
    const writer = new EvidenceWriter(store, { mode: 'shadow', target, keyId, rules }, () => {});
    for (; number < (EXCHANGES * deploy) / DEPLOYS; number++) {
      writer.log.follow(exchange(number));
      if (number % BATCH === 0) writer.log.takeChanged();
    }
    await writer.close();
  }
  Date.now = now;
}

/** `equiv report` over a million exchanges, as a whole process. */
export async function gate(): Promise<Row[]> {
  const folder = scratch();
  const { child, url } = await startBackend();
  const requests = Array.from({ length: ENDPOINTS * 2 }, (_, at) => `###\nGET {{base}}${pathOf(at >> 1)}?page=${at}\n`);
  writeFileSync(join(folder, 'cases.http'), requests.join('\n'));
  writeFileSync(join(folder, 'equiv.config.json'), JSON.stringify({ a: { url }, b: { url } }));
  for (const command of [['record', 'cases.http'], ['test']]) await runNode([EQUIV, ...command], folder);
  child.kill();
  await writeWeek(folder);
  const runs = Array.from({ length: 5 }, () => {
    const began = performance.now();
    const { stdout, stderr } = spawnSync('time', ['-f', '%M', process.execPath, EQUIV, 'report'], { cwd: folder });
    const took = performance.now() - began;
    if (!`${stdout}`.includes('1,000,000')) throw new Error(`GNU time and equiv report gave:\n${stdout}${stderr}`);
    return { took, megabytes: (Number(/\d+$/.exec(`${stderr}`.trim())) * 1024) / 1e6 };
  });
  const [time, memory] = [timingOf(runs.map(({ took }) => took)), timingOf(runs.map(({ megabytes }) => megabytes))];
  return [
    {
      work: `equiv report, a million exchanges at ${ENDPOINTS} endpoints in ${DEPLOYS} runs over a week`,
      result: `${written(time)} and ${written(memory, 'MB')}`,
      mark: '1 s, 100 MB',
      reached: time.median <= 1000 && memory.median <= 100,
    },
  ];
}
