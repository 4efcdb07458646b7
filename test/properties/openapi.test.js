import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputText, loadSpec } from '../../packages/inputs/dist/index.js';
import { sample } from '../../packages/inputs/dist/openapi/sample.js';
import { project } from '../support/project.js';

const ajv = new Ajv2020({ strict: false, validateFormats: false, unicodeRegExp: false, multipleOfPrecision: 9 });
const SEED = { seed: 5, numRuns: 300 };

/** Schemas as the body of one operation each, read as from a file. */
function load(schemas, named = {}, openapi = '3.0.3') {
  const post = (schema) => ({ post: { requestBody: { content: { 'application/json': { schema } } } } });
  const paths = Object.fromEntries(schemas.map((schema, index) => [`/p${index}`, post(schema)]));
  const { dir } = project({ 'api.json': { openapi, paths, components: { schemas: named } } });
  const { spec } = loadSpec(new InputText(join(dir, 'api.json'), 'api.json'), { root: dir });
  return spec.operations.map(({ body }) => {
    const schema = body['application/json'];
    return { schema, definitions: spec.definitions, fits: ajv.compile({ allOf: [schema], $defs: spec.definitions }) };
  });
}

const small = (max) => fc.integer({ min: 0, max });
const some = (fields) => fc.record(fields, { requiredKeys: [] });
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const PATTERNS = ['^[A-Z]{2}-\\d{3,6}$', '^(ab|c)+$', '\\d', '^[^@\\s]+@[a-z]+\\.(com|org)$', '^#?[0-9a-f]{6}$'];

const number = fc
  .tuple(fc.constantFrom('integer', 'number'), fc.integer({ min: -500, max: 500 }), small(300), small(3))
  .chain(([type, low, span, step]) =>
    some({
      minimum: fc.constant(low),
      maximum: fc.constant(low + span + 16),
      exclusiveMinimum: fc.boolean(),
      exclusiveMaximum: fc.boolean(),
      multipleOf: fc.constant([1, 7, 0.5, 0.01][step]),
    }).map((bounds) => ({ type, ...bounds })),
  );
const text = fc.oneof(
  fc.tuple(small(40), small(9)).map(([least, more]) => ({ type: 'string', minLength: least, maxLength: least + more })),
  fc.constantFrom(...PATTERNS).map((pattern) => ({ type: 'string', pattern })),
  small(30).map((least) => ({ type: 'string', pattern: '^[A-Z]+$', minLength: least, maxLength: least + 10 })),
  fc.constantFrom('uuid', 'email', 'date').map((format) => ({ type: 'string', format, maxLength: 20 })),
  fc.uniqueArray(fc.string(), { minLength: 1 }).map((values) => ({ type: 'string', enum: values, example: 5 })),
);
const { schema: schemas } = fc.letrec((tie) => ({
  schema: fc
    .tuple(
      fc.oneof({ maxDepth: 3 }, number, text, fc.constantFrom({ type: 'boolean' }, ref('Tree')), tie('nested')),
      fc.boolean(),
    )
    .map(([schema, nullable]) => ({ ...schema, nullable })),
  object: fc
    .tuple(fc.dictionary(fc.constantFrom('id', 'email', 'url', 'a b', 'endDate'), tie('schema')), small(3))
    .map(([properties, count]) => ({ type: 'object', properties, required: Object.keys(properties).slice(0, count) })),
  nested: fc.oneof(
    tie('object'),
    fc
      .tuple(tie('schema'), small(3))
      .map(([items, minItems]) => ({ type: 'array', items, minItems, maxItems: minItems + 1 })),
    small(9).map((minItems) => ({ type: 'array', items: { type: 'string' }, uniqueItems: true, minItems })),
    tie('object').map((object) => ({ allOf: [ref('Tree'), object] })),
    fc.array(tie('schema'), { minLength: 1, maxLength: 3 }).map((anyOf) => ({ anyOf })),
    fc.tuple(number, text).map((oneOf) => ({ oneOf })),
  ),
}));
const Tree = {
  type: 'object',
  required: ['children', 'parent'],
  properties: { children: { type: 'array', items: ref('Tree') }, parent: { nullable: true, allOf: [ref('Tree')] } },
};

test('a value that is made from a schema satisfies it, and is the same every time', () => {
  const given = fc.sample(schemas, SEED);
  for (const [index, { schema, definitions, fits }] of load(given, { Tree }).entries()) {
    for (const variant of [0, 1]) {
      const value = sample(schema, definitions, { variant });
      expect(fits(value), JSON.stringify([given[index], value, fits.errors])).toBe(true);
      expect(sample(schema, definitions, { variant })).toEqual(value);
    }
  }
});

test('a schema with any values under its keywords is read as one that ajv takes, and gives a sample', () => {
  const keywords =
    'type enum required properties items allOf oneOf pattern minimum exclusiveMinimum multipleOf minLength maxItems nullable discriminator $ref example additionalProperties dependentRequired xml';
  const { junk } = fc.letrec((tie) => ({
    junk: fc.dictionary(
      fc.constantFrom(...keywords.split(' ')),
      fc.oneof(
        { maxDepth: 2 },
        fc.jsonValue({ maxDepth: 1 }),
        fc.constantFrom('object', 'array', true, 3),
        tie('junk'),
        fc.array(tie('junk'), { maxLength: 2 }),
      ),
      { maxKeys: 5 },
    ),
  }));
  const loaded = load(fc.sample(junk, SEED), {}, '3.1.0');
  for (const { schema, definitions } of loaded) expect(() => sample(schema, definitions)).not.toThrow();
  expect(loaded).toHaveLength(SEED.numRuns);
});

test.each([
  [{ type: 'string', enum: ['a'], nullable: true }, [null, 'a'], ['b']],
  [{ type: 'string', 'x-nullable': true }, [null], [1]],
  [{ ...ref('Cat'), nullable: true }, [null, { lives: 9 }], [1]],
  [{ type: 'number', maximum: 5, exclusiveMaximum: true }, [4.9], [5]],
  [{ type: 'string', enum: [1, 2] }, ['1'], [1]],
  [{ properties: { a: { type: 'file', required: true } } }, [{ a: '' }], [{}, { a: 1 }]],
  [
    {
      oneOf: [ref('Cat'), ref('Dog')],
      discriminator: { propertyName: 'kind', mapping: { c: 'Cat', d: ref('Dog').$ref } },
    },
    [{ kind: 'c' }, { kind: 'd', lives: 'any' }],
    [{ kind: 'c', lives: 'many' }, { kind: 'x' }],
  ],
])('%j means in 2020-12 what it meant', (schema, good, bad) => {
  const named = { Cat: { type: 'object', properties: { lives: { type: 'integer' } } }, Dog: { type: 'object' } };
  const [{ fits }] = load([schema], named);
  expect([...good, ...bad].map((value) => fits(value))).toEqual([...good.map(() => true), ...bad.map(() => false)]);
});
