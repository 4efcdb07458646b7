// vitest's global setup. It starts one server of each kind for the whole run, when a test first asks for it.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import getPort from 'get-port';

export const DATABASE_PASSWORD = 's3cret-of-the-database';

/** Runs a program until standard input closes, which it does however the tests end. */
const WHILE_WANTED = 'signal=$1; shift; exec 3<&0; "$@" >log 2>&1 & (read -r _ <&3; kill -"$signal" $!) & wait %1';

const KINDS = {
  postgres: {
    install: (program) => [
      join(dirname(program), 'initdb'),
      ...'-D data -U equiv -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync'.split(' '),
    ],
    options: ({ port }) =>
      `-D data -p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off`.split(' '),
    ready: 'ready to accept connections',
    signal: 'INT',
    url: (port) => `postgres://equiv:${DATABASE_PASSWORD}@127.0.0.1:${port}/postgres`,
  },
  mysql: {
    install: () => [
      'mariadb-install-db',
      ...'--no-defaults --datadir=./data --skip-test-db --innodb-log-file-size=8M --debug-no-sync'.split(' '),
    ],
    options: ({ port, dir }) => [
      '--no-defaults',
      `--datadir=${dir}/data`,
      `--socket=${dir}/socket`,
      `--init-file=${dir}/users.sql`,
      `--port=${port}`,
      '--bind-address=127.0.0.1',
      '--character-set-server=utf8mb4',
      '--innodb-flush-log-at-trx-commit=0',
      '--debug-no-sync',
    ],
    ready: 'ready for connections',
    signal: 'KILL',
    url: (port) => `mysql://equiv:${DATABASE_PASSWORD}@127.0.0.1:${port}/mysql`,
  },
};

/** Neither server runs as root. */
function owner() {
  const idOf = (flag) => Number(execFileSync('id', [flag, 'nobody']));
  return process.getuid() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : {};
}

/** A new server on loopback, which is running. */
export async function databaseServer(engine, program) {
  const { install, options, ready, signal, url } = KINDS[engine];
  const dir = mkdtempSync(join(tmpdir(), `equiv-${engine}-`));
  const [port, user] = [await getPort({ host: '127.0.0.1' }), owner()];
  let stop = async () => {};
  async function start() {
    writeFileSync(join(dir, 'log'), '');
    if (user.uid) chownSync(join(dir, 'log'), user.uid, user.gid);
    const args = ['-c', WHILE_WANTED, 'bash', signal, program, ...options({ port, dir })];
    const child = spawn('bash', args, { cwd: dir, detached: true, stdio: ['pipe', 'ignore', 'ignore'], ...user });
    const ended = once(child, 'exit');
    stop = () => child.stdin.destroy() && ended;
    for (let log = ''; !log.includes(ready); log = readFileSync(join(dir, 'log'), 'utf8')) {
      if (child.exitCode !== null) throw new Error(`${program} did not start:\n${log}`);
      await sleep(25);
    }
  }
  async function remove() {
    await stop();
    rmSync(dir, { recursive: true, force: true });
  }
  if (user.uid) chownSync(dir, user.uid, user.gid);
  writeFileSync(join(dir, 'password'), DATABASE_PASSWORD, { mode: 0o644 });
  const grant = `GRANT ALL ON *.* TO equiv IDENTIFIED BY '${DATABASE_PASSWORD}' WITH GRANT OPTION;`;
  writeFileSync(join(dir, 'users.sql'), grant, { mode: 0o644 });
  try {
    const [installer, ...args] = install(program);
    await promisify(execFile)(installer, args, { cwd: dir, ...user });
    await start();
  } catch (error) {
    await remove();
    throw error;
  }
  return { url: url(port), start, stop: () => stop(), remove };
}

export default async function setup(project) {
  const servers = {};
  const desk = createServer((request, response) => {
    const { engine, program } = Object.fromEntries(new URLSearchParams(request.url.slice(2)));
    servers[engine] ??= databaseServer(engine, program);
    servers[engine].then(
      ({ url }) => response.end(url),
      (error) => response.writeHead(500).end(error.message),
    );
  });
  await once(desk.listen(0, '127.0.0.1'), 'listening');
  project.provide('databaseServers', `http://127.0.0.1:${desk.address().port}`);
  return async () => {
    desk.close();
    await Promise.allSettled(Object.values(servers).map(async (server) => (await server).remove()));
  };
}
