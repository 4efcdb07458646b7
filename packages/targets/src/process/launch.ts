import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration, parseDuration, type TargetConfig } from '#core';
import { Connection } from '../http/connection.js';
import { LaunchError } from '../launch-error.js';
import { runShell, Shell, type ShellOptions } from './shell.js';

export interface Launched {
  connection: Connection;
  stop(): Promise<void>;
  /** Where equiv started it: resolves when its process ends, to how and with what output, unless that was a success. */
  death?: Promise<{ words: string; output: string } | undefined>;
}

const DEFAULT_READY_TIMEOUT = '60s';
const RESET_TIMEOUT = 600_000;

function accepts({ hostname, port, protocol }: URL): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({
      host: hostname.replace(/^\[|\]$/g, ''),
      port: Number(port) || (protocol === 'https:' ? 443 : 80),
      timeout: 1000,
    });
    const answer = (open: boolean) => (): void => {
      socket.destroy();
      resolve(open);
    };
    socket.on('connect', answer(true)).on('error', answer(false)).on('timeout', answer(false));
  });
}

async function whyNotReady(
  config: TargetConfig,
  connection: Connection,
  run: (command: string) => Promise<Shell>,
): Promise<string | undefined> {
  const { path, command } = config.ready ?? {};
  if (!(await accepts(connection.url))) return 'its port did not accept connections';
  if (path) {
    const answer = await connection.observe(
      { method: 'GET', url: path, headers: Object.entries(config.headers ?? {}).flat() },
      { timeout: 5000 },
    );
    if (answer.kind !== 'answer') return `${path} gave no answer`;
    if (answer.status >= 400) return `${path} answered ${answer.status}`;
  }
  const ended = command ? (await run(command)).ended : undefined;
  return ended && ended.code !== 0 ? `its ready command ${ended.words}` : undefined;
}

export async function reset(command: string, options: ShellOptions): Promise<void> {
  const { ended, output } = await runShell(command, options, RESET_TIMEOUT);
  if (ended?.code !== 0) throw new LaunchError(`its reset command ${ended?.words}`, output);
}

/** Connects to a target, starting or resetting it first where its config says how. */
export async function launch(config: TargetConfig, cwd: string): Promise<Launched> {
  const port = config.url.includes('{port}')
    ? `${await (await import('get-port')).default({ host: '127.0.0.1' })}`
    : new URL(config.url).port;
  const withPort = (text: string): string => text.replaceAll('{port}', port);
  const connection = new Connection(config, withPort(config.url));
  if (!config.start && !config.reset) return { connection, stop: () => connection.close() };

  const given = Object.entries(config.env ?? {}).map(([name, value]) => [name, withPort(value)]);
  const options = { cwd, env: { PORT: port, ...Object.fromEntries(given) } };
  const timeout = parseDuration(config.ready?.timeout ?? DEFAULT_READY_TIMEOUT);
  // Whatever is there would be taken for the target, and be sent its writes.
  if (config.start && (await accepts(connection.url)))
    throw new LaunchError(`something else already listens on ${connection.url.host}`);
  const server = config.start ? new Shell(withPort(config.start), options) : undefined;
  const stop = async (): Promise<void> => {
    await connection.close();
    await server?.stop();
  };

  async function untilReady(): Promise<void> {
    for (let pause = 5, deadline = Date.now() + timeout; ; pause = Math.min(pause * 1.3, 100)) {
      const why = await whyNotReady(config, connection, (command) => runShell(withPort(command), options, timeout));
      if (!why) return;
      await sleep(pause);
      if (server?.ended) throw new LaunchError(`its start command ${server.ended.words}`, server.output);
      if (Date.now() > deadline)
        throw new LaunchError(`it was not ready within ${formatDuration(timeout)}: ${why}`, server?.output);
    }
  }

  try {
    if (server) await untilReady();
    if (config.reset) {
      await reset(withPort(config.reset), options);
      await untilReady();
    }
    // A command that leaves its service running in the background ends well.
    const death = server?.exited.then(() =>
      server.ended?.code === 0
        ? undefined
        : { words: `its start command ${server.ended?.words}`, output: server.output },
    );
    return { connection, stop, death };
  } catch (error) {
    await stop();
    throw error;
  }
}
