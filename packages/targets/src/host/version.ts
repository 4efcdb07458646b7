import { existsSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { digest } from '#core';
import { jiti, specifierOf } from './resolve.js';

const IMPORT = /\b(?:from|import|require)\s*\(?\s*(['"])([^'"\s]+)\1/g;
const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

/**
 * A digest of a module and of the files that it imports by name, with each installed package counted by its manifest.
 * Nothing is run, so a file that is found only as the code runs is not in it.
 */
export function versionOf(module: string, root: string): string {
  const resolver = jiti().createJiti(join(root, 'index.js'));
  const find = (specifier: string, from: string): string[] => {
    const url = isBuiltin(specifier)
      ? undefined
      : resolver.esmResolve(specifier, { try: true, parentURL: pathToFileURL(from).href });
    const file = url?.startsWith('file:') ? fileURLToPath(url) : url;
    const folder = file && PACKAGE_FOLDER.exec(file)?.[0];
    return [folder ? join(folder, 'package.json') : file].filter((it): it is string => Boolean(it && existsSync(it)));
  };
  const files = new Set(find(specifierOf(module, root), join(root, 'index.js')));
  const digests: string[] = [];
  // A set's loop also takes what is added on the way.
  for (const file of files) {
    const text = readFileSync(file, 'latin1').replaceAll('\r\n', '\n');
    digests.push(digest(text));
    if (!/\.[cm]?[jt]sx?$/.test(file)) continue;
    for (const [, , specifier = ''] of text.matchAll(IMPORT))
      for (const found of find(specifier, file)) files.add(found);
  }
  return digest(digests.join());
}
