import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { column } from '../../packages/core/dist/data/schema/expression.js';
import { readExpression } from '../../packages/core/dist/data/schema/read-expression.js';
import { DIALECTS } from '../../packages/core/dist/index.js';

const SEEDED = { seed: 7, numRuns: 300 };
const scope = (name) => (['x', 'y'].includes(name) ? column(name, 'integer') : undefined);
const keyOf = (sql, dialect = 'sqlite') => readExpression(sql, dialect, scope).key;

const FLIPPED = { '=': '=', '<>': '!=', '<': '>', '<=': '>=', '>': '<', '>=': '<=' };
const name = fc.constantFrom('x', 'y');
const value = fc.integer({ min: -1, max: 2 });

/** A condition as SQLite's users write it, and in other words as PostgreSQL would. */
const { condition } = fc.letrec((tie) => ({
  condition: fc.oneof(
    { maxDepth: 3 },
    fc
      .tuple(name, fc.constantFrom(...Object.keys(FLIPPED)), value)
      .map(([x, sign, n]) => [`${x}${sign} ${n}`, `('${n}'::integer ${FLIPPED[sign]} ("${x}")::bigint)`]),
    fc
      .tuple(name, value, value)
      .map(([x, m, n]) => [`[${x}] between ${m} and ${n}`, `((${x} <= ${n}.0) AND (${x} >= ${m}))`]),
    fc.tuple(name, value, value).map(([x, m, n]) => [`${x} NOT IN (${m}, ${n})`, `(${x} <> ALL (ARRAY[${n}, ${m}]))`]),
    fc
      .tuple(name, value, value)
      .map(([x, m, n]) => [`${x} IN (${m}, ${n})`, `(${x} = ANY ('{${n},${m}}'::integer[]))`]),
    name.map((x) => [`${x} NOTNULL`, `(NOT (${x} IS NULL))`]),
    tie('condition').map(([a, b]) => [`not (${a})`, `(NOT ${b})`]),
    fc.tuple(tie('condition'), tie('condition')).map(([[a, b], [c, d]]) => [`(${a}) and (${c})`, `(${d} AND ${b})`]),
    fc
      .tuple(tie('condition'), tie('condition'))
      .map(([[a, b], [c, d]]) => [`${a} or ${c}`, `(NOT (NOT ${b} AND NOT ${d}))`]),
  ),
}));

test('a condition has one normal form, however it is spelled', () => {
  fc.assert(
    fc.property(condition, ([plain, other]) => keyOf(plain) === keyOf(other, 'postgres')),
    SEEDED,
  );
});

test('conditions with one normal form let the same rows pass', () => {
  const file = new Sqlite(':memory:');
  file.exec('CREATE TABLE v (n); INSERT INTO v VALUES (NULL), (-2), (-1), (0), (1), (2), (3)');
  const truthOf = (sql) =>
    file.prepare(`SELECT ${sql} FROM (SELECT n AS x FROM v), (SELECT n AS y FROM v)`).pluck().all();
  const first = new Map();
  let met = 0;
  for (const [sql] of fc.sample(condition, { ...SEEDED, numRuns: 1500 })) {
    const known = first.get(keyOf(sql)) ?? sql;
    first.set(keyOf(sql), known);
    if (known === sql) continue;
    met++;
    expect([sql, truthOf(sql)]).toEqual([sql, truthOf(known)]);
  }
  file.close();
  expect(met).toBeGreaterThan(50);
});

test('what cannot be read still differs from what has another value in it', () => {
  const piece = fc.constantFrom(...'( ) [ ] , :: x case when cast as not in is between - . array'.split(' '));
  fc.assert(
    fc.property(fc.array(piece), fc.constantFrom(...DIALECTS), (pieces, dialect) => {
      const [one, other] = [1, 2].map((n) => keyOf(`y = ${n} ) ${pieces.join(' ')}`, dialect));
      return one !== other;
    }),
    SEEDED,
  );
});
