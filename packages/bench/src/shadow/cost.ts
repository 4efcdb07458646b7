import { type Row, timingOf, written } from '../measure.js';
import { load } from './load.js';
import { startNginx } from './nginx.js';
import { type Front, type Start, startByHand, startEquiv, startTraefik } from './proxies.js';

const [ROUNDS, SECONDS, WARM_UP] = [5, 2, 4];
const LEAST_COMPARED = 0.95;
const MOST_MEGABYTES = 256;

interface Work {
  kind: string;
  title: string;
  peer: [name: string, start: Start];
  /** The most CPU that equiv may take, as a multiple of the peer's. */
  mark: number;
}

const TRAEFIK: Work['peer'] = ["Traefik's mirroring", startTraefik];
const BY_HAND: Work['peer'] = ['node:http, fetch and jsondiffpatch', startByHand];

const WORKS: readonly Work[] = [
  { kind: 'small', title: '1 KB with a noisy field', peer: TRAEFIK, mark: 1 },
  { kind: 'equal', title: '30 KB equal', peer: TRAEFIK, mark: 1.25 },
  { kind: 'noisy', title: '30 KB with a noisy field', peer: TRAEFIK, mark: 1.5 },
  { kind: 'reordered', title: '30 KB, keys in another order', peer: TRAEFIK, mark: 5 },
  { kind: 'large', title: '1 MB equal', peer: TRAEFIK, mark: 2.5 },
  { kind: 'gzip', title: '30 KB in gzip, packed otherwise', peer: BY_HAND, mark: 0.33 },
  { kind: 'diverging', title: '30 KB, every exchange diverging', peer: BY_HAND, mark: 0.33 },
];

/** One spell at full load: the microseconds of CPU for each exchange that got the right verdict, and their share of all. */
async function spell(proxy: Front, kind: string, seconds: number): Promise<{ cost: number; share: number }> {
  const [before, began] = [await proxy.stats?.(), proxy.cpu()];
  const { requests } = await load(proxy.url, kind, seconds);
  const after = await proxy.stats?.();
  const spent = proxy.cpu() - began;
  if (!before || !after) return { cost: spent / requests, share: 1 };
  const outcome = kind === 'diverging' ? 'diverged' : 'matched';
  const compared = after.counts[outcome] - before.counts[outcome];
  return { cost: spent / compared, share: compared / (after.requests - before.requests) };
}

/** The proxy's CPU for each compared exchange, beside its peer's. `only` names one kind of body. */
export async function* shadowCost(only?: string): AsyncGenerator<Row> {
  const sides = await startNginx();
  for (const { kind, title, peer, mark } of WORKS.filter((it) => it.kind === (only ?? it.kind))) {
    const [equiv, other] = [await startEquiv(sides), await peer[1](sides)];
    for (const proxy of [equiv, other]) await spell(proxy, kind, WARM_UP);
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++)
      rounds.push({ ours: await spell(equiv, kind, SECONDS), theirs: await spell(other, kind, SECONDS) });
    const ours = timingOf(rounds.map((it) => it.ours.cost));
    const theirs = timingOf(rounds.map((it) => it.theirs.cost));
    const share = Math.min(...rounds.map((it) => it.ours.share));
    const [ratio, megabytes] = [ours.median / theirs.median, equiv.peakMegabytes()];
    await Promise.all([equiv.stop(), other.stop()]);
    yield {
      work: `shadow, ${title}`,
      result: `${ratio.toFixed(2)}× the CPU: ${written(ours, 'µs')} against ${written(theirs, 'µs')} for ${peer[0]}; ${(share * 100).toFixed(1)}% compared, in ${megabytes} MB`,
      mark: `${mark}×`,
      reached: ratio <= mark && share >= LEAST_COMPARED && megabytes < MOST_MEGABYTES,
    };
  }
}
