import { type Row, timingOf, written } from '../measure.js';
import { startNode } from '../processes.js';
import { CONNECTIONS, type Load, load } from './load.js';
import { startNginx } from './nginx.js';
import { startEquiv, startTraefik } from './proxies.js';

const [ROUNDS, SECONDS] = [5, 2];
const MARK = 1.5;

/** A B that takes every request and answers none. It has a process to itself, since its sockets use up all of one's files. */
const HUNG = `const server = net.createServer((socket) => socket.on('error', () => {}).resume()).on('error', () => {});
  server.listen(0, '127.0.0.1', () => console.log(\`http://127.0.0.1:\${server.address().port}\`));`;

/** What the proxy adds to its clients' times at half its top rate, beside what Traefik adds at the same rate. */
export async function* shadowLatency(): AsyncGenerator<Row> {
  const sides = await startNginx();
  let pause = 0;
  for (const [state, b] of Object.entries({ healthy: sides.b, hung: (await startNode(['--eval', HUNG])).line })) {
    const proxies = [await startEquiv({ ...sides, b }), await startTraefik({ ...sides, b })] as const;
    for (const { url } of proxies) await load(url, 'small', 3, pause);
    pause ||= (2 * CONNECTIONS * SECONDS * 1000) / (await load(proxies[0].url, 'small', SECONDS)).requests;
    const rounds: [direct: Load, ours: Load, theirs: Load][] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const at = (url: string): Promise<Load> => load(url, 'small', SECONDS, pause);
      rounds.push([await at(sides.a), await at(proxies[0].url), await at(proxies[1].url)]);
    }
    const megabytes = proxies[0].peakMegabytes();
    await Promise.all(proxies.map((proxy) => proxy.stop()));
    for (const name of ['p50', 'p99'] as const) {
      const addedBy = (index: 1 | 2) => timingOf(rounds.map((loads) => loads[index][name] - loads[0][name]));
      const ratio = addedBy(1).median / addedBy(2).median;
      const rate = Math.round(timingOf(rounds.map(([, { requests }]) => requests)).median / SECONDS);
      yield {
        work: `shadow, added ${name} with B ${state}`,
        result: `${ratio.toFixed(2)}×: ${written(addedBy(1), 'µs')} against ${written(addedBy(2), 'µs')} for Traefik, at ${rate} a second, in ${megabytes} MB`,
        mark: `${MARK}×`,
        reached: ratio <= MARK,
      };
    }
  }
}
