import { accept, diff, record, test as replay } from 'equiv';
import { expect, test } from 'vitest';
import { expected, functions, placesBy, reasonOf, summaryOf } from './support.js';

const prelude = `
class Point { constructor(x) { this.x = x; } }
class Spot { constructor(x) { this.x = x; } }
class Sealed { #n; constructor(n) { this.#n = n; } add() { this.#n++; } }
class Half { #n; #shown = 1; constructor(n) { this.#n = n; } get shown() { return this.#shown; } }
class Money { #n; constructor(n) { this.#n = n; } toJSON() { return this.#n; } get negated() { return new Money(-this.#n); } }
class User { constructor(role) { this.role = role; } toJSON() { return 'user'; } }
const secrets = new WeakMap();
class Weak { constructor(n) { secrets.set(this, n); } add() {} }
const __privateGet = (it, map) => map.get(it), __privateSet = (it, map, value) => map.set(it, value);
class Compiled { unit = 'EUR'; constructor(n) { __privateSet(this, secrets, n); } }
class Shown extends Compiled { get n() { return __privateGet(this, secrets); } add() { __classPrivateFieldGet(this, all, "m", add).call(this); } }
const ring = (n) => { const it = { n, list: [] }; it.list.push(it); return it; };
const doubled = (leaf) => { let it = { leaf }; for (let n = 0; n < 60; n++) it = { left: it, right: it }; return it; };
const chain = () => { let it = null; for (let n = 0; n < 20000; n++) it = { it }; return it; };
const fail = (error) => { throw error; };
`;
const same = (source, args) => [source, undefined, '', args];
const unseen = (a, b) => [a, b, 'unverified'];

const VALUES = {
  'every kind':
    same(`() => [undefined, NaN, -0, 1n, new Date(0), new Date(NaN), /a/g, new URL('http://a/'), new Map([[{}, new Set([1])]]),
    Buffer.from('some text here'), new Float64Array([NaN]), new ArrayBuffer(2), Object(1), Symbol('s'), new RangeError('e'), String,
    new Point(1), ring(1), [1, , 3], 'a'.match(/a/), Object.create(null), '\\ud800', new Headers({ a: '1' }), new Money(1)]`),
  'key order': ['() => ({ a: 1, b: 2 })', '() => ({ b: 2, a: 1 })', ''],
  'async and not': ['() => 1', 'async () => 1', ''],
  'shared and copied': ['() => { const it = {}; return [it, it]; }', '() => [{}, {}]', ''],
  'undefined and null': ['() => undefined', '() => null', '$'],
  'undefined and absent': ['() => ({ a: undefined })', '() => ({})', '$.a'],
  'a hole': ['() => [, 1]', '() => [undefined, 1]', '$[*]'],
  'a huge sparse array': ['() => new Array(2 ** 31)', '() => new Array(2 ** 31 + 1)', '$[*].$holes'],
  'NaN and Infinity': ['() => NaN', '() => Infinity', '$'],
  zeros: ['() => ({ n: 0 })', '() => ({ n: -0 })', '$.n'],
  bigint: ['() => 2n ** 64n', '() => 2n ** 64n + 1n', '$.$BigInt'],
  'a Date and its text': ['() => ({ when: new Date(0) })', '() => ({ when: new Date(0).toISOString() })', '$.when'],
  'a Date and a look-alike': ['() => new Date(0)', '() => ({ $Date: new Date(0).toISOString() })', '$'],
  'an invalid Date': ['() => new Date(0)', '() => new Date(NaN)', '$'],
  'a clock': same('() => ({ now: new Date(), ms: Date.now(), id: crypto.randomUUID(), r: Math.random() })'),
  'a clock that is off': ['() => new Date()', '() => new Date(Date.now() + 3_600_000)', '$.$Date'],
  flags: ['() => /a/g', '() => /a/i', '$.$RegExp'],
  "a Set's order": ['() => new Set([1, 2, 3])', '() => new Set([3, 1, 2])', '$.$Set'],
  "a Map's value": ["() => new Map([['a', 1]])", "() => new Map([['a', 2]])", '$.$Map[*].a'],
  'a Buffer and bytes': ['() => Buffer.from([1])', '() => new Uint8Array([1])', '$'],
  boxed: ["() => 'a'", "() => new String('a')", '$'],
  'a symbol as a key': ["() => ({ [Symbol('k')]: 1 })", "() => ({ [Symbol('k')]: 2 })", '$.$symbols[*][*]'],
  __proto__: [`() => JSON.parse('{"__proto__":1}')`, `() => JSON.parse('{"__proto__":2}')`, '$.__proto__'],
  'a field that is not enumerable': [
    "() => Object.defineProperty({}, 'n', { value: 1 })",
    "() => Object.defineProperty({}, 'n', { value: 2 })",
    '$.$hidden.n',
  ],
  'an inherited field': ['() => Object.create({ n: 1 })', '() => Object.create({ n: 2 })', '$.$inherits.n'],
  'a class and a field': ['() => new Point(1)', '() => new Spot(2)', '$, $.x'],
  'what toJSON shows': ['() => new Money(1)', '() => new Money(2)', '$.$toJSON'],
  'what toJSON hides': ["() => new User('admin')", "() => new User('guest')", '$.role'],
  'a getter that throws': ["() => ({ get n() { fail(new Error('no')); } })", '() => ({ n: 1 })', '$.n'],
  'a generator': ['function* () { yield 1; yield 2; }', '() => [1, 3].values()', '$.$Iterator[*]'],
  'an async generator': ['async function* () { yield 1; }', "async function* () { yield 1; fail('late'); }", '$.end'],
  'a nested promise': [
    '() => [Promise.resolve({ n: Promise.resolve(1) })]',
    '() => [Promise.resolve({ n: Promise.reject(1) })]',
    '$[*].$Promise.n.$Promise',
  ],
  'a Response': ["() => new Response('some old text')", "() => new Response('some new text')", '$.$Response'],
  'a stream in other chunks': [
    "() => new Blob(['ab', 'cdefghij']).stream()",
    "() => new Blob(['abcdefghij']).stream()",
    '',
  ],
  'a cycle': ['() => ring(1)', '() => ring(2)', '$.n'],
  'much sharing': same('() => doubled(1)'),
  'a closure': unseen('() => () => 1', '() => () => 2'),
  'a WeakMap': unseen('() => ({ cache: new WeakMap() })'),
  'private fields': unseen('() => new Sealed(1)', '() => new Sealed(2)'),
  'a private field that no getter reads': unseen('() => new Half(1)', '() => new Half(2)'),
  'a compiled private field': unseen('() => new Compiled(1)', '() => new Compiled(2)'),
  'the getter of a compiled private field': ['() => new Shown(1)', '() => new Shown(2)', '$.n'],
  'state in a WeakMap': unseen('() => new Weak(1)', '() => new Weak(2)'),
  'an endless generator': unseen('function* () { for (;;) yield 1; }'),
  'a stream that nothing feeds': unseen("async () => new (await import('node:stream')).PassThrough()"),
  'an own constructor': same('() => Object.assign(new Point(1), { constructor: Point })'),
  'a long chain': unseen('() => chain()'),
  'a revoked proxy': unseen('() => { const it = Proxy.revocable({}, {}); it.revoke(); return [it.proxy]; }'),
  'one error, thrown elsewhere': ["() => fail(new TypeError('no'))", "async () => { throw new TypeError('no'); }", ''],
  'a throw for a return': ['() => 1', "() => fail(new TypeError('no'))", 'outcome'],
  "an error's class": ["() => fail(new TypeError('no'))", "() => fail(new RangeError('no'))", 'outcome'],
  "an error's message": ["() => fail(new Error('no'))", "() => fail(new Error('never'))", 'error $.message'],
  "an error's code": [
    "() => fail(Object.assign(new Error('no'), { code: 1 }))",
    "() => fail(new Error('no'))",
    'error $.code',
  ],
  "an error's cause": [
    "() => fail(new Error('no', { cause: new TypeError('a') }))",
    "() => fail(new Error('no', { cause: new Error('a') }))",
    'error $.cause',
  ],
  'a thrown text': ["() => fail('no')", "() => fail('never')", 'error'],
  'an error returned': ["() => fail(new Error('no'))", "() => new Error('no')", 'outcome'],
  'a sort in place': ['(list) => list.sort()', '(list) => list.toSorted()', 'mutated-args', [[2, 1]]],
  'the same change': same('(list) => list.push(0)', [[1]]),
  'another change': ['(it) => { it.n = 1; }', '(it) => { it.n = 2; }', 'mutated-args $[*].n', [{}]],
  'tagged arguments': [
    '(date, big, set, none, query) => [date.getTime(), big + 1n, set.has(NaN), typeof none, query.$set.$Date]',
    "() => [5, 2n, true, 'undefined', 1]",
    '',
    [{ $Date: 5 }, { $BigInt: '1' }, { $Set: [{ $number: 'NaN' }] }, { $undefined: true }, { $set: { $$Date: 1 } }],
  ],
};

test('values of every kind get the same verdicts live and from goldens', async () => {
  const repo = functions(VALUES, { prelude });
  const live = await diff({ cwd: repo.dir });
  expect(placesBy(live)).toEqual(expected(VALUES));
  expect(summaryOf(live, 'a Date and its text')).toBe('$.when is a Date on A and a string on B');
  expect(summaryOf(live, 'a class and a field')).toBe('$ is an instance of Point on A and an instance of Spot on B');
  expect(summaryOf(live, 'a throw for a return')).toBe('outcome is a return on A and a thrown TypeError on B');
  expect(summaryOf(live, 'a sort in place')).toBe('mutated-args shows that only A changes its arguments');
  expect(reasonOf(live, 'a WeakMap')).toMatch(/^what is in a WeakMap cannot be seen, at \$\.cache/);
  await record({ cwd: repo.dir });
  expect(placesBy(await replay({ cwd: repo.dir }))).toEqual(expected(VALUES));
});

test('rules let an order, a class or something unseen pass, and no more', async () => {
  const table = {
    order: ['() => new Set([1, 2])', '() => new Set([2, 1])', ''],
    members: ['() => new Set([1, 2])', '() => new Set([2, 3])', '$.$Set[*]'],
    prototype: ['() => Object.create(null)', '() => ({})', ''],
    callback: ['() => ({ n: 1, stop() {} })', '() => ({ n: 1, stop() {} })', ''],
    'no callback': ['() => ({ stop() {} })', '() => ({ stop: 1 })', '$.stop'],
    elsewhere: unseen('() => ({ start() {} })'),
  };
  const rules = [
    { at: '$..$Set', unordered: true },
    { at: '$..$class', ignore: true, reason: 'callers only read fields' },
    { at: '$.stop.$unseen', ignore: true, reason: 'it is tested apart' },
  ];
  expect(placesBy(await diff({ cwd: functions(table, { rules }).dir }))).toEqual(expected(table));
});

test("accepting an error's new class leaves its new message open", async () => {
  const { dir: cwd } = functions(
    { no: ["() => fail(new TypeError('no'))", "() => fail(new RangeError('never'))"] },
    { prelude },
  );
  const { findings } = await diff({ cwd });
  await accept({ cwd, findings: [findings[0].id], reason: 'it is more exact' });
  expect(placesBy(await diff({ cwd })).no).toMatch(/error \$\.message$/);
});

test('secrets in arguments, results and errors stay out of goldens, and are still compared', async () => {
  const holding = (secret) =>
    `() => [new Map([['password', '${secret}1']]), new Headers({ authorization: 'Bearer ${secret}2' }), new URL('http://a/?api_key=${secret}3')]`;
  const table = {
    held: [holding('hunted-w0rd-'), undefined, ''],
    changed: [
      "() => new Map([['password', 'hunted-w0rd-4']])",
      "() => new Map([['password', 'hunted-w0rd-5']])",
      '$.$Map[*].password',
    ],
    thrown: same("(login) => fail(Object.assign(new Error('no'), { login }))", [{ password: 'hunted-w0rd-6' }]),
  };
  const repo = functions(table, { prelude });
  await record({ cwd: repo.dir });
  expect(placesBy(await replay({ cwd: repo.dir }))).toEqual(expected(table));
  expect(repo.everything('golden') + repo.everything('.equiv/evidence')).not.toContain('hunted-w0rd');
});
