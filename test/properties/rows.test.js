import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { RuleSet, Vault } from '../../packages/core/dist/index.js';
import { compareRows } from '../../packages/runner/dist/data/rows/compare-rows.js';

const spill = mkdtempSync(join(tmpdir(), 'equiv-spill-'));
afterAll(() => rmSync(spill, { recursive: true }));

const COLUMNS = [
  { name: 'id', type: { family: 'integer', declared: '' }, nullable: true },
  { name: 'cell', type: { family: 'any', loose: true, declared: '' }, nullable: true },
];

/** A store that heeds no order, and gives the next of `versions` for each snapshot. */
function side(versions, batch) {
  const snapshot = (rows) => ({
    queries: false,
    live: versions.length > 1,
    async *rows() {
      for (let from = 0; from < rows.length; from += batch) yield rows.slice(from, from + batch);
    },
    close: async () => {},
  });
  return { database: { snapshot: async () => snapshot(versions[1]) }, snapshot: snapshot(versions[0]) };
}

async function compare(a, b, { keyed, memory, batch = 1000, folder = spill, rules }) {
  const table = { name: 't', columns: COLUMNS, uniques: [], ...(keyed === 'primary' && { key: ['id'] }) };
  const columns = COLUMNS.map((column) => ({ name: column.name, a: column, b: column, settings: {} }));
  const pair = { name: 't', a: table, b: table, columns, settings: keyed === 'declared' ? { key: 'id' } : {} };
  const setup = { rules: new RuleSet(rules), vault: new Vault(), report() {}, lag: 0, spill: folder, memory };
  const { judgement, rows } = await compareRows(pair, { a: side(a, batch), b: side(b, batch) }, setup);
  const count = (pattern) =>
    judgement.differences.reduce((sum, it) => sum + (pattern.test(it.summary) ? it.rows.count : 0), 0);
  return { ...judgement, rows, missing: count(/^t lacks/), extra: count(/^t adds/), changed: count(/^t\.cell/) };
}

/** The items of one list that are left once those of another are taken from it, one for one. */
function without(items, others, nameOf) {
  const names = others.map(nameOf);
  return items.filter((item) => {
    const index = names.indexOf(nameOf(item));
    return index < 0 || !names.splice(index, 1);
  });
}

const wholeOf = ([id, cell]) => `${id} ${typeof cell} ${Buffer.isBuffer(cell) ? cell.toString('hex') : cell}`;
const cell = fc.constantFrom(
  null,
  '',
  'null',
  'a\tb\n',
  '\ud800',
  'x'.repeat(9000),
  7,
  '7',
  Infinity,
  2n ** 63n - 1n,
  2n ** 63n - 2n,
  Buffer.from([0, 255]),
);
const row = fc.tuple(fc.option(fc.integer({ min: 0, max: 40 })), cell);

test('Rows in any order, in memory or on disk, are matched as a naive model matches them', async () => {
  const tables = fc.record({
    shared: fc.array(row, { maxLength: 60, size: 'max' }),
    own: fc.tuple(fc.array(row, { maxLength: 6 }), fc.array(row, { maxLength: 6 })),
    turn: fc.nat(60),
    reversed: fc.boolean(),
    keyed: fc.constantFrom('primary', 'declared', undefined),
    memory: fc.constantFrom(1, 2000, undefined),
    batch: fc.integer({ min: 1, max: 20 }),
  });
  const matches = async ({ shared, own, turn, reversed, ...options }) => {
    const unique = (rows) =>
      options.keyed === 'primary' ? [...new Map(rows.map((it) => [it[0], it])).values()] : rows;
    const turned = [...shared.slice(turn), ...own[1], ...shared.slice(0, turn)];
    const [a, b] = [unique([...shared, ...own[0]]), unique(reversed ? turned.reverse() : turned)];
    const [ours, theirs] = [without(a, b, wholeOf), without(b, a, wholeOf)];
    const { missing, extra, changed, rows } = await compare([a], [b], options);
    expect(rows).toEqual({ a: a.length, b: b.length });
    if (options.keyed) {
      const lone = [without(ours, theirs, ([id]) => id).length, without(theirs, ours, ([id]) => id).length];
      expect([missing, extra, changed]).toEqual([...lone, ours.length - lone[0]]);
    } else {
      expect(missing - extra).toBe(ours.length - theirs.length);
      expect((await compare([a], [b], options)).differences.length > 0).toBe(ours.length + theirs.length > 0);
    }
  };
  await fc.assert(fc.asyncProperty(tables, matches), { seed: 8, numRuns: 200 });
  expect(readdirSync(spill)).toEqual([]);
});

const numbered = (count, cellOf) => Array.from({ length: count }, (_, id) => [id, cellOf(id)]);

test('One key with more rows than fit in memory is still counted exactly', async () => {
  const rows = (count, cell) => Array.from({ length: count }, () => [1, cell]);
  const [a, b] = [
    [...rows(3000, 'x'), ...rows(900, 'y')],
    [...rows(500, 'z'), ...rows(2000, 'x')],
  ];
  expect(await compare([a], [b], { keyed: 'declared', memory: 5000 })).toMatchObject({
    missing: 1400,
    extra: 0,
    changed: 500,
  });
});

test('A folder that cannot take the rows gives a clear message', async () => {
  const a = numbered(3, () => 'x'.repeat(20_000));
  const folder = join(import.meta.filename, 'below-a-file');
  await expect(compare([a], [a.toReversed()], { keyed: 'primary', memory: 1, folder })).rejects.toThrow(
    /below-a-file: rows cannot be set aside/,
  );
});

test('A real difference behind more lagging rows than are read again is no pass', async () => {
  const a = numbered(6000, (id) => `new ${id}`);
  const [before, after] = [numbered(6000, () => 'old'), a.with(5999, [5999, 'wrong'])];
  const { differences, unverified } = await compare([a, a], [before, after], { keyed: 'primary' });
  expect([differences, unverified]).toEqual([[], expect.stringContaining('more rows differed than can be read again')]);
});

test('A lagging row is dropped even beside a cause that shows in more rows than are read again', async () => {
  const [a, b] = [numbered(6000, (id) => id + 0.125), numbered(6000, (id) => id + 0.13)];
  const { differences, unverified } = await compare([a, a], [b.slice(0, -1), b], { keyed: 'primary' });
  expect([differences.map((it) => it.summary), unverified]).toEqual([
    ['t.cell is rounded to 2 places on B in 5,999 rows'],
    undefined,
  ]);
});

test('With no key, rows that are new at each reading are no pass', async () => {
  for (const a of [
    [[[1, 'a']], [[1, 'c']]],
    [[], []],
  ]) {
    const { unverified } = await compare(a, [[[1, 'b']], [[1, 'd']]], {});
    expect(unverified).toContain('kept changing');
  }
});

test('A row that a tolerance pairs with another’s partner does not hide that one is missing', async () => {
  const [a, b] = [
    [
      [1, 5.001],
      [1, 5],
    ],
    [[1, 5]],
  ];
  const { missing } = await compare([a, a], [b, b], { rules: [{ at: 'table:t $.cell', tolerance: 0.01 }] });
  expect(missing).toBe(1);
});
