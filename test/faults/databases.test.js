import { expect, test, vi } from 'vitest';
import { database } from '../support/databases.js';
import { project } from '../support/project.js';

const DIGITS = 'CREATE TABLE d (n int); INSERT INTO d VALUES (1), (2), (3), (4), (5), (6), (7), (8), (9), (10)';
const ENDLESS = 'SELECT sum(a.n + l.n) FROM d a, d b, d c, d e, d f, d g, d h, d i, d j, d k, d m, d l';
const RUNNING = {
  postgres: (name) =>
    `SELECT 1 FROM pg_stat_activity WHERE datname = '${name}' AND state = 'active' AND query ~ 'd [l]'`,
  mysql: (name) => `SELECT 1 FROM information_schema.processlist WHERE db = '${name}' AND info RLIKE 'd [l]'`,
};

test.for(['postgres', 'mysql'])('a query does not run on in %s after equiv is killed', async (engine, context) => {
  const { address, query, name } = await database(engine, context, DIGITS);
  const repo = project({
    'equiv.config.json': { a: { database: address, timeout: '1s' } },
    'queries.json': [{ name: 'endless', sql: ENDLESS }],
  });
  const { child } = repo.launch(['record', 'queries.json']);
  const untilRunning = (count) =>
    vi.waitFor(async () => expect(await query(RUNNING[engine](name))).toHaveLength(count), 30_000);
  await untilRunning(1);
  child.kill('SIGKILL');
  await untilRunning(0);
});
