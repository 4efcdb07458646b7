import { list } from 'equiv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DIALECTS, isReadingSql, splitSql, sqlTokens } from '../../packages/core/dist/index.js';
import { project } from '../support/project.js';

const SEEDED = { seed: 8, numRuns: 300 };
const tricky = fc.string({
  unit: fc.constantFrom(...`'"\`;\\#$*/-[]() \naE1é`, '--', '/*', '*/', '$$', '/*!', 'END', 'GO', 'DELIMITER '),
  maxLength: 30,
});

test('tokens are in order and are what the text has there, whatever the text', () => {
  fc.assert(
    fc.property(tricky, fc.constantFrom(...DIALECTS), (sql, dialect) => {
      let end = 0;
      for (const { start, text } of sqlTokens(sql, dialect)) {
        expect(start).toBeGreaterThanOrEqual(end);
        end = start + text.length;
        expect(sql.slice(start, end)).toBe(text);
      }
      for (const { start, text } of splitSql(sql).statements) expect(sql.startsWith(text, start)).toBe(true);
    }),
    SEEDED,
  );
});

test('a script comes apart into the statements that it was made of, whatever they quote', () => {
  const quoted = fc.oneof(
    tricky.map((text) => `'${text.replaceAll("'", "''")}'`),
    tricky.map((text) => `"${text.replaceAll('"', '""')}"`),
    tricky.map((text) => `E'${text.replace(/['\\]/g, '\\$&')}'`),
    tricky.map((text) => `$q$${text}$q$`),
    tricky.map((text) => `-- ${text.replaceAll('\n', '')}\n1`),
    tricky.map((text) => `/* /* ${text.replaceAll('*', '')} */ ; */ 1`),
  );
  const statements = fc.array(fc.array(quoted, { minLength: 1, maxLength: 3 }).map((items) => `SELECT ${items}`));
  fc.assert(
    fc.property(statements, (texts) => {
      expect(splitSql(texts.join(';\n')).statements.map(({ text }) => text)).toEqual(texts);
    }),
    SEEDED,
  );
});

test('bodies of triggers and routines stay whole, and what only a shell understands is skipped', () => {
  const sent = (script) => splitSql(script).statements.map(({ text, skipped }) => (skipped ? 'skipped' : text));
  const trigger =
    'CREATE TRIGGER t AFTER INSERT ON a BEGIN UPDATE b SET n = CASE WHEN 1 THEN 2 END; DELETE FROM c; END';
  expect(sent(`BEGIN; ${trigger}; COMMIT`)).toEqual(['BEGIN', trigger, 'COMMIT']);
  const routine = "CREATE PROCEDURE p() BEGIN IF 1 THEN SELECT 'it\\'s'; END IF; END";
  expect(sent(`${routine}; SELECT 1`)).toEqual([routine, 'SELECT 1']);
  expect(sent(`# it's\nDELIMITER $$\n${routine}$$\nDELIMITER ;\n/*!40101 SET x = 1 */;`)).toEqual([
    routine,
    '/*!40101 SET x = 1 */',
  ]);
  expect(sent("\\c shop\nCOPY t FROM stdin;\n1\tit's;\n\\.\nSELECT 1\nGO\n.mode csv\nSELECT 2")).toEqual([
    'skipped',
    'skipped',
    'SELECT 1',
    'skipped',
    'skipped',
    'SELECT 2',
  ]);
  expect(sent('SELECT id,\ngo\nFROM t')).toEqual(['SELECT id,\ngo\nFROM t']);
});

test('only what changes nothing on any engine is a read', () => {
  const reads = [
    "select 'delete; x', t.update FROM t;",
    '(SELECT 1) UNION (SELECT 2)',
    '--note\nWITH x AS (SELECT 1) SELECT * FROM x',
    '# note\nSHOW CREATE TABLE t',
    "SELECT data #> '{a}', insert('a', 1, 1, 'b') FROM t",
    'VALUES (1)',
    'EXPLAIN DELETE FROM t',
    'EXPLAIN ANALYZE SELECT 1',
    'PRAGMA main.table_info(t)',
  ];
  const writes = [
    'WITH x AS (DELETE FROM t RETURNING *) SELECT * FROM x',
    'SELECT * INTO u FROM t',
    `SELECT pg_catalog."nextval"('s')`,
    'SELECT NEXT VALUE FOR s',
    'SELECT * FROM t FOR UPDATE',
    'SELECT pg_terminate_backend(1)',
    'EXPLAIN (ANALYZE) DELETE FROM t',
    'EXPLAIN ANALYZE CREATE TABLE u AS SELECT 1',
    'SELECT 1; SELECT 2',
    "SELECT 1 /*!50000 INTO OUTFILE 'x' */",
    "SELECT '\\''; DROP TABLE t; -- '",
    'SELECT 1 /* /* */ ; DROP TABLE t; -- */',
    'CALL p()',
    'PRAGMA user_version = 2',
    'PRAGMA user_version(2)',
    'EXPLAIN PRAGMA query_only = 0',
  ];
  expect([...reads, ...writes].filter(isReadingSql)).toEqual(reads);
});

test('an INSERT that breaks off before a row is listed like any other', async () => {
  const cases = ['INSERT INTO t (a) VALUES', 'INSERT INTO t VALUES (1),'].map((sql) => ({ sql }));
  expect((await list({ cwd: project({ 'cases.json': cases }).dir, inputs: ['cases.json'] })).cases).toHaveLength(2);
});
