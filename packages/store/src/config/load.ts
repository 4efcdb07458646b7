import { basename, dirname, extname, resolve } from 'node:path';
import { type AppConfig, type Config, type FunctionConfig, messageOf, UserError } from '#core';
import { parseJsonFile, readText, shown } from '../files.js';
import { entryFault } from './entry-faults.js';
import { lineInCode, lineInJson, repeatedKey } from './fault.js';
import { findConfig } from './find.js';
import { type Library, loaderFor } from './loader.js';
import { faultIn } from './validate.js';

export interface LoadedConfig {
  config: Config;
  /** The folder that the config's paths start from. */
  root: string;
  file?: string;
}

function parseConfig(text: string, file: string): unknown {
  const config = parseJsonFile(text, file);
  const repeated = repeatedKey(text, config);
  if (!repeated) return config;
  throw new UserError(`${repeated.key} is set twice`, {
    place: `${shown(file)}:${repeated.line}`,
    detail: 'Join the two',
  });
}

async function importConfig(file: string, library: Library): Promise<unknown> {
  if (/[A-Z]/.test(extname(file)))
    throw new UserError('Node goes by the extension, which has to be in lower case', { place: shown(file) });
  const jiti = await loaderFor(file, library);
  try {
    return await jiti.import(file, { default: true });
  } catch (error) {
    const line = `${messageOf(error)} ${(error as Error).stack}`.split(`${file}:`)[1]?.match(/^\d+/)?.[0];
    const [title] = messageOf(error).split('\n');
    throw new UserError(`the config cannot be loaded: ${title?.trim()}`, {
      place: shown(file) + (line ? `:${line}` : ''),
    });
  }
}

/** A function or an app in a config is taken as an export of that file, so that it gets a process and fresh state too. */
function withOwnModules(config: Config, file: string): Config {
  const sides = (['a', 'b'] as const).flatMap((side): [string, Config['a']][] => {
    const { function: given, ...rest } = (config[side] ?? {}) as Partial<FunctionConfig & AppConfig>;
    const module = `./${basename(file)}`;
    if (given) return [[side, { ...rest, module, export: `default.${side}.function` }]];
    return rest.app && typeof rest.app !== 'string'
      ? [[side, { ...rest, app: module, export: `default.${side}.app` }]]
      : [];
  });
  return { ...config, ...Object.fromEntries(sides) };
}

/** Settings that code gives are held to the same schema as a file's. */
export function checkedConfig(config: Config): Config {
  const fault = Object.values(config).some((value) => value !== undefined) ? faultIn(config) : undefined;
  if (fault) throw new UserError(fault.title, { detail: fault.detail });
  return config;
}

export async function loadConfig(
  cwd: string,
  given: string | Config | undefined,
  library: Library,
): Promise<LoadedConfig> {
  if (typeof given === 'object') return { config: checkedConfig(given), root: cwd };
  const file = given === undefined ? findConfig(cwd) : resolve(cwd, given);
  if (!file) return { config: {}, root: cwd };
  const text = readText(file);
  const isJson = /\.jsonc?$/i.test(file);
  const config = isJson ? parseConfig(text, file) : await importConfig(file, library);
  // A module with no export loads as an empty config.
  if (!isJson && !text.includes('export'))
    throw new UserError('the config exports nothing', {
      place: shown(file),
      detail: 'Write it as: export default { … }',
    });
  const fault = faultIn(config) ?? entryFault(config as Config);
  if (!fault) return { config: withOwnModules(config as Config, file), root: dirname(file), file };
  const line = isJson ? lineInJson(text, fault) : lineInCode(text, fault, config);
  throw new UserError(fault.title, { place: shown(file) + (line ? `:${line}` : ''), detail: fault.detail });
}
