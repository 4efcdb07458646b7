import childProcess, { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { syncBuiltinESMExports } from 'node:module';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import threads, { type WorkerOptions } from 'node:worker_threads';
import { current, ownsProcess, type Scope } from './scope.js';

type Env = NodeJS.ProcessEnv;

/** The variable that tells the preload where the stand-ins are. */
export const ROUTES = 'EQUIV_STAND_INS';
const PRELOAD = `--require ${JSON.stringify(fileURLToPath(new URL('./intercept-preload.js', import.meta.url)))}`;

/** An environment in which Node hooks itself before it runs anything. */
function preloading({ routes }: Scope, env: Env = process.env): Env {
  const given = env.NODE_OPTIONS ?? '';
  const NODE_OPTIONS = given.includes(PRELOAD) ? given : `${PRELOAD} ${given}`.trim();
  return { ...env, NODE_OPTIONS, [ROUTES]: JSON.stringify(routes) };
}

const isNode = (file: string): boolean => file === process.execPath || /^node(?:\.exe)?$/.test(basename(file));

function hookSpawn(): void {
  type Options = { file: string; args: string[]; envPairs?: string[] };
  const children = ChildProcess.prototype as ChildProcess & { spawn(options: Options): unknown };
  const { spawn } = children;
  children.spawn = function (options) {
    const scope = current()?.scope;
    if (!scope) return spawn.call(this, options);
    if (!isNode(options.file)) scope.admit(options.args.join(' '));
    const env = Object.fromEntries(options.envPairs?.map((pair) => pair.split(/=(.*)/s, 2)) ?? []);
    const envPairs = Object.entries(preloading(scope, env)).map((pair) => pair.join('='));
    return spawn.call(this, { ...options, envPairs });
  };
}

function hookSpawnSync(): void {
  for (const name of ['spawnSync', 'execSync', 'execFileSync'] as const) {
    const run = childProcess[name] as (...args: unknown[]) => never;
    childProcess[name] = (file: string, ...rest: unknown[]) => {
      const scope = current()?.scope;
      if (!scope) return run(file, ...rest);
      const args = rest.find(Array.isArray) ?? [];
      const options = (rest.find((it) => it && !Array.isArray(it)) ?? {}) as { env?: Env; shell?: unknown };
      // A stand-in that shares this process could not answer while it waits.
      if (!isNode(file) || options.shell || !ownsProcess()) scope.admit([file, ...args].join(' '));
      return run(file, ...(name === 'execSync' ? [] : [args]), { ...options, env: preloading(scope, options.env) });
    };
  }
}

function hookWorkers(): void {
  let isHooking = false;
  threads.Worker = new Proxy(threads.Worker, {
    construct(Worker, [file, options]: [string, WorkerOptions?], kind) {
      const scope = current()?.scope;
      if (!scope) return Reflect.construct(Worker, [file, options], kind);
      // Only a worker with an environment of its own reads NODE_OPTIONS.
      const env = preloading(scope, typeof options?.env === 'object' ? options.env : undefined);
      isHooking = true;
      try {
        return Reflect.construct(Worker, [file, { ...options, env }], kind);
      } finally {
        isHooking = false;
      }
    },
  });
  // Code that shares this process may have taken the class before it was hooked. Node's loader has a thread of its own.
  subscribe('worker_threads', (message) => {
    const { worker } = message as { worker: threads.Worker };
    const scope = current()?.scope;
    if (!scope || isHooking || worker.constructor.name === 'InternalWorker') return;
    void worker.terminate();
    for (const { name } of scope.routes) scope.tell({ escaped: name, started: true });
  });
}

/** A side's threads and Node processes get its hooks too. Any other program runs only if the side's scope admits it. */
export function hookOffspring(): void {
  hookSpawn();
  hookSpawnSync();
  hookWorkers();
  syncBuiltinESMExports();
}
