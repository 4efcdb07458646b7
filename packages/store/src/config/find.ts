import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '#core';
import { shown } from '../files.js';

const CONFIG = /^equiv\.config\.(?:[cm]?[jt]s|jsonc?)$/i;
/** A run that passed over one of these would go without its rules and its redaction. */
const MEANT_AS_CONFIG = /^equiv\.config(?:\.(?:ya?ml|toml|json5|\w+\.txt))?$/i;

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    // A folder that is not there yet, or one above the project that may not be listed.
    return [];
  }
}

export function configFileIn(folder: string): string | undefined {
  const names = namesIn(folder);
  const found = names.filter((name) => CONFIG.test(name));
  if (found.length > 1)
    throw new UserError(`there are several configs: ${found.join(' and ')}`, {
      detail: 'Remove one, or choose with --config',
    });
  if (found[0]) return join(folder, found[0]);
  const meant = names.find((name) => MEANT_AS_CONFIG.test(name));
  if (!meant) return undefined;
  throw new UserError('equiv reads no config of this kind', {
    place: shown(join(folder, meant)),
    detail: 'Write it as equiv.config.json, equiv.config.js or equiv.config.ts',
  });
}

/** The nearest config at or above a folder, within its package or repository. */
export function findConfig(folder: string): string | undefined {
  const isTop =
    dirname(folder) === folder || ['.git', 'package.json', 'golden'].some((name) => existsSync(join(folder, name)));
  return configFileIn(folder) ?? (isTop ? undefined : findConfig(dirname(folder)));
}
