import type { ErrorObject, ValidateFunction } from 'ajv';
import { type Config, entryOf, lazy, type TargetConfig, withAnyPort } from '#core';
import { gateFault } from './gate-faults.js';
import { isCode, plainlyFits } from './plainly-fits.js';
import { CONFIG_SCHEMA, PLUGIN_SCHEMA, type Schema } from './schema.js';

const ajv = lazy<typeof import('ajv')>('ajv');
const levenshtein = lazy<typeof import('fastest-levenshtein')>('fastest-levenshtein');

export interface Fault {
  path: (string | number)[];
  title: string;
  detail?: string;
}

const written = (path: Fault['path']): string =>
  path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`))
    .join('')
    .slice(1) || 'the config';

function faultOf({ keyword, instancePath, params, message, parentSchema, schema }: ErrorObject): Fault {
  const path = instancePath
    .split('/')
    .slice(1)
    .map((key) => (/^\d+$/.test(key) ? Number(key) : key));
  const { properties = {}, description } = parentSchema as Schema;
  if (keyword === 'additionalProperties') {
    const unknown: string = params.additionalProperty;
    const known = Object.keys(properties).filter((name) => name !== '$schema');
    const nearest =
      known[
        known
          .map((name) => name.toLowerCase())
          .indexOf(
            levenshtein().closest(
              unknown.toLowerCase(),
              known.map((name) => name.toLowerCase()),
            ),
          )
      ];
    return {
      path: [...path, unknown],
      title: `${written([...path, unknown])} is not a setting`,
      detail: `Did you mean "${nearest}"? The settings here are ${known.join(', ')}`,
    };
  }
  if (keyword === 'required') return { path, title: `${written(path)} needs "${params.missingProperty}"` };
  if (keyword === 'enum')
    return {
      path,
      title: `${written(path)} must be ${params.allowedValues.map((value: string) => `"${value}"`).join(' or ')}`,
    };
  if (keyword === 'code') return { path, title: `${written(path)} must be a ${(schema as string[]).join(' or a ')}` };
  return { path, title: `${written(path)} ${description ? `must be ${description}` : message}` };
}

function targetFault(config: Config): Fault | undefined {
  for (const side of ['a', 'b'] as const) {
    const { url, start } = (config[side] ?? {}) as Partial<TargetConfig>;
    const path = [side, 'url'];
    if (url && !URL.canParse(withAnyPort(url))) return { path, title: `${side}.url is not a valid URL` };
    if (url?.includes('{port}') && !start)
      return { path, title: `${side}.url has {port}, which only a target with "start" can fill` };
    if (start?.includes('{port}') && !url?.includes('{port}') && !new URL(url ?? '').port)
      return { path, title: `${side}.start has {port}, so ${side}.url needs it too` };
  }
  return undefined;
}

/** A signature's file is named after its check, and some file systems take no notice of letter case. */
function checkFault({ checks = [] }: Config): Fault | undefined {
  const ids = checks.map(({ id }) => id.toLowerCase());
  const twin = ids.findIndex((id, index) => ids.indexOf(id) < index);
  return twin < 0 ? undefined : { path: ['checks', twin, 'id'], title: `two checks have the id "${ids[twin]}"` };
}

const VALIDATORS = new Map<string, ValidateFunction>();

/** The same schema for one value, with nothing to say of the settings that it lacks. Compiling those is most of the cost. */
function trimmed(schema: Schema, value: unknown): Schema {
  if (typeof value !== 'object' || value === null) return schema;
  const given = value as Record<string, unknown>;
  const own = Object.entries(schema.properties ?? {}).map(([name, child]) => [
    name,
    given[name] === undefined ? {} : trimmed(child, given[name]),
  ]);
  const branches = ['then', 'else'].flatMap((key) =>
    schema[key] ? [[key, trimmed(schema[key] as Schema, value)]] : [],
  );
  return {
    ...schema,
    ...Object.fromEntries(branches),
    ...(schema.properties && { properties: Object.fromEntries(own) }),
  };
}

function compile(schema: Schema): ValidateFunction {
  const validator = new (ajv().Ajv)({
    verbose: true,
    allErrors: true,
    meta: false,
    validateSchema: false,
    strict: false,
    code: { optimize: false },
  });
  return validator.addKeyword({ keyword: 'code', validate: isCode }).compile(schema);
}

/** A misspelt key comes first, since it often explains the rest. */
function faultBy(schema: Schema, value: unknown): Fault | undefined {
  if (plainlyFits(schema, value)) return undefined;
  const needed = trimmed(schema, value);
  const validate = entryOf(VALIDATORS, JSON.stringify(needed), () => compile(needed));
  if (validate(value)) return undefined;
  const errors = validate.errors ?? [];
  return faultOf(errors.find(({ keyword }) => keyword === 'additionalProperties') ?? (errors[0] as ErrorObject));
}

/** The first thing that is wrong with a config. */
export const faultIn = (config: unknown): Fault | undefined =>
  faultBy(CONFIG_SCHEMA, config) ??
  targetFault(config as Config) ??
  checkFault(config as Config) ??
  gateFault(config as Config);

export function faultInPlugin(plugin: unknown): Fault | undefined {
  const fault = faultBy(PLUGIN_SCHEMA, plugin);
  return fault && { ...fault, title: fault.title.replace(/^the config/, 'it') };
}
