import { chmodSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import getPort from 'get-port';
import type { Side } from '#core';
import { products, reversed } from '../bodies.js';
import { scratch, startServer } from '../processes.js';

/** The longest text that nginx takes in one directive. */
const LONGEST_TEXT = 4000;

const json = (items: unknown[], more = {}): string => JSON.stringify({ items, ...more });

/** A location whose JSON has a new id in each answer. */
function noisy(path: string, items: unknown[]): string {
  const pieces = json(items, { requestId: '\0' }).split('\\u0000');
  const sets = pieces.map((piece) => piece.match(new RegExp(`.{1,${LONGEST_TEXT}}`, 'g')) ?? []);
  const names = sets.map((texts, piece) => texts.map((_, index) => `\${p${piece}_${index}}`).join(''));
  const values = sets.flatMap((texts, piece) => texts.map((text, index) => `set $p${piece}_${index} '${text}';`));
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is nginx's variable
  return `location ${path} { ${values.join(' ')} return 200 '${names.join('${request_id}')}'; }`;
}

function filesOf(side: Side): Record<string, string | Buffer> {
  const items = products(200);
  return {
    equal: json(items),
    large: json(products(6800)),
    reordered: json(side === 'a' ? items : items.map(reversed)),
    gzip: gzipSync(json(items), { level: side === 'a' ? 6 : 1 }),
    diverging: json(items, { total: side === 'a' ? 200 : '200' }),
  };
}

/** One nginx that is both A and B. Each path is `/KIND/ID`. */
export async function startNginx(): Promise<Record<Side, string>> {
  const folder = scratch();
  // As root, its worker runs as another user.
  chmodSync(folder, 0o755);
  const ports = { a: await getPort(), b: await getPort() };
  const servers = (['a', 'b'] as const).map((side) => {
    mkdirSync(join(folder, side));
    const locations = Object.entries(filesOf(side)).map(([name, content]) => {
      writeFileSync(join(folder, side, name), content);
      utimesSync(join(folder, side, name), 1e9, 1e9);
      const coding = name === 'gzip' ? 'add_header content-encoding gzip;' : '';
      return `location /${name}/ { root ${side}; try_files /${name} =404; ${coding} }`;
    });
    const all = [...locations, noisy('/small/', products(6)), noisy('/noisy/', products(200))];
    return `server { listen 127.0.0.1:${ports[side]} backlog=4096;\n${all.join('\n')} }`;
  });
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path temp;`);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; pid nginx.pid; events { worker_connections 4096; }
    http { access_log off; default_type application/json; sendfile on; keepalive_requests 1000000;
      open_file_cache max=100; ${temporary.join(' ')} ${servers.join('\n')} }`,
  );
  await startServer('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], ports.b);
  return { a: `http://127.0.0.1:${ports.a}`, b: `http://127.0.0.1:${ports.b}` };
}
