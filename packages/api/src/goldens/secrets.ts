import { credentialsIn, distinct, entryOf, isBare, keyIdOf, secretVariable } from '#core';
import { shown } from '#store';
import type { InputOptions } from '../cases/flows.js';
import { Project, type ProjectOptions } from '../project/project.js';
import { filledGoldens, type SecretSource, secretNamesOf } from './filled-goldens.js';

export interface SecretsOptions extends ProjectOptions, Pick<InputOptions, 'variables'> {
  /** Give the values too. Default: false. */
  export?: boolean;
}

export interface NeededSecret {
  /** The environment variable that supplies it. */
  variable: string;
  /** Its placeholder's name. The key of the digests has none. */
  name?: string;
  identity?: string;
  /** Where its value comes from here. */
  from: SecretSource | 'missing';
  goldens: string[];
  value?: string;
}

export interface SecretsResult {
  secrets: NeededSecret[];
}

/** What a replay of the goldens needs, and whether it has that here. */
export async function secrets(options: SecretsOptions = {}): Promise<SecretsResult> {
  const project = await Project.open(options);
  const key = project.secrets.existingKey;
  const needed = new Map<string, NeededSecret>();
  for (const { golden, secrets: values, from } of await filledGoldens(project, options)) {
    const stored = project.goldens.of(golden.source);
    const path = shown(stored?.path ?? '');
    const { keyId } = stored?.golden ?? {};
    if (keyId) {
      const own = entryOf(needed, '', (): NeededSecret => ({ variable: 'EQUIV_KEY', from: 'missing', goldens: [] }));
      if (key && keyIdOf(key) === keyId)
        Object.assign(own, { from: process.env.EQUIV_KEY ? 'environment' : 'store', value: key });
      own.goldens.push(path);
    }
    for (const name of secretNamesOf(stored?.golden ?? golden)) {
      const make = (): NeededSecret => ({
        variable: secretVariable(name),
        name,
        from: from[name] ?? 'missing',
        goldens: [],
        value: values[name],
      });
      entryOf(needed, name, make).goldens.push(path);
    }
    for (const { identity, request } of golden.cases) {
      const own = identity && !isBare(identity) ? needed.get(credentialsIn(request)[0]?.secret ?? ' ') : undefined;
      if (own) own.identity = identity;
    }
  }
  const all = [...needed.values()].sort((one, other) =>
    one.variable.localeCompare(other.variable, 'en', { numeric: true }),
  );
  return {
    secrets: all.map(({ value, goldens, ...it }) => ({
      ...it,
      goldens: distinct(goldens),
      ...(options.export && { value }),
    })),
  };
}
