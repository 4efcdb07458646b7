import { closed, code, flag, list, type Schema, shaped, text } from './parts.js';

const extensions = list(shaped('^\\.\\w+$', 'an extension with its dot, such as ".csv"'));
const types = list(shaped('^[^\\s/;*]+/[^\\s/;*]+$', 'a media type such as "application/yaml"'));
const method = code('function');

export const PLUGIN_SCHEMA = closed(
  {
    name: text,
    version: text,
    targets: list(closed({ name: text, fresh: flag, open: method }, 'name', 'open')),
    formats: list(closed({ name: text, types, extensions, parse: method }, 'name', 'types', 'parse')),
    readers: list(closed({ name: text, extensions, recognises: method, read: method }, 'name', 'extensions', 'read')),
    reporters: list(closed({ name: text, start: method }, 'name', 'start')),
  },
  'name',
);

/** An entry of the config's `plugins`. A plugin itself is checked once it is loaded. */
export const pluginEntry: Schema = {
  type: ['string', 'object'],
  expected: 'a plugin, or the path of its module',
  properties: {
    module: {
      description: 'The path or the package of a module whose default export is a plugin, or makes one',
      type: 'string',
    },
    options: { description: 'What that function is given' },
  },
  dependencies: { module: closed({ module: text, options: {} }) },
};
