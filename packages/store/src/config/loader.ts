import { pathToFileURL } from 'node:url';
import type { Jiti } from 'jiti';
import { lazy } from '#core';

const jiti = lazy<typeof import('jiti')>('jiti');

/** Gives what a config or a plugin gets when it imports `equiv`. */
export type Library = () => Promise<object>;

/** Imports users' modules, TypeScript among them, as the file at `path` would. */
export async function loaderFor(path: string, library: Library): Promise<Jiti> {
  // They work even where equiv is installed globally, and `equiv` does not resolve from their folder.
  return jiti().createJiti(pathToFileURL(path).href, {
    virtualModules: { equiv: await library() },
    moduleCache: false,
  });
}
