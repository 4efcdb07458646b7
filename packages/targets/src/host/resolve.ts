import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { lazy } from '#core';

export const jiti = lazy<typeof import('jiti')>('jiti');

export const isPath = (module: string, root: string): boolean =>
  /^[./]|^[A-Za-z]:[\\/]/.test(module) || (/\.[cm]?[jt]sx?$/.test(module) && existsSync(join(root, module)));

/** A file's full path, or the name of a package. */
export const specifierOf = (module: string, root: string): string =>
  isPath(module, root) ? resolve(root, module) : module;
