import { existsSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import type { ParseError } from 'jsonc-parser';
import { entryOf, jsonc, lazy, lineAt, UserError } from '#core';
import { InputText, placeOf } from '../input-text.js';
import { entriesIn } from '../loose.js';
import { givenEnvironment } from '../postman/environments.js';
import type { ReadContext } from '../reader.js';
import type { Environments, Setting, Settings } from '../written/environment.js';

/** Node's own `parseEnv` loses the variable below a title or a line of spaces. */
const dotenv = lazy<typeof import('dotenv')>('dotenv');

/** A later file wins over an earlier one. */
const FILES: [name: string, hidden?: Setting['hidden']][] = [
  ['.vscode/settings.json'],
  ['http-client.env.json'],
  ['http-client.env.json.user', 'private'],
  ['http-client.private.env.json', 'private'],
];
/** An environment's own settings, which are no variables. */
const RESERVED = /^(?:Security|SSLConfiguration|\$schema)$/;

export const isEditorEnvironment = ({ path }: InputText): boolean =>
  FILES.some(([name]) => path.endsWith(sep + join(name)));

/** The nearest file of a name, from an input's folder up to the project's. */
function nearest(name: string, { folder, root }: ReadContext): InputText | undefined {
  for (let at = folder; ; at = dirname(at)) {
    const path = join(at, name);
    if (existsSync(path)) return new InputText(path, placeOf(path, root));
    if (!at.startsWith(root + sep)) return undefined;
  }
}

function environmentsIn(input: InputText): unknown {
  const errors: ParseError[] = [];
  const value = jsonc().parse(input.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (input.path.endsWith('settings.json')) return entriesIn(value)['rest-client.environmentVariables'];
  if (!errors[0]) return value;
  throw new UserError('the environment file is not JSON', {
    place: `${input.place}:${lineAt(input.text, errors[0].offset)}`,
  });
}

/** JetBrains reaches into an object by a path, as in `{{client.hosts[0]}}`. */
function addSetting(settings: Settings, name: string, value: unknown, hidden: Setting['hidden']): void {
  const { provider } = entriesIn(value);
  if (provider) settings.set(name, { text: '', fault: `comes from ${provider}, which equiv does not read` });
  else if (typeof value !== 'object' || value === null) settings.set(name, { text: `${value ?? ''}`, hidden });
  else
    for (const [key, inner] of Object.entries(value))
      addSetting(settings, Array.isArray(value) ? `${name}[${key}]` : `${name}.${key}`, inner, hidden);
}

/** The environments that VS Code, JetBrains and Visual Studio would offer for a file. */
export function editorEnvironments(context: ReadContext): Environments {
  const all = new Map<string, Settings>();
  for (const [name, hidden] of FILES) {
    const input = nearest(name, context);
    for (const [environment, variables] of Object.entries(entriesIn(input && environmentsIn(input)))) {
      if (RESERVED.test(environment)) continue;
      const settings = entryOf(all, environment, (): Settings => new Map());
      for (const [variable, value] of Object.entries(entriesIn(variables)))
        if (!RESERVED.test(variable)) addSetting(settings, variable, value, hidden);
    }
  }
  const named = [...all].flatMap(([name, settings]) => (name === '$shared' ? [] : [{ names: [name], settings }]));
  return { shared: all.get('$shared') ?? new Map(), named: givenEnvironment(context) ?? named };
}

/** The variables of the nearest `.env`, with those of `.env.NAME` over them. */
export function dotenvOf(context: ReadContext): Map<string, string> {
  const names = ['.env', ...(/^[\w-]+$/.test(context.env ?? '') ? [`.env.${context.env}`] : [])];
  return new Map(names.flatMap((name) => Object.entries(dotenv().parse(nearest(name, context)?.text ?? ''))));
}
