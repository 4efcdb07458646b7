// Makes library.db anew, and copies it into the schema equiv_library of the PostgreSQL at DATABASE_URL.
import { readFileSync } from 'node:fs';
import SQLite from 'better-sqlite3';
import pg from 'pg';

const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');

const old = new SQLite('library.db');
old.exec(
  `DROP VIEW IF EXISTS long_loans; DROP TABLE IF EXISTS loans; DROP TABLE IF EXISTS members; ${read('sqlite.sql')}`,
);

const client = new pg.Client(process.env.DATABASE_URL);
await client.connect();
await client.query(
  'DROP SCHEMA IF EXISTS equiv_library CASCADE; CREATE SCHEMA equiv_library; SET search_path = equiv_library',
);
await client.query(read('draft.sql'));
if (!process.argv.includes('--draft')) await client.query(read('mend.sql'));
for (const table of ['members', 'loans'])
  for (const row of old.prepare(`SELECT * FROM ${table}`).raw().all())
    await client.query(`INSERT INTO ${table} VALUES (${row.map((_, index) => `$${index + 1}`)})`, row);
await client.end();
