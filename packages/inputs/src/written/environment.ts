import { distinct, listed, UserError } from '#core';
import type { ReadFile } from '../reader.js';

/** A variable of an environment file. */
export interface Setting {
  text: string;
  /** It is kept out of git, or marked as a secret. */
  hidden?: 'private' | 'secret';
  /** Why it has no value. */
  fault?: string;
}

export type Settings = Map<string, Setting>;

/** What the environment files of an input hold. */
export interface Environments {
  shared: Settings;
  /** Reading one may fail, which matters only if it is the chosen one. */
  named: { names: string[]; settings: Settings | UserError }[];
}

/** With several environments and none chosen, what each of them says where they disagree. */
export interface Disputed {
  environments: string[];
  texts: (string | undefined)[];
}

export type Environment = (variable: string) => Setting | Disputed | undefined;

/** The environments with a name, in any letter case if none has it exactly. */
function called(name: string, named: Environments['named']): Environments['named'] {
  const exact = named.filter(({ names }) => names.includes(name));
  return exact.length > 0
    ? exact
    : named.filter(({ names }) => names.some((it) => it.toLowerCase() === name.toLowerCase()));
}

/** Looks variables up in the chosen environment, or the only one. Failing that, all of them have to agree. */
export function chooseEnvironment(
  { shared, named }: Pick<Environments, 'named'> & { shared: Pick<Settings, 'get'> },
  chosen: string | undefined,
  place: string,
): Environment {
  const titles = named.map(({ names }) => names[0] as string);
  const candidates = chosen === undefined ? named : called(chosen, named);
  if (candidates.length === 0 && named.length > 0)
    throw new UserError(`there is no environment "${chosen}"`, {
      place,
      detail: `Its environments are ${listed(titles, 10)}`,
    });
  const [only] = candidates;
  if (candidates.length === 1 && only?.settings instanceof UserError) throw only.settings;
  return (variable) => {
    const found = candidates.map(
      ({ settings }) => (settings instanceof UserError ? undefined : settings.get(variable)) ?? shared.get(variable),
    );
    const texts = found.map((setting) => setting?.text);
    if (distinct(texts).length > 1) return { environments: candidates.map(({ names }) => names[0] as string), texts };
    return found.find((setting) => setting?.hidden) ?? found[0] ?? shared.get(variable);
  };
}

/** What an environment file gives as an input, which it becomes when a shell expands a glob. */
export function environmentAsInput(file: string): ReadFile {
  const reason = 'it is an environment, and holds no request. To choose an environment, use --env';
  return { cases: [], skipped: [{ file, line: 1, reason }], generated: {}, secrets: {} };
}
