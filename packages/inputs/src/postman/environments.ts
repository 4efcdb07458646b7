import { readdirSync, statSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { UserError } from '#core';
import { InputText } from '../input-text.js';
import { type Entries, entriesIn } from '../loose.js';
import type { ReadContext } from '../reader.js';
import type { Environments, Settings } from '../written/environment.js';
import { enabledIn, textOf } from './json.js';

const SUFFIX = /(?:[._-]?(?:postman_)?(?:environment|globals))?\.json$/i;

export function isPostmanEnvironment(input: InputText): boolean {
  if (/\.postman_(?:environment|globals)(?:\.json)?$/i.test(input.path)) return true;
  return (
    input.extension === '.json' &&
    /^\{(?:\s*"environment"\s*:\s*\{)?[^[{]*"values"\s*:\s*\[\s*\{[^{}]*"key"\s*:/.test(input.jsonHead)
  );
}

/** Of two variables with one name, the later holds. */
export function settingsOf(variables: unknown): Settings {
  return new Map(
    enabledIn(variables).map(({ key, id, value, type }) => [
      textOf(key ?? id),
      { text: textOf(value), ...(type === 'secret' && { hidden: 'secret' as const }) },
    ]),
  );
}

function documentOf(input: InputText): Entries {
  const document = entriesIn(input.json);
  return entriesIn(document.environment ?? document);
}

/** The environment in the file that `--env` names, if it names a file. */
export function givenEnvironment({ env, root }: ReadContext): Environments['named'] | undefined {
  const path = env === undefined ? undefined : resolve(root, env);
  if (!env || !path || !/\.json$/i.test(env)) return undefined;
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new UserError('there is no such environment file', { place: env });
  const { values } = documentOf(new InputText(path, env));
  if (!Array.isArray(values))
    throw new UserError('the file is not a Postman environment', {
      place: env,
      detail: "For an editor's environment, give --env its name",
    });
  return [{ names: [env], settings: settingsOf(values) }];
}

/** The environments beside a collection, each known by its own name and by its file's. Globals hold in all of them. */
export function postmanEnvironments(context: ReadContext): Environments {
  const found: Environments = { shared: new Map(), named: [] };
  for (const entry of readdirSync(context.folder, { withFileTypes: true }).filter((it) => !it.isDirectory())) {
    const input = new InputText(join(context.folder, entry.name), posix.join(posix.dirname(context.file), entry.name));
    const stem = entry.name.replace(SUFFIX, '') || entry.name;
    let recognised = false;
    try {
      recognised = isPostmanEnvironment(input);
      if (!recognised) continue;
      const { name, values, _postman_variable_scope: scope } = documentOf(input);
      if (scope === 'globals' || /globals(?:\.json)?$/i.test(entry.name))
        found.shared = new Map([...found.shared, ...settingsOf(values)]);
      else found.named.push({ names: [textOf(name) || stem, stem], settings: settingsOf(values) });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (recognised) found.named.push({ names: [stem], settings: error });
    }
  }
  return { ...found, named: givenEnvironment(context) ?? found.named };
}
