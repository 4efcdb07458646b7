import { setTimeout as sleep } from 'node:timers/promises';
import { type Observation, unobserved } from '#core';
import type { Instance, Target } from '../target.js';
import { isWrite, Replies } from './replies.js';
import { openAmid, openStandIns } from './stand-in.js';
import { tracesIn } from './trace.js';
import type { EffectSettings } from './with-effects.js';

/**
 * A's calls reach the real dependencies. A live A that equiv starts makes them itself. Where reads are recorded, one
 * during which A wrote to a dependency is not asked again.
 */
async function openA(a: Target, { dependencies, purpose, settle }: EffectSettings): Promise<Instance> {
  const all = Object.entries(dependencies);
  const passed = Object.fromEntries(all.filter(([, { port }]) => purpose === 'traffic' || port?.a !== undefined));
  const writeTimes: number[] = [];
  const standIns = await openStandIns(passed, { side: 'a', timeout: a.config.timeout, verbatim: true }, (arrival) => {
    if (purpose === 'traffic' && isWrite(arrival) && !arrival.ignored) writeTimes.push(Date.now());
    return arrival.forward();
  });
  const real = Object.fromEntries(all.flatMap(([, { env, url }]) => (env ? [[env, url]] : [])));
  const instance = await openAmid(standIns, () => a.open({ ...standIns, env: { ...real, ...standIns.env } }));

  const call: Instance['call'] = async (request, options) => {
    const first = options?.effects?.recorded;
    if (first?.kind !== 'answer') return instance.call(request, options);
    const settled = first.time + first.took + settle;
    if (settled > Date.now()) await sleep(settled - Date.now());
    return (writeTimes.findLast((time) => time <= settled) ?? 0) >= first.time
      ? unobserved('asking again would repeat a write to a dependency')
      : instance.call(request, options);
  };
  return { ...instance, call, close: () => instance.close().finally(standIns.close) };
}

/** No recording has the replies to live traffic, so an answer for which B may have called cannot be judged. */
async function openB(b: Target, settings: EffectSettings): Promise<Instance> {
  const replies = new Replies('b', settings);
  const underWay = new Set<{ traces: string[]; called?: string }>();
  let asked = false;
  const standIns = await openStandIns(settings.dependencies, { side: 'b' }, async (arrival) => {
    if (!asked || arrival.ignored) return replies.background(arrival);
    const traces = tracesIn(arrival.request.headers);
    const owners = [...underWay].filter((it) => it.traces.some((id) => traces.includes(id)));
    for (const exchange of owners.length > 0 ? owners : underWay) exchange.called = arrival.dependency;
    return replies.fresh(arrival, false);
  });
  const instance = await openAmid(standIns, () => b.open(standIns));

  const call: Instance['call'] = async (request, options): Promise<Observation> => {
    const traces = tracesIn(request.headers.map(([name, value]) => [name.toLowerCase(), value]));
    const exchange = { traces, called: undefined };
    asked = true;
    underWay.add(exchange);
    const observation = await instance.call(request, options).finally(() => underWay.delete(exchange));
    return exchange.called
      ? unobserved(`B called ${exchange.called} meanwhile, and only the suite has recorded replies for it`)
      : observation;
  };
  return { ...instance, call, close: () => instance.close().finally(standIns.close) };
}

export const openInTraffic = (target: Target, settings: EffectSettings): Promise<Instance> =>
  (target.side === 'a' ? openA : openB)(target, settings);
