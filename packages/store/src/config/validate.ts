import { fileURLToPath } from 'node:url';
import type { ErrorObject, ValidateFunction } from 'ajv';
import { type Config, lazy, type TargetConfig, withAnyPort } from '#core';
import { type Fault, written } from './fault.js';
import { gateFault } from './gate-faults.js';
import type { Schema } from './schema/parts.js';

/** ajv compiles these at build time, in compile-schemas.js, since doing so here would add a third to a short command. */
const validators = lazy<Record<'validateConfig' | 'validatePlugin', ValidateFunction>>(
  fileURLToPath(new URL('validators.cjs', import.meta.url)),
);
const levenshtein = lazy<typeof import('fastest-levenshtein')>('fastest-levenshtein');

function unknownKey(path: Fault['path'], key: string, { properties = {} }: Schema): Fault {
  const known = Object.keys(properties).filter((name) => name !== '$schema');
  const lower = known.map((name) => name.toLowerCase());
  const nearest = known[lower.indexOf(levenshtein().closest(key.toLowerCase(), lower))];
  return {
    path: [...path, key],
    title: `${written([...path, key])} is not a setting`,
    detail: `Did you mean "${nearest}"? The settings here are ${known.join(', ')}`,
  };
}

function wantedBy({ keyword, params, message, parentSchema }: ErrorObject): string | undefined {
  const { expected, code } = parentSchema as Schema;
  if (keyword === 'required') return `needs "${params.missingProperty}"`;
  if (keyword === 'enum') return `must be ${params.allowedValues.map((value: string) => `"${value}"`).join(' or ')}`;
  if (code) return `must be a ${code.join(' or a ')}`;
  return expected ? `must be ${expected}` : message;
}

function faultOf(error: ErrorObject): Fault {
  const { keyword, instancePath, propertyName, params, parentSchema } = error;
  const path = instancePath
    .split('/')
    .slice(1)
    .map((key) => (/^\d+$/.test(key) ? Number(key) : key.replaceAll('~1', '/').replaceAll('~0', '~')));
  if (keyword === 'additionalProperties') return unknownKey(path, params.additionalProperty, parentSchema as Schema);
  if (propertyName !== undefined) path.push(propertyName);
  return { path, title: `${written(path)} ${wantedBy(error)}` };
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

/** A misspelt key comes first, since it often explains the rest. */
function faultBy(validate: ValidateFunction, value: unknown): Fault | undefined {
  if (validate(value)) return undefined;
  const errors = validate.errors ?? [];
  return faultOf(errors.find(({ keyword }) => keyword === 'additionalProperties') ?? (errors[0] as ErrorObject));
}

/** The first thing that is wrong with a config. */
export const faultIn = (config: unknown): Fault | undefined =>
  faultBy(validators().validateConfig, config) ??
  targetFault(config as Config) ??
  checkFault(config as Config) ??
  gateFault(config as Config);

export function faultInPlugin(plugin: unknown): Fault | undefined {
  const fault = faultBy(validators().validatePlugin, plugin);
  return fault && { ...fault, title: fault.title.replace(/^the config/, 'it') };
}
