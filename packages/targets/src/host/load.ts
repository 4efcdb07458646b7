import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Order } from './protocol.js';
import { isPath, jiti, specifierOf } from './resolve.js';

/** Node refuses these while it links modules, before any has run. A bundler's ways of importing cause them. */
const BEYOND_NODE = /^ERR_(?:MODULE_NOT_FOUND|UNKNOWN_FILE_EXTENSION|UNSUPPORTED_DIR_IMPORT|IMPORT_A\w+_MISSING)$/;

async function loadByJiti({ module, root }: Order, isConfig: boolean): Promise<unknown> {
  // Loading all of equiv for a config would take longer than most passes do.
  const same = (value: unknown): unknown => value;
  const virtualModules = isConfig ? { equiv: { defineConfig: same, definePlugin: same } } : {};
  const loader = jiti().createJiti(join(root, 'index.js'), { interopDefault: isConfig, virtualModules });
  const found = loader.esmResolve(specifierOf(module, root), { try: true });
  if (!found) throw new Error(isPath(module, root) ? 'there is no such file' : 'no such package is installed');
  return loader.import(found);
}

/** Imports ESM, CommonJS or TypeScript, as the project's own code would find it. */
export async function load(order: Order): Promise<unknown> {
  const file = specifierOf(order.module, order.root);
  const isConfig = /^default\.[ab]\.(?:function|app)$/.test(order.keys.join('.'));
  if (isConfig || !/\.[cm]?js$/.test(file) || !existsSync(file)) return loadByJiti(order, isConfig);
  try {
    return await import(pathToFileURL(file).href);
  } catch (error) {
    if (error instanceof SyntaxError || BEYOND_NODE.test((error as NodeJS.ErrnoException)?.code ?? ''))
      return loadByJiti(order, false);
    throw error;
  }
}
