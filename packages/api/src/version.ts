import { createRequire } from 'node:module';

/** The manifest is equally far from this file and from the bundle. */
export const ownVersion = (): string => createRequire(import.meta.url)('../../../package.json').version;
