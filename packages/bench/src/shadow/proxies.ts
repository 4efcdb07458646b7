import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import getPort from 'get-port';
import type { ShadowStats } from '#api';
import type { Side } from '#core';
import { EQUIV, type Server, scratch, startServer } from '../processes.js';

export interface Front extends Server {
  /** Its counts, once nothing is pending. One that compares nothing has none. */
  stats?(): Promise<ShadowStats>;
}

export type Start = (sides: Record<Side, string>) => Promise<Front>;

const statsAt = (port: number) => async (): Promise<ShadowStats> => {
  for (;;) {
    const stats = (await (await fetch(`http://127.0.0.1:${port}/stats`)).json()) as ShadowStats;
    if (stats.pending === 0) return stats;
    await sleep(20);
  }
};

export const startEquiv: Start = async ({ a, b }) => {
  const [port, admin] = [await getPort(), await getPort()];
  const flags = ['--a', a, '--b', b, '--listen', `${port}`, '--admin', `${admin}`];
  return {
    ...(await startServer(process.execPath, [EQUIV, 'shadow', ...flags], port, scratch())),
    stats: statsAt(admin),
  };
};

export const startByHand: Start = async ({ a, b }) => {
  const port = await getPort();
  const program = fileURLToPath(new URL('by-hand.js', import.meta.url));
  return { ...(await startServer(process.execPath, [program, a, b, `${port}`], port)), stats: statsAt(port) };
};

export const startTraefik: Start = async ({ a, b }) => {
  const [folder, port] = [scratch(), await getPort()];
  const at = (url: string) => ({ loadBalancer: { servers: [{ url }] } });
  const http = {
    routers: { all: { rule: 'PathPrefix(`/`)', service: 'both' } },
    services: { a: at(a), b: at(b), both: { mirroring: { service: 'a', mirrors: [{ name: 'b', percent: 100 }] } } },
  };
  writeFileSync(join(folder, 'routes.yaml'), JSON.stringify({ http }));
  const flags = [
    `--entryPoints.web.address=127.0.0.1:${port}`,
    '--providers.file.filename=routes.yaml',
    '--global.checkNewVersion=false',
    '--global.sendAnonymousUsage=false',
  ];
  const server = await startServer('traefik', flags, port, folder);
  // It listens before it has read its routes.
  while ((await fetch(`${server.url}/small/0`)).status !== 200) await sleep(50);
  return server;
};
