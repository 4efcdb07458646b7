import { existsSync, readFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { UserError } from '#core';
import { type LoadedConfig, loadConfig, localFolder, makeLocalFolder, writeText } from '#store';
import { library } from '../library.js';

/** Where a suite's files are. Finding that out reads no golden. */
export interface Layout {
  root: string;
  /** The folder of the goldens, the ledger and the contract. */
  goldens: string;
  /** The config, and the files, folders and globs that it names. */
  named: string[];
  /** Whether B runs on this machine, so that the code here may be its own. */
  local: boolean;
}

const LOOPBACK = /^https?:\/\/(?:localhost|127\.|\[::1\])/i;
/** Data files are left out: a B that writes its own would set off one run after another. */
const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|rb|php|go|rs|java|kt|scala|clj|cs|fs|swift|c|cc|cpp|h|hpp|exs?|erl|hs|lua|pl|sh|sql|graphql|proto|erb|ejs|hbs|pug|twig|jinja2?)$/;
const CONFIG = /(?:^|[\\/])equiv\.config\.\w+$/i;

/** A config that cannot be loaded counts as empty here. Opening the suite reports it. */
export async function layoutOf(cwd: string, given: string | undefined): Promise<Layout> {
  const { root, config, file } = await loadConfig(cwd, given, library).catch((error): LoadedConfig => {
    if (error instanceof UserError) return { root: cwd, config: {}, file: given && resolve(cwd, given) };
    throw error;
  });
  const { b, golden = 'golden', inputs = [], openapi = [] } = config;
  const specs = [openapi].flat().map((spec) => (typeof spec === 'string' ? spec : spec.file));
  return {
    root,
    goldens: resolve(root, golden),
    named: [...(file ? [file] : []), ...inputs, ...specs].map((path) => resolve(root, path)),
    local: b !== undefined && (!('url' in b) || b.start !== undefined || LOOPBACK.test(b.url)),
  };
}

const isWithin = (path: string, folder: string): boolean => (path + sep).startsWith(folder + sep);

/** Whether a path is what a config's entry names, is below it, or has the folder and the ending of its glob. */
function isNamedBy(path: string, entry: string): boolean {
  const [, folder, ending = ''] = /^([^*?{]*)[\\/][^\\/]*[*?{].*?([^*?{}\\/]*)$/.exec(entry) ?? [];
  return isWithin(path, folder ?? entry) && path.endsWith(ending);
}

/** Whether a change to a file could change a verdict: as part of the suite itself, or as code that may be B's. */
export function bearsOnSuite({ root, goldens, named, local }: Layout, path: string): 'suite' | 'code' | undefined {
  if (path.includes(`${sep}.equiv${sep}`)) return undefined;
  if (isWithin(path, goldens)) return path.endsWith('.json') ? 'suite' : undefined;
  if (CONFIG.test(path) || named.some((entry) => isNamedBy(path, entry))) return 'suite';
  return local && isWithin(path, root) && CODE.test(path) ? 'code' : undefined;
}

/** Puts a file in `.equiv/`, unless it is there already, and gives its path. */
export function writeLocalFile(root: string, name: string, text: string): string {
  const path = join(localFolder(root), name);
  makeLocalFolder(root);
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeText(path, text);
  return path;
}
