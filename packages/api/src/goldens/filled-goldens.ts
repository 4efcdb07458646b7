import {
  credentialsIn,
  distinct,
  type Golden,
  groupBy,
  isBare,
  placesLacking,
  plural,
  redactGoldens,
  type Secrets,
  secretNamesIn,
  secretVariable,
  splitSource,
} from '#core';
import { withKnownIdentities } from '#player';
import { inputAt, isLarge, statsOf } from '../cases/input-cache.js';
import { secretsInInput } from '../cases/input-secrets.js';
import type { Project } from '../project/project.js';

export type SecretSource = 'environment' | 'input' | 'store';

/** A golden with the values of its placeholders, under the present config's `redact` and `identities`. */
export interface FilledGolden {
  golden: Golden;
  secrets: Secrets;
  /** Where each value came from. */
  from: Record<string, SecretSource>;
}

export interface FillOptions {
  variables?: Record<string, string>;
  /** For a run that sends the inputs as they are written, whatever the environment says. Default: false. */
  inputFirst?: boolean;
}

const FILLED = new WeakMap<Project, Promise<FilledGolden[]>>();

export const secretNamesOf = ({ cases }: Golden): string[] =>
  distinct(cases.flatMap(({ request }) => secretNamesIn(request)));

function inEnvironment(input: string, names: readonly string[]): Secrets {
  const stem = input.replace(/^.*\/|\.[^.]*$/g, '');
  const values = names.map((name) => [
    name,
    process.env[secretVariable(`${stem}-${name}`)] || process.env[secretVariable(name)],
  ]);
  return Object.fromEntries(values.filter(([, value]) => value));
}

async function sourcesOf(
  project: Project,
  input: string,
  goldens: readonly Golden[],
  { variables, inputFirst }: FillOptions,
) {
  const all = goldens.map((golden) => {
    const names = secretNamesOf(golden);
    return {
      golden,
      names,
      environment: inEnvironment(input, names),
      store: names.length > 0 ? project.secrets.of(golden.source) : {},
    };
  });
  const open = all.flatMap(({ names, environment, store }) =>
    names.filter((name) => inputFirst || !Object.hasOwn(environment, name)).map((name) => Object.hasOwn(store, name)),
  );
  // A small file may take its secrets from others, so its own age does not tell whether they have changed.
  const needed =
    open.length > 0 &&
    (open.includes(false) ||
      !isLarge(project, input) ||
      (statsOf(project, input)?.mtimeMs ?? 0) > project.secrets.written);
  const file = needed ? await inputAt(project, input, variables) : undefined;
  return all.map((it) => ({
    ...it,
    input: file && it.names.length > 0 ? secretsInInput(it.golden, file, it.store) : {},
  }));
}

async function fill(project: Project, options: FillOptions): Promise<FilledGolden[]> {
  const { vault } = project;
  const goldens = project.goldens.all.map(({ golden }) => golden);
  const found = new Map<Golden, Awaited<ReturnType<typeof sourcesOf>>[number]>();
  for (const [input, own] of groupBy(goldens, ({ source }) => splitSource(source).input))
    for (const sources of await sourcesOf(project, input, own, options)) found.set(sources.golden, sources);
  const items = goldens.map((golden) => ({
    golden,
    secrets: {} as Record<string, string>,
    from: {} as FilledGolden['from'],
  }));
  const order: SecretSource[] = options.inputFirst
    ? ['input', 'environment', 'store']
    : ['environment', 'input', 'store'];
  const origins = new Map<string, SecretSource>();
  for (const source of order)
    for (const { golden, secrets, from } of items)
      for (const name of found.get(golden)?.names ?? []) {
        const values = found.get(golden)?.[source] ?? {};
        // Probes are made from other goldens, and follow their inputs.
        const follows = source === 'store' && origins.get(name) === 'input' && golden.cases.some(({ probe }) => probe);
        if (Object.hasOwn(secrets, name) || !Object.hasOwn(values, name) || follows) continue;
        [secrets[name], from[name]] = [values[name] as string, source];
        if (!origins.has(name)) origins.set(name, source);
        vault.know(name, values[name]);
      }
  for (const { golden, secrets, from } of items) {
    // A name stands for one credential in all goldens.
    for (const name of found.get(golden)?.names.filter((it) => !Object.hasOwn(secrets, it)) ?? []) {
      const value = vault.values.get(name);
      if (value === undefined) vault.know(name, value);
      else [secrets[name], from[name]] = [value, origins.get(name) as SecretSource];
    }
  }
  for (const item of items) {
    if (project.config.identities) item.golden = withKnownIdentities(item.golden, item.secrets, vault);
    for (const { identity, request } of item.golden.cases) {
      const secret = identity && !isBare(identity) ? credentialsIn(request)[0]?.secret : undefined;
      if (identity && secret) vault.identities.know(secret, identity);
    }
  }
  return redactGoldens(items, vault);
}

/**
 * Every golden, ready to be played. A placeholder is filled from the environment, then its input, then
 * `.equiv/secrets.json`. The project's vault learns them all, and the first call's options hold for the rest.
 */
export function filledGoldens(project: Project, options: FillOptions = {}): Promise<FilledGolden[]> {
  const filled = FILLED.get(project) ?? fill(project, options);
  FILLED.set(project, filled);
  return filled;
}

/** Says so if some goldens hold what the config redacts. */
export function unredacted({ goldens, vault }: Project): string[] {
  const { length } = goldens.all.filter(({ golden }) => placesLacking(golden, vault.places).length > 0);
  return length > 0
    ? [`The config's "redact" has not been applied to ${plural(length, 'golden')}. Run: equiv redact`]
    : [];
}
