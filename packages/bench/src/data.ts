import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { plural } from '#core';
import { interleaved, type Row, type Timing, written } from './measure.js';
import { EQUIV, ROOT, runNode, scratch } from './processes.js';

type Engine = 'sqlite' | 'postgres' | 'mysql';

const [MOST_TIMES, MOST_MEGABYTES] = [2, 256];
const KEYS = { by_integer: 'an integer key', by_text: 'a text key', keyless: 'no key' };
type Table = keyof typeof KEYS;

/** Each engine's way to count, and to write the same mixed values for the number `n`. */
const DIALECTS = {
  sqlite: {
    numbers: (count: number) =>
      `(WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < ${count}) SELECT n FROM up)`,
    code: `printf('%08x-%d', n * 2654435761 % 4294967296, n)`,
    time: ['DATETIME', `datetime(1600000000 + n * 7, 'unixepoch')`],
  },
  postgres: {
    numbers: (count: number) => `generate_series(1::bigint, ${count}) AS n`,
    code: `lpad(to_hex(n * 2654435761 % 4294967296), 8, '0') || '-' || n`,
    time: ['TIMESTAMP(0)', `timestamp '1970-01-01' + (1600000000 + n * 7) * interval '1 second'`],
  },
  mysql: {
    numbers: (count: number) => `(SELECT seq AS n FROM seq_1_to_${count}) AS up`,
    code: `lpad(lower(hex(n * 2654435761 % 4294967296)), 8, '0') || '-' || n`,
    time: ['DATETIME', `timestamp '1970-01-01 00:00:00' + INTERVAL (1600000000 + n * 7) SECOND`],
  },
};

function filling(engine: Engine, table: Table, count: number): string {
  const { numbers, code, time } = DIALECTS[engine];
  const key = { by_integer: ', PRIMARY KEY (n)', by_text: ', PRIMARY KEY (code)', keyless: '' }[table];
  return `${engine === 'mysql' ? "SET sql_mode = 'PIPES_AS_CONCAT';" : ''}
    CREATE TABLE ${table} (n BIGINT NOT NULL, code VARCHAR(40) NOT NULL, name VARCHAR(80), total NUMERIC(12, 2),
      weight DOUBLE PRECISION, paid BOOLEAN, placed ${time[0]}, note VARCHAR(200)${key});
    INSERT INTO ${table} SELECT n, ${code}, 'Customer number ' || (n % 9973), n % 100000 / 100.0, n / 8.0, n % 3 = 0,
      ${time[1]}, CASE WHEN n % 4 = 0 THEN 'Leave it at the café, door ' || (n % 97) END FROM ${numbers(count)}
      ${engine === 'mysql' && table === 'by_text' ? 'ORDER BY 2' : ''}`;
}

const support = (name: string) => import(pathToFileURL(join(ROOT, 'test/support', name)).href);

/** Starts a server of each kind, as the tests do, and fills all three stores alike. */
async function storesOf(cwd: string, tables: readonly Table[], count: number) {
  const [{ databaseServer }, { queryAt }, { need }] = await Promise.all(
    ['database-servers.js', 'databases.js', 'programs.js'].map(support),
  );
  const servers = [await databaseServer('postgres', need('postgres')), await databaseServer('mysql', need('mariadbd'))];
  await queryAt.mysql(servers[1].url, 'CREATE DATABASE bench COLLATE utf8mb4_nopad_bin');
  const addresses: Record<Engine, string> = {
    sqlite: `sqlite:${join(cwd, 'a.db')}`,
    postgres: servers[0].url,
    mysql: new URL('bench', servers[1].url).href,
  };
  for (const [engine, address] of Object.entries(addresses))
    for (const table of tables) await queryAt[engine](address, filling(engine as Engine, table, count));
  // The first reading of new rows writes to their pages.
  await queryAt.postgres(addresses.postgres, 'VACUUM');
  return { addresses, remove: () => Promise.all(servers.map((server) => server.remove())) };
}

/** Makes a Node process note what it used as it ends. */
const NOTE_USAGE = `data:text/javascript,import { writeFileSync } from 'node:fs';
  process.on('exit', () => writeFileSync('usage.json', JSON.stringify(process.resourceUsage())))`;

async function race(cwd: string, table: Table, [a, b]: [string, string], rounds: number) {
  const programs = [
    [EQUIV, 'data', '--a', a, '--b', b, '--table', table],
    [fileURLToPath(new URL('drivers.js', import.meta.url)), table, a, b],
  ];
  const used = programs.map(() => ({ megabytes: 0, seconds: 0 }));
  const tasks = used.map((own, index) => async () => {
    await runNode(['--import', NOTE_USAGE, ...(programs[index] as string[])], cwd);
    const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(join(cwd, 'usage.json'), 'utf8'));
    own.megabytes = Math.max(own.megabytes, Math.round(maxRSS / 1024));
    own.seconds += (userCPUTime + systemCPUTime) / 1e6 / rounds;
  });
  const [ours, drivers] = (await interleaved(tasks, rounds, 0)) as [Timing, Timing];
  const [ratio, megabytes] = [ours.median / drivers.median, used[0]?.megabytes ?? 0];
  const processor = used.map(({ seconds }) => `${seconds.toFixed(1)} s`).join(' against ');
  return {
    result: `${ratio.toFixed(1)}× in ${megabytes} MB: ${written(ours)} against ${written(drivers)}; processor time ${processor}`,
    mark: `${MOST_TIMES}× the time of reading both, in under ${MOST_MEGABYTES} MB`,
    reached: ratio <= MOST_TIMES && megabytes < MOST_MEGABYTES,
  };
}

async function* compareTables(tables: readonly Table[], count: number, rounds: number): AsyncGenerator<Row> {
  const cwd = scratch();
  const { addresses, remove } = await storesOf(cwd, tables, count);
  try {
    for (const [a, b] of [['sqlite', 'postgres'] as const, ['postgres', 'mysql'] as const])
      for (const table of tables) {
        const work = `${plural(count, 'row')} with ${KEYS[table]}, ${a} against ${b}`;
        yield { work, ...(await race(cwd, table, [addresses[a], addresses[b]], rounds)) };
      }
  } finally {
    await remove();
  }
}

/** `equiv data` as a whole process, against one that only reads both tables through the drivers. */
export const data = (): AsyncGenerator<Row> => compareTables(['by_integer', 'by_text', 'keyless'], 1_000_000, 3);

export const dataLarge = (): AsyncGenerator<Row> => compareTables(['by_integer', 'by_text'], 10_000_000, 1);
