import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inject, onTestFinished } from 'vitest';
import { need } from './programs.js';

export { DATABASE_PASSWORD } from './database-servers.js';

export const ENGINES = ['sqlite', 'postgres', 'mysql'];

/** Each runs some SQL on a connection of its own. One query gives its rows, as the driver reads them. */
export const queryAt = {
  async sqlite(address, sql) {
    const { default: Sqlite } = await import('better-sqlite3');
    const file = new Sqlite(address.slice('sqlite:'.length));
    try {
      file.exec('PRAGMA foreign_keys = OFF; PRAGMA synchronous = OFF');
      if (/^\s*SELECT/i.test(sql)) return file.prepare(sql).all();
      file.exec(sql);
      return [];
    } finally {
      file.close();
    }
  },
  async postgres(address, sql) {
    const client = new (await import('pg')).default.Client(address);
    await client.connect();
    return (await client.query(sql).finally(() => client.end())).rows;
  },
  async mysql(uri, sql) {
    const connection = await (await import('mysql2/promise')).createConnection({ uri, multipleStatements: true });
    return (await connection.query(sql).finally(() => connection.end()))[0];
  },
};

async function emptyDatabase(engine, context) {
  if (engine === 'sqlite') {
    const dir = mkdtempSync(join(tmpdir(), 'equiv-sqlite-'));
    onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
    const file = join(dir, 'data.db');
    return { address: `sqlite:${file}`, file };
  }
  const program = need(engine === 'mysql' ? 'mariadbd' : 'postgres', context);
  const answer = await fetch(`${inject('databaseServers')}/?${new URLSearchParams({ engine, program })}`);
  const [server, name] = [await answer.text(), `test_${randomBytes(6).toString('hex')}`];
  if (!answer.ok) throw new Error(server);
  await queryAt[engine](server, `CREATE DATABASE ${name}`);
  return { address: new URL(name, server).href, name };
}

/**
 * A new database on one of `ENGINES`, filled by some statements: `{ address, query(sql) }`, and its `file` or its `name`.
 * Other tests use its server, so leave the server's own settings alone.
 */
export async function database(engine, context, sql = 'SELECT 1') {
  const made = await emptyDatabase(engine, context);
  const query = (text) => queryAt[engine](made.address, text);
  await query(sql);
  return { ...made, query };
}
