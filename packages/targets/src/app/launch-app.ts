import { type AppConfig, headerOf, messageOf, type Observation, type TargetConfig, UserError } from '#core';
import { interceptionAmid } from '../effects/intercept/in-process.js';
import { Host } from '../host/host.js';
import { Connection } from '../http/connection.js';
import { LaunchError } from '../launch-error.js';
import type { Launched } from '../process/launch.js';
import type { Surroundings } from '../target.js';
import { FAULT_HEADER, type Served, serveApp } from './serve-app.js';

/** An app as the HTTP service that it is once it is served. */
export type AppService = TargetConfig & AppConfig;

export const serviceOf = (config: AppConfig): AppService => ({ ...config, url: 'http://127.0.0.1:{port}' });

export const isApp = (config: TargetConfig): config is AppService => 'app' in config;

class AppConnection extends Connection {
  override async observe(...call: Parameters<Connection['observe']>): Promise<Observation> {
    const observation = await super.observe(...call);
    if (observation.kind !== 'answer') return observation;
    const { headers, time, took } = observation;
    const fault = headerOf(headers, FAULT_HEADER);
    return fault === undefined ? observation : { kind: 'failure', reason: decodeURIComponent(fault), time, took };
  }
}

async function serveValue(app: unknown, surroundings?: Surroundings): Promise<Served> {
  const { run, end } = await interceptionAmid(surroundings);
  const { port, stop } = await run(() => serveApp({ value: app })).catch((error) => {
    end();
    throw new LaunchError(`the app cannot be served: ${messageOf(error)}`);
  });
  return { port, stop: () => stop().finally(end) };
}

async function serve(
  { app, export: name, env }: AppConfig,
  root: string,
  surroundings?: Surroundings,
): Promise<Served & Pick<Launched, 'death'>> {
  if (typeof app !== 'string' && env)
    throw new UserError('"env" cannot be set for an app in this process', {
      detail: 'Give "app" the path of its module',
    });
  if (typeof app !== 'string') return serveValue(app, surroundings);
  // A module that also listens by itself is to take a free port.
  const host = new Host(
    { use: 'app', root, module: app, keys: name?.split('.') ?? [] },
    { PORT: '0', ...env },
    surroundings,
  );
  const { port = 0 } = await host.ready();
  return { port, stop: () => host.stop(), death: host.ended.then((words) => ({ words, output: host.output })) };
}

/** Serves an app: one in a module from a fresh process, and one that is a value from this one. */
export async function launchApp(config: AppService, root: string, surroundings?: Surroundings): Promise<Launched> {
  const { port, stop, death } = await serve(config, root, surroundings);
  const connection = new AppConnection(config, config.url.replace('{port}', `${port}`));
  return { connection, stop: () => connection.close().finally(stop), death };
}
