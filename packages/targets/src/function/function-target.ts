import { type FunctionConfig, type ModuleConfig, parseDuration, type Side, UserError } from '#core';
import { type Callee, callTarget, DEFAULT_CALL_TIMEOUT } from '../call-target.js';
import { Host } from '../host/host.js';
import type { Order } from '../host/protocol.js';
import { versionOf } from '../host/version.js';
import type { Target } from '../target.js';
import { observe, Patience, type Runner } from './caller.js';
import { directRunner } from './direct.js';
import { HostedRunner } from './hosted.js';

const calleeOf = (runner: Runner): Callee => ({ call: (json) => observe(runner, json), close: () => runner.close() });
const patienceOf = ({ timeout = DEFAULT_CALL_TIMEOUT }): Patience => new Patience(parseDuration(timeout));

/** The functions of a module. Each instance is a process of its own, and so has fresh state. */
export function moduleTarget(side: Side, config: ModuleConfig, root: string): Target {
  const order: Order = { use: 'function', root, module: config.module, keys: config.export?.split('.') ?? [] };
  const hung = new Set<string>();
  const target = callTarget(side, config, 'function', async (surroundings) => {
    const runner = new HostedRunner(
      () => new Host(order, { ...config.env, ...surroundings?.env }),
      patienceOf(config),
      hung,
    );
    await runner.start();
    return calleeOf(runner);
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
  const open = async () => calleeOf(directRunner(config.function, patienceOf(config)));
  return { ...callTarget(side, settings, 'function', open), stateful: true };
}
