import {
  type AppConfig,
  type BuildConfig,
  type CommandConfig,
  type DatabaseConfig,
  type FunctionConfig,
  type ModuleConfig,
  type PluginTargetConfig,
  RATE_PATTERN,
  type TargetConfig,
} from '#core';
import {
  code,
  duration,
  flag,
  list,
  object,
  path,
  type Schema,
  type Setting,
  shaped,
  text,
  texts,
  url,
  when,
} from './parts.js';

const env: Setting = [texts, 'Variables that are added to the environment of its processes'];
const writes: Setting = [flag, 'It is disposable, so equiv may send it writes', '`false`'];
const headers: Setting = [
  texts,
  "Set on each request that equiv makes, in place of the input's: its own credentials, for example",
];
const rateLimit: Setting = [
  shaped(RATE_PATTERN, 'a rate such as "10/s", "600/m" or "100/15m"'),
  'The most that equiv itself sends it, such as `10/s`, `600/m` or `100/15m`',
  'no limit',
];
const timeout: Setting = [duration, 'How long a whole answer may take', '`30s`'];
const database: Setting = [text, 'The address of the database that it keeps its data in, whose changes are compared'];
const reset: Setting = [
  text,
  'A shell command that restores its data before each pass. `shadow` and `report` never run it',
];
const command: Setting = [text, 'A shell command that prints the build'];

const HOW_TO_TELL = 'How to learn which build it runs';
const build: Setting = [
  object<BuildConfig>({
    header: [text, 'The header that names the build in every answer'],
    path: [path, 'Where it is asked for the build', '`/`'],
    at: [
      shaped('^\\$', 'a JSONPath such as $.commit'),
      'The JSONPath of the build in the answer at `path`',
      'the whole body',
    ],
    command,
  }),
  HOW_TO_TELL,
];
const called = { timeout, build: [object<CommandConfig['build']>({ command }, 'command'), HOW_TO_TELL] as Setting };

const service = object<TargetConfig>(
  {
    url: [url, 'The origin of an HTTP service, with a base path if it has one'],
    start: [
      text,
      'A shell command that runs it in the foreground. `{port}` in this, `url`, `ready`, `reset` and `env` is a free port, which is also in `PORT`',
    ],
    ready: [
      object<TargetConfig['ready']>({
        path: [path, 'A path that must answer below 400'],
        command: [text, 'A shell command that must exit 0'],
        timeout: [duration, 'How long it may take to become ready', '`60s`'],
      }),
      'What is tried after `start`, once the port accepts',
      'the port alone',
    ],
    reset,
    env,
    writes,
    headers,
    rateLimit,
    timeout,
    build,
    tls: [
      object<TargetConfig['tls']>({
        ca: [text, "The authorities to trust, in place of the system's"],
        cert: [text, 'A client certificate'],
        key: [text, 'The key of that certificate'],
      }),
      'The paths of PEM files for an `https://` URL',
    ],
    http2: [flag, 'Speak HTTP/2 to it', '`false`'],
    host: [
      { enum: ['client', 'target'] },
      'Whose `Host` a listener sends it',
      '`client` for an IP address or a name with no dot, else `target`',
    ],
    database,
  },
  'url',
);

/** Each kind of target, by the key that tells it, of which the last one holds. Any other is an HTTP service. */
export const KINDS: Record<string, Schema> = {
  database: object<DatabaseConfig>(
    {
      database: [text, 'A database: `sqlite:FILE`, a `postgres://` or `mysql://` URL, or `exports:FOLDER`'],
      reset,
      env,
      writes,
      ...called,
    },
    'database',
  ),
  url: service,
  app: object<AppConfig>(
    {
      app: [
        code('string', 'function', 'object'),
        'An HTTP app that equiv serves, or the path of a module that exports one',
      ],
      export: [text, "Which of the module's exports it is", '`default`'],
      env,
      writes,
      headers,
      rateLimit,
      timeout,
      build,
      database,
    },
    'app',
  ),
  module: object<ModuleConfig>(
    {
      module: [text, 'The path or the package of a module whose functions are called'],
      export: [text, 'A function, or an object of methods. Dots lead further in', 'the module itself'],
      env,
      database,
      ...called,
    },
    'module',
  ),
  function: object<FunctionConfig>(
    { function: [code('function', 'object'), 'A function to call, or an object of methods'], env, database, ...called },
    'function',
  ),
  command: object<CommandConfig>(
    {
      command: [
        { ...list(text), minItems: 1, expected: 'a list of the program and its arguments, such as ["node", "cli.js"]' },
        "A program and its first arguments. `{root}` stands for the project's folder",
      ],
      env,
      ...called,
    },
    'command',
  ),
  kind: object<PluginTargetConfig>(
    {
      kind: [text, "The name of a plugin's kind of target"],
      options: [{}, 'What the plugin is given to open it'],
      writes,
      ...called,
    },
    'kind',
  ),
};

/** These constrain nothing. They let an editor offer each kind while a target has none. */
const offers = Object.entries(KINDS)
  .filter(([key]) => key !== 'function')
  .map(([key, kind]) => [key, { description: kind.properties?.[key]?.description }]);

export const target = Object.entries(KINDS).reduce<Schema>(
  (otherwise, [key, kind]) => ({ ...when({ type: 'object', required: [key] }, kind), else: otherwise }),
  { allOf: [service], properties: Object.fromEntries(offers) },
);
