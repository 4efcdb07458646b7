import { once } from 'node:events';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Row } from '../measure.js';
import { startNode } from '../processes.js';
import { startEquiv } from './proxies.js';

const MARK = { milliseconds: 100, megabytes: 256 };
const ROUNDS = 3;
const PAUSE_MS = 5;

const WORK: Record<string, [words: string, kind: string, clients: number]> = {
  differing: ['8 MB of JSON that differs', 'differing', 1],
  noisy: ['8 MB of JSON with a noisy field', 'noisy', 1],
  gzip: ['gzip that unpacks to 8 MB and differs', 'gzip', 1],
  html: ['900 KB of HTML that differs and sets a cookie', 'html', 1],
  several: ['8 MB of JSON that differs, for three clients at once', 'differing', 3],
};

async function timeOf(url: string): Promise<number> {
  const began = performance.now();
  const [response] = await once(get(url), 'response');
  await once(response.resume(), 'end');
  return performance.now() - began;
}

/** How long small requests take while other clients fetch large bodies, each after the last has its outcome. */
export async function* shadowStall(part?: string): AsyncGenerator<Row> {
  const { line } = await startNode([fileURLToPath(new URL('large-sides.js', import.meta.url))]);
  const [a = '', b = ''] = line.split(' ').map((port) => `http://127.0.0.1:${port}`);
  for (const [name, [words, kind, clients]] of Object.entries(WORK)) {
    if (part && part !== name) continue;
    const proxy = await startEquiv({ a, b });
    for (let count = 0; count < 200; count++) await timeOf(`${proxy.url}/small/${count}`);
    const times: number[] = [];
    let done = false;
    const small = (async () => {
      for (; !done; await sleep(PAUSE_MS)) times.push(await timeOf(`${proxy.url}/small/${times.length}`));
    })();
    for (let round = 0; round < ROUNDS; round++) {
      await Promise.all(Array.from({ length: clients }, (_, id) => timeOf(`${proxy.url}/${kind}/${round}${id}`)));
      await proxy.stats?.();
    }
    done = true;
    await small;
    const { diverged, unverified } = (await proxy.stats?.())?.counts ?? {};
    const megabytes = proxy.peakMegabytes();
    await proxy.stop();
    times.sort((one, other) => one - other);
    const [p99 = 0, longest = 0] = [times[Math.floor(times.length * 0.99)], times.at(-1)];
    yield {
      work: `shadow, small requests beside ${words}`,
      result: `p99 ${p99.toFixed(1)} ms, longest ${longest.toFixed(0)} ms, of ${times.length}, in ${megabytes} MB. Of ${ROUNDS * clients} large, ${diverged} diverged and ${unverified} unverified`,
      mark: `${MARK.milliseconds} ms, ${MARK.megabytes} MB, none unverified`,
      reached: longest <= MARK.milliseconds && megabytes <= MARK.megabytes && unverified === 0,
    };
  }
}
