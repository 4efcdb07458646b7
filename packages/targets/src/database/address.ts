import { relative, resolve } from 'node:path';
import { freeSecretName, percentDecode, UserError } from '#core';
import type { Database } from './database.js';
import { exportsAt } from './exports/exports.js';

const FORMS =
  'Write sqlite:FILE, postgres://USER:PASSWORD@HOST/NAME, mysql://USER:PASSWORD@HOST/NAME or exports:FOLDER.';
/** The options that tell which store is meant. Any other may hold a secret. */
const NAMING = ['host', 'port', 'socketPath', 'schema'];

/** It never repeats the address, which may hold a password anywhere. */
const badAddress = (why: string, detail = FORMS): UserError => new UserError(`a database address ${why}`, { detail });

function sqliteAt(rest: string, root: string): Database {
  const [path = '', options] = rest.split(/\?(?=\w+=)/);
  const keys = /^foreign_keys=(?:(on|true|1)|off|false|0)$/i.exec(options ?? 'foreign_keys=off');
  if (!keys) throw badAddress('has an unknown option', 'SQLite takes ?foreign_keys=on or ?foreign_keys=off.');
  if (!path || path === ':memory:') throw badAddress('names no SQLite file');
  const file = { path: resolve(root, path), foreignKeys: keys[1] !== undefined };
  return {
    engine: 'sqlite',
    identity: `sqlite:${path}${file.foreignKeys ? '?foreign_keys=on' : ''}`,
    secrets: {},
    snapshot: async () => (await import('./sqlite/snapshot.js')).sqliteSnapshot(file),
    session: async () => (await import('./sqlite/session.js')).sqliteSession(file),
    follow: async () => (await import('./sqlite/follow.js')).followSqlite(file),
  };
}

function folderAt(rest: string, root: string): Database {
  const [path = '', options] = rest.split(/\?(?=\w+=)/);
  // A shell drops the backslash of a word that is not in quotes.
  const nulls = /^null=(\\?N|NULL|empty)$/.exec(options ?? '')?.[1]?.replace(/^N$/, '\\N');
  if (options && !nulls)
    throw badAddress('has an unknown option', 'Exports take ?null=\\N, ?null=NULL or ?null=empty.');
  return exportsAt(resolve(root, path), nulls);
}

function urlOf(address: string): URL {
  // A URL cannot have a user and no host, as the address of a socket may.
  const text = address.replace(/^(\w+:\/\/[^/]*@)\//, '$1localhost/');
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // Such a sign in a password ends the host early, and the password would pass for a port or a name.
  if (!url || text.includes('#') || url.pathname.includes('@') || (!url.pathname && url.search.includes('@')))
    throw badAddress('is not a URL', `${FORMS} In a password, write / as %2F, ? as %3F and # as %23.`);
  url.password = encodeURIComponent(percentDecode(url.password));
  return url;
}

function serverAt(engine: 'postgres' | 'mysql', address: string, root: string): Database {
  const url = urlOf(address);
  const options = [...url.searchParams];
  const secrets: Record<string, string> = {};
  const passwords = options.filter(([name]) => /pass|pwd/i.test(name)).map(([, value]) => value);
  for (const password of new Set([percentDecode(url.password), url.password, ...passwords]))
    if (password) secrets[freeSecretName('database-password', secrets)] = password;
  const naming = `${new URLSearchParams(options.filter(([name]) => NAMING.includes(name)))}`;
  const identity = `${engine}://${url.username && `${url.username}@`}${url.host}${url.pathname}${naming && `?${naming}`}`;
  const load = () => (engine === 'postgres' ? import('./postgres/postgres.js') : import('./mysql/mysql.js'));
  return {
    engine,
    identity,
    secrets,
    snapshot: async () => (await load()).snapshot({ url, identity, root }),
    session: async () => (await load()).session({ url, identity, root }),
    ...(engine === 'postgres' && {
      follow: async () => (await import('./postgres/follow.js')).followPostgres({ url, identity, root }),
    }),
  };
}

export const isDatabaseAddress = (text: string): boolean =>
  /^(?:sqlite|postgres(?:ql)?|mysql|mariadb|exports):/i.test(text);

/** The same address for use in `root`, where its path starts from `cwd`. */
export function addressFrom(cwd: string, root: string, address: string): string {
  const [, scheme, path] = /^(sqlite:|exports:)([^/].*)$/is.exec(address) ?? [];
  return path === undefined || cwd === root ? address : scheme + relative(root, resolve(cwd, path));
}

/** The store at an address. Paths start from `root`. */
export function databaseAt(address: string, root: string): Database {
  const [, scheme = '', rest = ''] = /^(\w+):(.*)$/s.exec(address.trim()) ?? [];
  const kind = scheme.toLowerCase();
  if (kind === 'sqlite') return sqliteAt(rest.replace(/^\/\//, ''), root);
  if (kind === 'exports' && rest) return folderAt(rest, root);
  if (rest.startsWith('//') && /^postgres(?:ql)?$/.test(kind)) return serverAt('postgres', address.trim(), root);
  if (rest.startsWith('//') && /^(?:mysql|mariadb)$/.test(kind)) return serverAt('mysql', address.trim(), root);
  throw badAddress('is of no known kind');
}
