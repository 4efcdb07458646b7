import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type CheckConfig, type PriorityCase, SILENT_QUESTIONS, UserError } from '#core';
import { findInputs, placeOf, SQL_FILES } from '#inputs';
import { type SilentBehaviour, settingsFor } from '#report';
import { configFileIn, shown, writeText } from '#store';
import { isDatabaseAddress } from '#targets';
import { quoted, type SideKind, STARTERS } from './starters.js';

export interface InitOptions {
  /** Default: the process's own. */
  cwd?: string;
  /** What A and B are. Default: `database` if `a` is the address of one, else `http`. */
  kind?: SideKind;
  /** A's URL, the address of its database, its command or its module. Default: an example, to be edited. */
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
  kind: SideKind;
  /** The variables that the config reads, for addresses whose passwords it leaves out. */
  variables: string[];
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

const QUESTION = `  // ${SILENT_QUESTIONS.behaviour}
  // ${SILENT_QUESTIONS.symptom}
  // If that would be critical, add a manual check, which holds the gate until \`equiv sign\`:
  //   checks: [{ id: 'invoice-mail', behaviour: 'An order mails its invoice', protocol: 'Order, then read the inbox' }],
  // If it would be minor, name the case that shows it, which then runs first and needs acceptances of its own:
  //   priority: ['order total'],
`;

function listText(name: string, entries: readonly object[]): string {
  const fields = (entry: object): string[] =>
    Object.entries(entry).map(([key, text]) => `      ${key}: ${quoted(text)},\n`);
  const items = entries.map((entry) => `    {\n${fields(entry).join('')}    },\n`);
  return items.length > 0 ? `  ${name}: [\n${items.join('')}  ],\n` : '';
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
export async function init({ cwd = '.', silent = [], ...given }: InitOptions = {}): Promise<InitResult> {
  const root = resolve(cwd);
  const existing = configFileIn(root);
  if (existing) throw new UserError('there is a config already', { place: shown(existing) });
  const kind = given.kind ?? (isDatabaseAddress(given.a ?? '') ? 'database' : 'http');
  const { defaults, first, sides: sidesText } = STARTERS[kind];
  const sides = sidesText(given.a ?? defaults[0], given.b ?? defaults[1], root);
  const found = kind === 'http' ? await findInputs('.', root, { ignore: [...NOT_OURS, SQL_FILES] }) : [];
  const inputs = found.map((path) => placeOf(path, root));
  const answers = settingsFor(typeof silent === 'function' ? await silent() : silent);
  const files = [
    ['equiv.config.ts', configText(sides, inputs.length > 0 ? inputs : [dirname(first[0])], answers)],
    ...(inputs.length > 0 ? [] : [first]),
  ] as [string, string][];
  const missing = files.filter(([name]) => !existsSync(join(root, name)));
  for (const [name, text] of missing) writeText(join(root, name), text);
  const variables = sides.match(/(?<=process\.env\.)\w+/g) ?? [];
  return { written: missing.map(([name]) => name), inputs, kind, variables, ...answers };
}
