import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { type CheckConfig, type PriorityCase, SILENT_QUESTIONS, UserError } from '#core';
import { findInputs, SQL_FILES } from '#inputs';
import { type SilentBehaviour, settingsFor } from '#report';
import { configFileIn, faultIn, shown, writeText } from '#store';
import { databaseAt, isDatabaseAddress } from '#targets';

export interface InitOptions {
  /** Default: the process's own. */
  cwd?: string;
  /** A's URL, or the address of its database. Default: a local port, to be edited. */
  a?: string;
  b?: string;
  /** Behaviour that could diverge unseen, or a way to ask for it. Default: the config holds the question. */
  silent?: SilentBehaviour[] | (() => Promise<SilentBehaviour[]>);
}

export interface InitResult {
  /** The files that were written. */
  written: string[];
  /** The inputs that were already there. */
  inputs: string[];
  /** Whether the sides are databases. */
  databases: boolean;
  checks: CheckConfig[];
  priority: PriorityCase[];
}

/** Folders of other people's code, and of what builds and test runs leave behind. */
const NOT_OURS = [
  '**/{vendor,third_party,bower_components,site-packages,venv,Pods}/**',
  '**/{dist,build,out,target,obj,coverage,tmp,test-results,playwright-report}/**',
  // A project's scripts call curl for other ends than its API.
  '**/*.{sh,bat,cmd}',
];
const FIRST_REQUEST = `### home
GET {{base}}/

# Each request follows a ### line that names it. {{base}} stands for A or B.
# A later request can use an earlier answer, as in {{home.response.body.$.id}}.
`;
const FIRST_QUERY = `-- Put the statements of your application here, each after a line that names it.

-- name: it answers
SELECT 1 AS one;
`;

const QUESTION = `  // ${SILENT_QUESTIONS.behaviour}
  // ${SILENT_QUESTIONS.symptom}
  // If that would be critical, add a manual check, which holds the gate until \`equiv sign\`:
  //   checks: [{ id: 'invoice-mail', behaviour: 'An order mails its invoice', protocol: 'Order, then read the inbox' }],
  // If it would be minor, name the case that shows it, which then runs first and needs acceptances of its own:
  //   priority: ['order total'],
`;

const quoted = (text: string): string => JSON.stringify(text);

function listText(name: string, entries: readonly object[]): string {
  const fields = (entry: object): string[] =>
    Object.entries(entry).map(([key, text]) => `      ${key}: ${quoted(text)},\n`);
  const items = entries.map((entry) => `    {\n${fields(entry).join('')}    },\n`);
  return items.length > 0 ? `  ${name}: [\n${items.join('')}  ],\n` : '';
}

function servicesText(a: string, b: string): string {
  const fault = faultIn({ a: { url: a }, b: { url: b } });
  if (fault) throw new UserError(fault.title);
  return `  // The system that you have. To have equiv run it, use:
  //   a: { url: 'http://127.0.0.1:{port}', start: 'node old.js {port}', ready: { path: '/health' } },
  // Add \`writes: true\` to a side only if its data is disposable.
  a: { url: ${quoted(a)} },
  // The system that replaces it.
  b: { url: ${quoted(b)} },
  // The services that they call. equiv stands in for each, and compares what A and B ask of it:
  //   dependencies: { payments: { url: 'https://sandbox.pay.example', env: 'PAYMENTS_URL' } },
`;
}

/** A config goes into git, so an address with a password is left to the environment. */
function databasesText(a: string, b: string, root: string): string {
  const [ours, theirs] = Object.entries({ A: a, B: b }).map(([side, address]) => {
    const { secrets, identity } = databaseAt(address, root);
    return Object.keys(secrets).length > 0 ? `process.env.DATABASE_${side} ?? ${quoted(identity)}` : quoted(address);
  });
  return `  // The database that you have. Add \`writes: true\` to a side only if its data is disposable.
  a: { database: ${ours} },
  // The one that replaces it.
  b: { database: ${theirs} },
  // What may be transformed, such as: orders: { b: 'purchases', columns: { total: 'amount' } }
  data: { tables: {} },
`;
}

function configText(sides: string, inputs: readonly string[], answers: ReturnType<typeof settingsFor>): string {
  const answered = listText('checks', answers.checks) + listText('priority', answers.priority);
  return `import { defineConfig } from 'equiv';

export default defineConfig({
${sides}  inputs: [${inputs.map(quoted).join(', ')}],
  rules: [],
${answered || QUESTION}});
`;
}

/** Writes a config, and a first input if the folder has none. It replaces nothing. */
export async function init({
  cwd = '.',
  a = 'http://127.0.0.1:3000',
  b = 'http://127.0.0.1:3001',
  silent = [],
}: InitOptions = {}): Promise<InitResult> {
  const root = resolve(cwd);
  const existing = configFileIn(root);
  if (existing) throw new UserError('there is a config already', { place: shown(existing) });
  const databases = isDatabaseAddress(a);
  const sides = databases ? databasesText(a, b, root) : servicesText(a, b);
  const found = databases ? [] : await findInputs('.', root, { ignore: [...NOT_OURS, SQL_FILES] });
  const inputs = found.map((path) => relative(root, path).split(sep).join('/'));
  const first = databases ? ['queries/first.sql', FIRST_QUERY] : ['requests/first.http', FIRST_REQUEST];
  const answers = settingsFor(typeof silent === 'function' ? await silent() : silent);
  const files = [
    ['equiv.config.ts', configText(sides, inputs.length > 0 ? inputs : [dirname(first[0] as string)], answers)],
    ...(inputs.length > 0 ? [] : [first]),
  ] as [string, string][];
  const missing = files.filter(([name]) => !existsSync(join(root, name)));
  for (const [name, text] of missing) writeText(join(root, name), text);
  return { written: missing.map(([name]) => name), inputs, databases, ...answers };
}
