// Makes two things of the config's schema: a validator that needs no ajv when it runs, and a plain JSON Schema for editors.
import { writeFileSync } from 'node:fs';
import { _, Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { CONFIG_SCHEMA } from './dist/config/schema/config.js';
import { PLUGIN_SCHEMA } from './dist/config/schema/plugin.js';

/** A schema with each of its parts rewritten, the innermost first. A property that becomes undefined is dropped. */
function rewritten(schema, rewrite) {
  const inner = (child) => (typeof child === 'object' ? rewritten(child, rewrite) : child);
  const entries = Object.entries(schema).map(([keyword, value]) => {
    if (keyword === 'allOf') return [keyword, value.map(inner)];
    if (['properties', 'dependencies'].includes(keyword))
      return [keyword, Object.fromEntries(Object.entries(value).map(([name, child]) => [name, inner(child)]))];
    const isSchema = ['items', 'additionalProperties', 'propertyNames', 'if', 'then', 'else'].includes(keyword);
    return [keyword, isSchema ? inner(value) : value];
  });
  return rewrite(Object.fromEntries(entries));
}

function forEditors({ code, expected, absent, description, ...plain }) {
  const type = code?.filter((kind) => ['string', 'object'].includes(kind));
  if (type?.length === 0) return undefined;
  const told = description && `${description}.${absent ? ` Default: ${absent}.` : ''}`;
  return {
    description: told,
    markdownDescription: told,
    type,
    ...plain,
    patternErrorMessage: plain.pattern && `It must be ${expected}.`,
  };
}

function validators() {
  const ajv = new Ajv({
    code: { source: true },
    allErrors: true,
    verbose: true,
    inlineRefs: false,
    strictTypes: false,
    // Counting code points would load a part of ajv, and no length here is above 1.
    unicode: false,
    logger: false,
    keywords: [
      'expected',
      {
        keyword: 'code',
        code: (it) =>
          it.pass(_`${it.schemaCode}.includes(${it.data} instanceof RegExp ? "regexp" : typeof ${it.data})`),
      },
    ],
  });
  // Each distinct object gets a function of its own, since V8 compiles only those that a config calls for.
  const ids = new Map();
  function apart({ description, absent, ...schema }) {
    if (schema.additionalProperties !== false && !schema.else) return schema;
    const text = JSON.stringify(schema);
    if (!ids.has(text)) ajv.addSchema(schema, ids.set(text, `part${ids.size}`).get(text));
    return { $ref: ids.get(text) };
  }
  const [validateConfig, validatePlugin] = [CONFIG_SCHEMA, PLUGIN_SCHEMA].map((it) => rewritten(it, apart).$ref);
  return standalone(ajv, { validateConfig, validatePlugin });
}

const published = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: 'The config of equiv',
  allowComments: true,
  allowTrailingCommas: true,
  ...rewritten(CONFIG_SCHEMA, forEditors),
};
writeFileSync(new URL('../../config.schema.json', import.meta.url), `${JSON.stringify(published)}\n`);
writeFileSync(new URL('dist/config/validators.cjs', import.meta.url), validators());
