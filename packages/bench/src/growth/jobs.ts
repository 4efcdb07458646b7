import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import Sqlite from 'better-sqlite3';
import { entryOf } from '#core';
import { EQUIV, ROOT, runNode, scratch } from '../processes.js';
import { callFile, httpFile, INPUTS, sqlFile } from './inputs.js';
import { altered, type Order, orders, paths } from './seeded.js';

export const SERVICE = fileURLToPath(new URL('service.js', import.meta.url));

/** An empty folder, and the URLs of the two services. */
export interface Scene {
  cwd: string;
  a: string;
  b: string;
}

export interface Job {
  unit: string;
  usual: number;
  /** The exit status that shows the work was done. Default: 0. */
  exit?: number;
  /** Lays out an input of some size, and gives the arguments of the Node process to time. */
  prepare(count: number, scene: Scene): Promise<string[]> | string[];
}

/** Writes files, with JSON for what is not text. */
function write(cwd: string, files: Record<string, unknown>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

function project(cwd: string, config: object, files: Record<string, unknown>, ...command: string[]): string[] {
  write(cwd, { 'equiv.config.json': config, ...files });
  return [EQUIV, ...command];
}

const services = ({ cwd, a, b }: Scene, cases: string, ...command: string[]): string[] =>
  project(cwd, { a: { url: a }, b: { url: b }, inputs: ['cases.http'] }, { 'cases.http': cases }, ...command);

function databases(cwd: string, sides: Record<'a' | 'b', Order[]>, key: string, sql: string, command: string) {
  for (const [side, rows] of Object.entries(sides)) {
    const file = new Sqlite(join(cwd, `${side}.db`));
    file.exec(`CREATE TABLE orders (id INTEGER ${key}, customer TEXT, total REAL, placed TEXT); BEGIN`);
    const insert = file.prepare('INSERT INTO orders VALUES (@id, @customer, @total, @placed)');
    for (const row of rows) insert.run(row);
    file.exec('COMMIT').close();
  }
  const config = { a: { database: 'sqlite:a.db' }, b: { database: 'sqlite:b.db' }, inputs: ['queries.sql'] };
  return project(cwd, config, { 'queries.sql': sql }, command);
}

const allChanged = (a: Order[]) => ({ a, b: a.map((order) => ({ ...order, total: order.total + 1 })) });

const body = (format: string): Job => ({
  unit: 'record',
  usual: 1000,
  exit: 1,
  prepare: (count, scene) => services(scene, `GET {{base}}/orders/1?count=${count}&as=${format}`, 'diff'),
});

/** Projects by their number of goldens. Each is recorded once, since that takes longer than the jobs that read it. */
const recorded = new Map<number, Promise<string>>();

async function record(count: number, url: string): Promise<string> {
  const cwd = scratch();
  const files = Object.fromEntries(paths(count).map((path, index) => [`cases/${index}.http`, `GET {{base}}${path}`]));
  await runNode(project(cwd, { a: { url } }, files, 'record', 'cases'), cwd);
  return cwd;
}

/** A process that works on goldens of one case each. */
const onGoldens = (...args: string[]): Job => ({
  unit: 'golden',
  usual: 300,
  async prepare(count, { cwd, a }) {
    cpSync(await entryOf(recorded, count, () => record(count, a)), cwd, { recursive: true });
    return args;
  },
});

/** The arguments that run some code, in which `it` is an entry of the library. */
function script(entry: string, code: string): string[] {
  const url = pathToFileURL(join(ROOT, `packages/bundle/dist/${entry}.js`));
  return ['--input-type=module', '--eval', `import * as it from '${url}'; ${code}`];
}

/** Ten calls of `compare`, where `given` makes each side from its JSON `text`. */
const comparing = (given: string): Job => ({
  unit: 'record',
  usual: 700,
  prepare(count, { cwd }) {
    write(cwd, { a: orders(count), b: altered(orders(count)) });
    return script(
      'index',
      `const sides = ['a', 'b'].map((name) => fs.readFileSync(name, 'utf8')).map((text) => (${given}));
      for (let call = 0; call < 10; call++) assert((await it.compare(...sides)).findings.length === 1);`,
    );
  },
});

const readers = Object.entries(INPUTS).map(([name, [file, usual, text]]): [string, Job] => [
  `read-${name}`,
  { unit: 'request', usual, prepare: (count, { cwd }) => project(cwd, {}, { [file]: text(count) }, 'list', file) },
]);

export const JOBS: Record<string, Job> = {
  ...Object.fromEntries(readers),
  record: { unit: 'case', usual: 200, prepare: (count, scene) => services(scene, httpFile(count), 'record') },
  diff: { unit: 'case', usual: 200, exit: 1, prepare: (count, scene) => services(scene, httpFile(count), 'diff') },
  json: body('json'),
  html: body('html'),
  xml: body('xml'),
  responses: comparing("{ status: 200, headers: { 'content-type': 'application/json' }, body: Buffer.from(text) }"),
  values: comparing('JSON.parse(text)'),
  command: {
    unit: 'case',
    usual: 20,
    prepare(count, { cwd }) {
      const config = { a: { command: ['echo'] }, b: { command: ['printf', '%s\n'] } };
      return project(cwd, config, { 'cases.json': callFile(count) }, 'diff', 'cases.json');
    },
  },
  function: {
    unit: 'case',
    usual: 200,
    prepare(count, { cwd }) {
      const modules = { 'a.mjs': 'export default (it) => it', 'b.mjs': 'export default (it) => ({ ...it })' };
      const config = { a: { module: './a.mjs' }, b: { module: './b.mjs' } };
      return project(cwd, config, { ...modules, 'cases.json': callFile(count) }, 'diff', 'cases.json');
    },
  },
  queries: {
    unit: 'statement',
    usual: 100,
    prepare: (count, { cwd }) =>
      databases(cwd, { a: orders(count, 0), b: orders(count, 0) }, 'PRIMARY KEY', sqlFile(count), 'diff'),
  },
  'query-rows': {
    unit: 'row',
    usual: 5000,
    exit: 1,
    prepare: (count, { cwd }) => databases(cwd, allChanged(orders(count)), '', 'SELECT * FROM orders', 'diff'),
  },
  effects: {
    unit: 'call',
    usual: 50,
    prepare(count, { cwd, a }) {
      const side = { url: 'http://127.0.0.1:{port}', start: `"${process.execPath}" "${SERVICE}" a {port}` };
      const config = { a: side, b: side, dependencies: { stock: { url: a, env: 'STOCK' } } };
      return project(cwd, config, { 'cases.http': `GET {{base}}/orders/1?calls=${count}` }, 'diff', 'cases.http');
    },
  },
  explore: {
    unit: 'run',
    usual: 100,
    prepare: (count, scene) =>
      services(
        { ...scene, b: scene.a.replace('127.0.0.1', 'localhost') },
        'GET {{base}}/orders/1?status=paid&page=2',
        'explore',
        '--seed=1',
        `--runs=${count}`,
      ),
  },
  audit: onGoldens(EQUIV, 'audit'),
  inventory: onGoldens(EQUIV, 'inventory'),
  plan: onGoldens(EQUIV, 'plan'),
  msw: onGoldens(...script('msw', "await it.handlers({ baseUrl: 'http://shop.example' })")),
  'data-differing': {
    unit: 'row',
    usual: 20_000,
    exit: 1,
    prepare: (count, { cwd }) => databases(cwd, allChanged(orders(count)), 'PRIMARY KEY', '', 'data'),
  },
  'data-unordered': {
    unit: 'row',
    usual: 20_000,
    prepare(count, { cwd }) {
      const a = orders(count);
      return databases(cwd, { a, b: a.toSorted((one, other) => one.total - other.total) }, '', '', 'data');
    },
  },
  'html-report': {
    unit: 'case',
    usual: 100,
    exit: 1,
    async prepare(count, scene) {
      await runNode(services(scene, httpFile(count), 'diff'), scene.cwd, 1);
      return [EQUIV, 'report', '--html', 'report.html'];
    },
  },
};
