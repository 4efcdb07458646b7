import { type FunctionConfig, type ModuleConfig, parseDuration, type Side, UserError } from '#core';
import { type Callee, callTarget, DEFAULT_CALL_TIMEOUT } from '../call-target.js';
import { interceptionAmid } from '../effects/intercept/in-process.js';
import { Host } from '../host/host.js';
import type { Order } from '../host/protocol.js';
import { versionOf } from '../host/version.js';
import type { Surroundings, Target } from '../target.js';
import { observe, Patience } from './caller.js';
import { directRunner } from './direct.js';
import { HostedRunner } from './hosted.js';

const patienceOf = ({ timeout = DEFAULT_CALL_TIMEOUT }): Patience => new Patience(parseDuration(timeout));

/** The functions of a module. Each instance is a process of its own, and so has fresh state. */
export function moduleTarget(side: Side, config: ModuleConfig, root: string): Target {
  const order: Order = { use: 'function', root, module: config.module, keys: config.export?.split('.') ?? [] };
  const hung = new Set<string>();
  const target = callTarget(side, config, 'function', async (surroundings) => {
    const runner = new HostedRunner(() => new Host(order, config.env, surroundings), patienceOf(config), hung);
    await runner.start();
    return { call: (json, _, trace) => observe(runner, json, trace), close: () => runner.close() };
  });
  return { ...target, restartable: true, stateful: true, version: () => versionOf(config.module, root) };
}

/** A function, or an object of them, that lives in this process and keeps whatever state it has. */
export function functionTarget(side: Side, config: FunctionConfig): Target {
  if (config.env)
    throw new UserError(`${side}.env cannot be set for a function in this process`, {
      detail: 'Give the side as { module }',
    });
  // Two closures may have one source, so only the side tells them apart.
  const settings = {
    side,
    env: undefined,
    source: typeof config.function === 'function' ? config.function : Object.keys(config.function),
  };
  async function open(surroundings?: Surroundings): Promise<Callee> {
    const { run, end } = await interceptionAmid(surroundings);
    const runner = directRunner(config.function, patienceOf(config));
    return {
      call: (json, _, trace) => run(() => observe(runner, json), trace),
      close: () => runner.close().finally(end),
    };
  }
  return { ...callTarget(side, settings, 'function', open), stateful: true };
}
