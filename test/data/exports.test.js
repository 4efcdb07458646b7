import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { data } from 'equiv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { database } from '../support/databases.js';
import { project } from '../support/project.js';

const lines = (...rows) => `${rows.map((row) => (typeof row === 'string' ? row : JSON.stringify(row))).join('\n')}\n`;

/** Compares the exports in `a/`, or a database, with those in `b/`. */
const compare = (files, a = 'exports:a') => data({ cwd: project(files).dir, a, b: 'exports:b' });
const placesOf = ({ findings }) => [...new Set(findings.map(({ at }) => at))].sort();

function expectSame(result, rows) {
  expect(result.findings.map(({ summary, example }) => [summary, example.a, example.b])).toEqual([]);
  expect(result).toMatchObject({ verdict: 'pass', rows: { a: rows, b: rows } });
}

test("PostgreSQL's rows equal what psql and mongoexport write for them", async (context) => {
  const tables = ['csv', 'tsv', 'relaxed', 'canonical'];
  const { address } = await database(
    'postgres',
    context,
    `CREATE TABLE csv (id bigint PRIMARY KEY, paid boolean, total numeric(22,2), at timestamptz, day date, photo bytea,
       code uuid, note text, tags text[], doc jsonb);
     INSERT INTO csv VALUES
       (9007199254740993, true, 12345678901234567890.10, '2024-03-01 23:30:00.25+00', '2024-03-01', '\\xdead00',
        '00112233-4455-6677-8899-aabbccddeeff', E'a\\t"b"', '{x,"y z"}', '{"n": 1}'),
       (2, false, NULL, NULL, NULL, NULL, NULL, '', NULL, '7'), (3, NULL, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL);
     ${tables
       .slice(1)
       .map((name) => `CREATE TABLE ${name} AS TABLE csv;`)
       .join('')}`,
  );
  const header = 'id,paid,total,at,day,photo,code,note,tags,doc';
  const first = {
    id: { $numberLong: '9007199254740993' },
    paid: true,
    total: { $numberDecimal: '12345678901234567890.10' },
    photo: { $binary: { base64: '3q0A', subType: '00' } },
    note: 'a\t"b"',
    tags: ['x', 'y z'],
  };
  const rest = [
    { id: 2, paid: false, note: '', doc: 7 },
    { id: 3, total: 0, note: null, tags: [] },
  ];
  const files = {
    'b/csv.csv': lines(
      header,
      '9007199254740993,t,12345678901234567890.10,2024-03-02 05:00:10.25+05:30:10,2024-03-01,\\xdead00,00112233-4455-6677-8899-aabbccddeeff,"a\t""b""","{x,""y z""}","{""n"": 1}"',
      '2,f,,,,,,"",,7',
      '3,,0.00,,,,,,{},',
    ),
    'b/tsv.tsv': lines(
      header.replaceAll(',', '\t'),
      '9007199254740993\tt\t12345678901234567890.10\t2024-03-01 23:30:00.25+00\t2024-03-01\t\\\\xdead00\t00112233-4455-6677-8899-aabbccddeeff\ta\\t"b"\t{x,"y z"}\t{"n": 1}',
      '2\tf\t\\N\t\\N\t\\N\t\\N\t\\N\t\t\\N\t7',
      '3\t\\N\t0.00\t\\N\t\\N\t\\N\t\\N\t\\N\t{}\t\\N',
    ),
    'b/relaxed.json': lines(...rest, {
      ...first,
      at: { $date: '2024-03-01T23:30:00.25Z' },
      day: { $date: '2024-03-01T00:00:00Z' },
      code: { $uuid: '00112233-4455-6677-8899-aabbccddeeff' },
      doc: { n: 1 },
    }),
    'b/canonical.json': [
      {
        ...first,
        at: { $date: { $numberLong: '1709335800250' } },
        day: { $date: { $numberLong: '1709251200000' } },
        code: { $binary: { base64: 'ABEiM0RVZneImaq7zN3u/w==', subType: '04' } },
        doc: { n: { $numberDouble: '1.0' } },
      },
      ...rest,
    ],
  };
  expectSame(await compare(files, address), 12);

  const spoilt = files['b/csv.csv']
    .replace('890.10', '890.11')
    .replace('+05:30:10', '')
    .replace('dead00', 'dead')
    .replace('2,f,,,,,,""', '2,t,,,,,,')
    .replace('y z', 'y');
  expect(placesOf(await compare({ ...files, 'b/csv.csv': spoilt }, address))).toEqual(
    ['at', 'note', 'paid', 'photo', 'tags[*]', 'total'].map((name) => `table:csv $.${name}`),
  );
});

test("SQLite's rows equal their exports, though it holds cells to no type", async (context) => {
  const { address } = await database(
    'sqlite',
    context,
    `CREATE TABLE t (id INTEGER PRIMARY KEY, paid INTEGER, made TEXT, seen DATETIME, photo BLOB, loose, zip TEXT, doc TEXT);
     INSERT INTO t VALUES (1, 1, '2024-03-01 10:00:00', 1700000000, x'00ff', 2.5, '01', '{"a":1}'),
       (2, 0, NULL, '2024-03-01', NULL, 'x', '1.10', NULL);
     CREATE TABLE u AS SELECT made, paid, doc FROM t`,
  );
  const files = {
    'b/t.csv': lines(
      'id,paid,made,seen,photo,loose,zip,doc',
      '1,t,2024-03-01T10:00:00,1700000000,00FF,2.5,01,"{""a"":1}"',
      '2,f,,2024-03-01,,x,1.10,',
    ),
    'b/u.jsonl': lines({ made: { $date: '2024-03-01T10:00:00Z' }, paid: true, doc: { a: 1 } }, { paid: false }),
  };
  expectSame(await compare(files, address), 4);
  const spoilt = { ...files, 'b/t.csv': files['b/t.csv'].replace('1.10', '1.1') };
  expect(placesOf(await compare(spoilt, address))).toEqual(['table:t $.zip']);
});

test('files read the same however they were saved', async () => {
  const rows = [
    { id: 1, note: 'é, "x"', n: 1.5 },
    { id: 2, note: '', n: null },
    { id: 3, note: null, n: 2 },
  ];
  const csv = lines('id,note,n', '1,"é, ""x""",1.50', '2,"",', '3,,2');
  const semicolons = lines('id;note;n', '1;"é, ""x""";1.5', '2;"";', '3;;2');
  const saved = {
    'bom.csv': `\ufeff${csv.replaceAll('\n', '\r\n')}`,
    'mac.CSV': csv.replaceAll('\n', '\r').trimEnd(),
    'blank.csv': `\n${csv.replace('id,note', ' id , note').replaceAll('\n', '\n\n')}`,
    'trailing.csv': csv.replaceAll('\n', ',\n'),
    'semicolons.csv': semicolons,
    'sep.csv': `sep=;\r\n${semicolons}`,
    'packed.csv.GZ': gzipSync(csv),
    'slashed.csv': lines('id,note,n', '1,"é, ""x""",1.5', '2,,\\N', '3,\\N,2'),
    'worded.csv': lines('id,note,n', '1,"é, ""x""",1.5', '2,,NULL', '3,NULL,2'),
    'batch.tsv': lines('id\tnote\tn', '1\té, "x"\t1.5', '2\t\tNULL', '3\tNULL\t2'),
    'sheet.tsv': semicolons.replaceAll(';', '\t'),
    'windows.NDJSON': `\ufeff${lines(...rows).replaceAll('\n', '\r\n\r\n')}`,
    'array.json': rows,
  };
  const files = { 'b/parts/part-0.jsonl': lines(rows[0]), 'b/parts/part-1.jsonl': lines(...rows.slice(1)) };
  for (const [name, content] of Object.entries(saved)) files[`b/${name}`] = content;
  const tables = [...Object.keys(saved).map((name) => name.split('.')[0]), 'parts', 'sales.orders'];
  for (const name of tables) files[`a/${name}.jsonl`] = lines(...rows);
  expectSame(await compare({ ...files, 'b/sales/orders.csv': csv, 'b/.DS_Store': 'x' }), tables.length * 3);
});

test('a file that quotes every field writes NULL as empty', async () => {
  const files = { 'a/t.jsonl': lines({ id: 1, n: 2 }, { id: 2 }), 'b/t.csv': lines('"id","n"', '"1","2"', '"2",""') };
  expectSame(await compare(files), 2);
  expect(placesOf(await compare({ ...files, 'b/t.csv': lines('id,n', '1,2', '2,""') }))).toEqual(['table:t $.n']);
});

test('what a format can tell apart is a finding', async () => {
  const result = await compare({
    'a/t.jsonl': lines({ id: 1, empty: '', none: null, word: null, slash: null, n: null }, { id: 2, n: 1 }),
    'b/t.csv': lines('id,empty,none,word,slash,n', '1,,"",NULL,\\N,', '2,,,,,1'),
    'a/u.jsonl': lines('{"_id":{"$oid":"65f1a2b3c4d5e6f708192a3b"},"big":9007199254740993,"n":1}', { _id: 'x' }),
    'b/u.jsonl': lines('{"_id":"65f1a2b3c4d5e6f708192a3b","big":9007199254740992,"n":"1"}', { _id: 'x', late: 1 }),
  });
  expect(placesOf(result)).toEqual([
    ...['empty', 'none', 'slash', 'word'].map((name) => `table:t $.${name}`),
    ...['big', 'late', 'n'].map((name) => `table:u $.${name}`),
  ]);
});

test.for([
  ['t.csv', 'Orders in March\nid,n\n1,2\n', /t\.csv:2: the row has 2 fields, and the header names 1\n.*title/],
  ['t.csv', 'id,n\r\n1,"a\r\nb"\r\n2\r\n', /t\.csv:4: the row has 1 field/],
  ['t.csv', 'id,n\n1,2\n2,"a\nb', /t\.csv:3: a quote is not closed/],
  ['t.csv', 'id,n\n1,2\n2,5" disk\n', /t\.csv:3: a quote stands in the middle/],
  ['t.csv', 'id,n,\n1,2,3\n', /t\.csv:2: the row has 3 fields/],
  ['t.csv', 'id,n, n\n', /t\.csv:1: two columns are named n/],
  ['t.csv', '1,Ann\n', /t\.csv:1: the file has no header/],
  ['t.csv', Buffer.from('id,n\n1,a\n2,é\n', 'latin1'), /t\.csv:3: the file is not UTF-8/],
  ['t.csv', Buffer.from('\ufeffid,n\n', 'utf16le'), /t\.csv:1: the file is not UTF-8/],
  ['t.csv.gz', gzipSync('id,n\n1,2\n').subarray(0, -6), /t\.csv\.gz: the file cannot be read/],
  ['t.jsonl', '{"id":1}\n{"id":', /t\.jsonl:2: the file is cut short/],
  ['t.json', '[{"id":1},\n', /t\.json:1: the file is cut short/],
  ['t.jsonl', '{"id":1}\n\n{id:2}\n', /t\.jsonl:3: the row is not valid JSON/],
  ['t.jsonl', '{"id":1}\n7\n', /t\.jsonl:2: this is not a JSON object/],
  ['t.jsonl.gz', gzipSync(`{"id":"${'x'.repeat(33 << 20)}`), /t\.jsonl\.gz:1: the row is longer than 32 MiB/],
  ['t.bson', 'x', /t\.bson: this is not an export/],
  ['.gitkeep', '', /the folder holds no exports/],
])('a bad %s is refused with its place (%#)', async ([name, content, message]) => {
  await expect(compare({ 'a/t.csv': 'id,n\n1,2\n', [`b/${name}`]: content })).rejects.toThrow(message);
});

test('empty files, a file beside itself and two files for one table prove nothing', async () => {
  expect((await compare({ 'a/t.jsonl': '', 'b/t.jsonl': '\n' })).verdict).toBe('unproven');
  await expect(compare({ 'a/t.csv': 'id\n1\n', 'a/t.json': '{}', 'b/t.csv': 'id\n1\n' })).rejects.toThrow(
    /more than one file/,
  );
  const { dir } = project({ 'a/t.csv': 'id\n1\n', 'b/.gitkeep': '' });
  symlinkSync(join(dir, 'a/t.csv'), join(dir, 'b/t.csv'));
  await expect(data({ cwd: dir, a: 'exports:a', b: 'exports:b' })).rejects.toThrow(/same table/);
});

test('any text survives each format, across the pieces in which a file is read', async () => {
  const unit = fc.constantFrom('"', ',', ';', '\t', '\n', '\r', '\\', 'N', 'n', 'NULL', '{', '}', ' ', 'é', '😀', '0');
  const cell = fc.option(fc.string({ unit, maxLength: 6 }));
  const rows = fc.sample(fc.tuple(cell, cell), { seed: 8, numRuns: 6000 });
  const quoted = (it) => (it === null ? '' : /^$|[",\r\n]|^\\N$/.test(it) ? `"${it.replaceAll('"', '""')}"` : it);
  const escapes = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' };
  const escaped = (it) => it?.replace(/[\\\t\n\r]/g, (sign) => escapes[sign]) ?? '\\N';
  const table = (spell, joint) =>
    lines(['id', 'x', 'y'].join(joint), ...rows.map((row, id) => [id, ...row.map(spell)].join(joint)));
  const json = lines(...rows.map(([x, y], id) => ({ id, x, y })));
  const files = {
    'a/c.jsonl': json,
    'a/t.jsonl': json,
    'b/c.csv': table(quoted, ','),
    'b/t.tsv': table(escaped, '\t'),
  };
  expectSame(await compare(files), 12000);
});

test.for([
  ['csv', ',', '\\N'],
  ['tsv', '\t', 'NULL'],
])('a word that a %s file may mean as NULL or as text is not guessed at', async ([format, joint, word]) => {
  const file = (...rows) => lines(...rows.map((row) => row.join(joint)));
  const files = { 'a/t.jsonl': lines({ id: 1, note: null }), [`b/t.${format}`]: file(['id', 'note'], [1, word]) };
  const verdictOf = async (options, more) =>
    (await data({ cwd: project({ ...files, ...more }).dir, a: 'exports:a', b: `exports:b${options}` })).verdict;
  const beside = (mark) => ({
    'a/u.jsonl': lines({ id: 1, n: 1 }, { id: 2 }),
    [`b/u.${format}`]: file(['id', 'n'], [1, 1], [2, mark]),
  });
  expect((await compare(files)).cases[0].reason).toContain(`nothing shows whether ${word} in `);
  expect([await verdictOf(`?null=${word}`), await verdictOf('?null=empty')]).toEqual(['pass', 'fail']);
  expect([await verdictOf('', beside(word)), await verdictOf('', beside(''))]).toEqual(['pass', 'fail']);
  await expect(verdictOf('?null=nil')).rejects.toThrow('has an unknown option');
});

test("an export may keep the padding of PostgreSQL's char(n) or not, and empty files share one reason", async (context) => {
  const sql =
    "CREATE TABLE t (code char(4)); INSERT INTO t VALUES ('a'), ('b'); CREATE TABLE u (n int); CREATE TABLE v (n int)";
  const { address } = await database('postgres', context, sql);
  const { findings, cases } = await compare(
    { 'b/t.csv': lines('code', 'a', 'b   '), 'b/u.tsv': '', 'b/v.tsv': '' },
    address,
  );
  expect(findings).toEqual([]);
  expect([...new Set(cases.map(({ reason }) => reason))]).toEqual([undefined, expect.stringContaining('is empty')]);
});
