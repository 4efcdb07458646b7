// Writes the tables of docs/config.md and docs/cli.md from the real definitions. It needs a build.
// Each stands between a comment such as <!-- settings: gate --> and <!-- end -->.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format } from 'prettier';
import { createProgram } from '../packages/cli/dist/program.js';
import { CONFIG_SCHEMA } from '../packages/store/dist/config/schema/config.js';
import { duration } from '../packages/store/dist/config/schema/parts.js';
import { KINDS } from '../packages/store/dist/config/schema/target.js';

export const REFERENCES = ['docs/config.md', 'docs/cli.md'];

const quoted = (text) => `\`${text}\``;
const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (head, rows) => [head, head.map(() => '-'), ...rows].map(row).join('\n');

/** Each key below a schema, as `gate.waivers[].reason` or `dependencies.NAME.url`. A target's are those of all its kinds. */
export function settingsOf(schema = CONFIG_SCHEMA, path = '') {
  if (schema.else) return Object.values(KINDS).flatMap((kind) => settingsOf(kind, path));
  const { properties = {}, required = [], additionalProperties: named, items } = schema;
  return [
    ...Object.entries(properties).flatMap(([key, child]) => [
      { ...child, key: `${path}.${key}`.slice(1), isRequired: required.includes(key) },
      ...settingsOf(child, `${path}.${key}`),
    ]),
    ...(typeof named === 'object' ? settingsOf(named, `${path}.NAME`) : []),
    ...(items && !schema.properties ? settingsOf(items, `${path}[]`) : []),
  ];
}

function typeOf({ type, code, enum: values, pattern, items, additionalProperties: named, else: isTarget }) {
  if (isTarget) return 'target';
  if (values) return values.map((value) => quoted(`"${value}"`)).join(' or ');
  if (pattern === duration.pattern) return 'duration';
  const several = (schema) => typeOf(schema).replace(/\b(?!or\b)\w+/g, '$&s');
  const nameOf = (kind) => {
    if (kind === 'array') return `list of ${several(items)}`;
    return kind === 'object' && named ? `${several(named)} by name` : kind;
  };
  return [code ?? type ?? 'any'].flat().map(nameOf).join(' or ');
}

const settingsTable = (settings) =>
  table(
    ['key', 'type', 'default', 'meaning'],
    settings.map((it) => [
      quoted(it.key),
      typeOf(it),
      it.isRequired ? 'required' : (it.absent ?? 'none'),
      it.description,
    ]),
  );

function settings(names) {
  const isChosen = ({ key }) => names.includes(key.split(/[.[]/)[0]) && !/^[ab]\./.test(key);
  return settingsTable(settingsOf().filter(isChosen));
}

/** What another kind shares with a service is only named. */
function kind([name]) {
  const [own, service] = [KINDS[name], KINDS.url].map((schema) => settingsOf(schema));
  const isShared = ({ key, description }) =>
    name !== 'url' && service.some((it) => it.key === key && it.description === description);
  const leaves = own.filter((it) => isShared(it) && !it.properties).map(({ key }) => quoted(key));
  const also = leaves.length > 0 ? `\n\nIt takes ${leaves.join(', ')} as a service does.` : '';
  return settingsTable(own.filter((it) => !isShared(it))) + also;
}

const { commands } = createProgram();
const nameOf = ({ flags, description }) => `${flags} ${description}`;
const allFlags = commands.flatMap(({ options }) => options);
const isCommon = (flag) => allFlags.filter((it) => nameOf(it) === nameOf(flag)).length > 2;
const flagsTable = (flags) =>
  table(
    ['flag', 'meaning'],
    flags.map(({ flags, description, mandatory, argChoices }) => [
      quoted(flags),
      description.replace(/(?<![\w`])(?:--[a-z-]+|equiv\.config\.\*)/g, quoted) +
        (argChoices ? `. One of ${argChoices.map(quoted).join(', ')}` : '') +
        (mandatory ? '; required' : ''),
    ]),
  );

const commonFlags = () => flagsTable([...new Map(allFlags.filter(isCommon).map((it) => [nameOf(it), it])).values()]);

function command([name]) {
  const found = commands.find((it) => it.name() === name);
  const own = found.options.filter((it) => !isCommon(it));
  const common = found.options.filter(isCommon).map(({ long }) => quoted(long));
  const usage = `equiv ${name} ${found.usage().replace('[options]', '')}`.replace(/ +/g, ' ').trim();
  return [
    `${quoted(usage)}: ${found.description().replace(/(?<!\?)$/, '.')}`,
    own.length > 0 && flagsTable(own),
    common.length > 0 && `Common flags: ${common.join(', ')}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

const WRITERS = { settings, kind, command, flags: commonFlags };
const pathOf = (page) => fileURLToPath(new URL(`../${page}`, import.meta.url));

/** A page as it should be. */
export function refreshed(page) {
  const text = readFileSync(pathOf(page), 'utf8').replace(
    /^<!-- (\w+): (.*?) -->\n.*?^<!-- end -->/gms,
    (_, writer, names) => `<!-- ${writer}: ${names} -->\n\n${WRITERS[writer](names.split(' '))}\n\n<!-- end -->`,
  );
  return format(text, { parser: 'markdown', embeddedLanguageFormatting: 'off' });
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  for (const page of REFERENCES) writeFileSync(pathOf(page), await refreshed(page));
