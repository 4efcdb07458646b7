import { type Observation, unobserved } from '#core';
import type { Instance, Target } from '../target.js';
import { Replies } from './replies.js';
import { type Answerer, openAmid, openStandIns } from './stand-in.js';
import { tracesIn } from './trace.js';
import type { EffectSettings } from './with-effects.js';

const passOn: Answerer = (arrival) => arrival.forward();

/** A reaches the real dependencies: by itself where equiv starts it, and else through its fixed ports. */
async function openA(a: Target, { dependencies }: EffectSettings): Promise<Instance> {
  const all = Object.entries(dependencies);
  const fixed = Object.fromEntries(all.filter(([, { port }]) => port?.a !== undefined));
  const standIns = await openStandIns(fixed, { side: 'a', timeout: a.config.timeout, verbatim: true }, passOn);
  const env = Object.fromEntries(all.flatMap(([, { env: variable, url }]) => (variable ? [[variable, url]] : [])));
  const instance = await openAmid(standIns, () => a.open({ env, standIns: [] }));
  return { ...instance, close: () => instance.close().finally(standIns.close) };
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
