import { asBytes, groupBy, type Header, UserError } from '#core';
import type { InputText } from '../input-text.js';
import type { JsonPath } from '../json-places.js';
import { type Entries, entriesIn } from '../loose.js';
import type { Reader } from '../reader.js';
import { type Script, Scripts } from '../scripts/scripts.js';
import { chooseEnvironment, environmentAsInput, type Settings } from '../written/environment.js';
import { withDefault } from '../written/headers.js';
import { WrittenFile } from '../written/written-file.js';
import { authorized } from './auth.js';
import { withBody } from './body.js';
import { isPostmanEnvironment, postmanEnvironments, settingsOf } from './environments.js';
import { enabledIn, isEnabled, listOf, textOf } from './json.js';
import { urlOf } from './url.js';

/** What an item has from the collection and the folders around it. */
interface Inherited {
  folders: string[];
  auth: Entries;
  variables: Settings;
  before: Script[];
  after: Script[];
  /** Whether a GET is sent with its body. */
  keepsBody: boolean;
}

interface Item extends Inherited {
  name: string;
  line: number;
  request?: Entries;
  /** Why it is no request. */
  skipped?: string;
}

const WITHOUT_BODY = /^(?:GET|HEAD|COPY|PURGE|UNLOCK)$/;
const DEEPEST_FOLDER = 32;

const authIn = ({ auth }: Entries): Entries | undefined =>
  auth && entriesIn(auth).type !== 'inherit' ? entriesIn(auth) : undefined;

function itemsBelow(input: InputText, entry: Entries, path: JsonPath, outer: Inherited): Item[] {
  const scripts = (listen: string): Script[] =>
    listOf(entry.event).flatMap((written, index) => {
      const event = entriesIn(written);
      const source = listOf(entriesIn(event.script).exec ?? (typeof event.script === 'string' ? event.script : []))
        .map(textOf)
        .join('\n');
      return event.listen === listen && isEnabled(event) && source.trim()
        ? [{ source, line: input.lineOf([...path, 'event', index]) }]
        : [];
    });
  const request = typeof entry.request === 'string' ? { url: entry.request } : entriesIn(entry.request);
  const [name, line] = [textOf(entry.name).trim(), input.lineOf(path)];
  const own: Inherited = {
    folders: outer.folders,
    auth: authIn(request) ?? authIn(entry) ?? outer.auth,
    variables: entry.variable ? new Map([...outer.variables, ...settingsOf(entry.variable)]) : outer.variables,
    before: [...outer.before, ...scripts('prerequest')],
    after: [...outer.after, ...scripts('test')],
    keepsBody: Boolean(entriesIn(entry.protocolProfileBehavior).disableBodyPruning ?? outer.keepsBody),
  };
  if (!isEnabled(entry)) return [{ ...own, name, line, skipped: 'it is disabled' }];
  if (!Array.isArray(entry.item))
    return [
      { ...own, name, line, ...(entry.request ? { request } : { skipped: 'it is neither a request nor a folder' }) },
    ];
  if (outer.folders.length > DEEPEST_FOLDER)
    throw new UserError(`folders are nested more than ${DEEPEST_FOLDER} deep`, { place: `${input.place}:${line}` });
  const inner = { ...own, folders: [...outer.folders, name] };
  return entry.item.flatMap((child, index) => itemsBelow(input, entriesIn(child), [...path, 'item', index], inner));
}

function headersOf(written: unknown): [string, string][] {
  if (typeof written !== 'string') return enabledIn(written).map(({ key, value }) => [textOf(key), textOf(value)]);
  return [...written.matchAll(/^(?!\/\/)([^:\n]+):(.*)$/gm)].map(([, name = '', value = '']) => [name, value]);
}

/** Tells apart by their folders the requests that share a name. One that is named by its URL may hold a secret. */
function namesOf(items: readonly Item[]): (item: Item) => string | undefined {
  const sharing = groupBy(items, ({ name }) => name);
  return ({ name, folders }) => {
    if (name === '' || /^(?:https?:\/\/|\{\{)|\?\S+=/.test(name)) return undefined;
    return (sharing.get(name)?.length ?? 0) > 1 ? [...folders.filter(Boolean), name].join(' / ') : name;
  };
}

function collectionIn(input: InputText): { collection: Entries; path: JsonPath } {
  const document = entriesIn(input.json);
  const path = document.collection ? ['collection'] : [];
  const collection = entriesIn(document.collection ?? document);
  if (Array.isArray(collection.item)) return { collection: { ...collection, name: '' }, path };
  const { place } = input;
  if (!collection.requests) throw new UserError('the Postman collection has no "item" list', { place });
  throw new UserError('this is a version 1 Postman collection, which equiv does not read', {
    place,
    detail: 'Export it again as Collection v2.1, or convert it with postman-collection-transformer',
  });
}

const SIGNS = [
  /"schema"\s*:\s*"[^"]*postman[^"]*collection|"_postman_id"\s*:/,
  /"item"\s*:\s*\[\s*\{[\s\S]{0,20000}?"request"\s*:/,
  /"requests"\s*:\s*\[\s*\{[\s\S]*"collectionId"\s*:/,
];

export const postmanReader: Reader = {
  title: 'Postman collections',
  extensions: ['.json', '.postman_collection'],
  recognises: (input) =>
    /\.postman_collection(?:\.json)?$/i.test(input.path) ||
    (input.jsonHead.startsWith('{') && SIGNS.some((sign) => sign.test(input.head))),
  presumes: isPostmanEnvironment,
  read(input, context) {
    if (isPostmanEnvironment(input)) return environmentAsInput(context.file);
    const { collection, path } = collectionIn(input);
    const items = itemsBelow(input, collection, path, {
      folders: [],
      auth: {},
      variables: new Map(),
      before: [],
      after: [],
      keepsBody: false,
    });
    const { shared: globals, named } = postmanEnvironments(context);
    // An environment wins over the collection, and that over the globals.
    const shared: Pick<Settings, 'get'> = { get: (name) => scope?.get(name) ?? globals.get(name) };
    let scope: Settings | undefined;
    const file = new WrittenFile(context, {
      environment: chooseEnvironment({ shared, named }, context.env, context.file),
      advice: () => 'Define it in the collection or in an environment (--env)',
    });
    const { variables } = file;
    const [scripts, nameOf] = [new Scripts(file), namesOf(items)];
    for (const item of items) {
      const { request, line } = item;
      if (!request) {
        file.skip(line, `${item.name ? `"${item.name}": ` : ''}${item.skipped}`);
        continue;
      }
      if (scope !== item.variables) variables.forget();
      scope = item.variables;
      scripts.before(item.before);
      const method = textOf(request.method).trim().toUpperCase() || 'GET';
      const read = file.add({ name: nameOf(item), line, method, target: urlOf(request.url) }, (url) => {
        const written = headersOf(request.header)
          .filter(([name]) => name.trim() !== '')
          .map(([name, value]): Header => [variables.fill(name).trim(), asBytes(variables.fill(value).trim())]);
        const bare = { method, url, headers: withDefault(scripts.dress(written), 'Accept', '*/*') };
        const body = entriesIn(request.body);
        const sendsBody = isEnabled(body) && (item.keepsBody || !WITHOUT_BODY.test(method));
        return authorized(sendsBody ? withBody(bare, body, file) : bare, item.auth, variables);
      });
      scripts.after(item.after, read);
    }
    return file.finish();
  },
};
