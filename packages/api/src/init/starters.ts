import { UserError } from '#core';
import { faultIn } from '#store';
import { databaseAt } from '#targets';

export type SideKind = 'http' | 'database' | 'command' | 'module';

/** What a new project starts with, for one kind of side. */
interface Starter {
  /** A and B, where the user names none. */
  defaults: [a: string, b: string];
  /** The lines of the config that describe A and B. */
  sides(a: string, b: string, root: string): string;
  first: [file: string, text: string];
}

export const quoted = (text: string): string => JSON.stringify(text);

function servicesText(a: string, b: string): string {
  const fault = faultIn({ a: { url: a }, b: { url: b } });
  if (fault)
    throw new UserError(fault.title, { detail: 'For a program add --kind command, and for a library --kind module' });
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

function commandsText(a: string, b: string): string {
  const words = (command: string): string => command.trim().split(/\s+/).map(quoted).join(', ');
  return `  // The program that you have. Each case adds its arguments, and runs in a fresh folder with no shell.
  a: { command: [${words(a)}] },
  // The one that replaces it.
  b: { command: [${words(b)}] },
`;
}

function modulesText(a: string, b: string): string {
  return `  // The code that you have: a package's name, or the path of a module.
  a: { module: ${quoted(a)} },
  // The code that replaces it. Where its functions have other names or arguments, name a module that adapts it.
  b: { module: ${quoted(b)} },
`;
}

const FIRST_REQUEST = `### home
GET {{base}}/

# Each request follows a ### line that names it. {{base}} stands for A or B.
# A later request can use an earlier answer, as in {{home.response.body.$.id}}.
`;
const FIRST_QUERY = `-- Put the statements of your application here, each after a line that names it.

-- name: it answers
SELECT 1 AS one;
`;
const FIRST_COMMAND = `[{ "name": "first", "args": [], "stdin": "", "files": {} }]\n`;
const FIRST_CALL = `[{ "name": "first", "function": "nameOfAnExport", "args": [] }]\n`;

export const STARTERS: Record<SideKind, Starter> = {
  http: {
    defaults: ['http://127.0.0.1:3000', 'http://127.0.0.1:3001'],
    sides: servicesText,
    first: ['requests/first.http', FIRST_REQUEST],
  },
  database: {
    defaults: ['sqlite:old.db', 'sqlite:new.db'],
    sides: databasesText,
    first: ['queries/first.sql', FIRST_QUERY],
  },
  command: { defaults: ['./old', './new'], sides: commandsText, first: ['cases/first.json', FIRST_COMMAND] },
  module: { defaults: ['./old.js', './new.js'], sides: modulesText, first: ['cases/first.json', FIRST_CALL] },
};
