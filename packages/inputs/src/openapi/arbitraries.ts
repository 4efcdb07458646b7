import type { Arbitrary } from 'fast-check';
import {
  type ApiSpec,
  type HttpRequest,
  isSecretName,
  type JsonSchema,
  lazy,
  literal,
  mapRequest,
  type Operation,
} from '#core';
import { entriesIn, listIn } from '../loose.js';
import { buildRequest } from './build-request.js';
import { isSent } from './choose-values.js';
import { type Flat, flatten, typeOf } from './flatten.js';
import { sample } from './sample.js';
import { sampleNumber, sampleText } from './sample-scalars.js';

const fastCheck = lazy<typeof import('fast-check')>('fast-check');

/** Below this depth a value is the schema's sample. */
const DEEPEST = 4;
const LONGEST = 5000;
/** Of so many values, about one is just invalid. */
const ONE_INVALID_IN = 12;
const TEXTS = ['', ' ', '0', 'A', 'a b', 'é', '日本語', '😀', '"', '%', '<b>', 'null'];
const FORMATS: Record<string, string[]> = {
  date: ['2024-02-29', '1970-01-01', '9999-12-31', '2023-02-30', '2024-2-9'],
  'date-time': ['2024-02-29T23:59:59.999Z', '1969-12-31T23:59:59-08:00', '2016-12-31T23:59:60Z', '2024-01-01T00:00:00'],
  email: ['USER@EXAMPLE.COM', 'a+b@example.com', 'example.com'],
  uuid: ['00000000-0000-0000-0000-000000000000', 'FFFFFFFF-FFFF-4FFF-BFFF-FFFFFFFFFFFF', 'not-a-uuid'],
};

/** The values that A's answers hold under a name. */
type Real = (name: string) => readonly unknown[];
type Limits = Record<string, number | undefined>;
/** Arbitraries of values that fit a schema, the plainest first, and values that just do not. */
type Choices = { valid: Arbitrary<unknown>[]; invalid: unknown[] };

function numbers(flat: Flat, whole: boolean): Choices {
  const fc = fastCheck();
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = flat as Limits;
  const step = multipleOf ?? (whole ? 1 : 0.01);
  const widest = flat.format === 'int32' ? 2 ** 31 - 1 : 2 ** 53 - 1;
  const round = (number: number): number => (Number.isInteger(number) ? number : Number(number.toPrecision(15)));
  const low = minimum ?? (exclusiveMinimum === undefined ? -widest : round(exclusiveMinimum + step));
  const high = maximum ?? (exclusiveMaximum === undefined ? widest : round(exclusiveMaximum - step));
  const [min = 0, max = 0] = [Math.ceil(low / step), Math.floor(high / step)].map((it) =>
    Math.max(-1e6, Math.min(it, 1e6)),
  );
  const edges = [sampleNumber(flat, whole, 0), 0, -1, 2, low, high].filter(
    (it, at) => at === 0 || (it >= low && it <= high),
  );
  return {
    valid: [fc.constantFrom(...edges), ...(min <= max ? [fc.integer({ min, max }).map((it) => round(it * step))] : [])],
    invalid: [round(low - step), round(high + step), round((edges[0] as number) + step / 2), `${edges[0]}`, 'abc'],
  };
}

function texts(flat: Flat, name: string): Choices {
  const fc = fastCheck();
  const { minLength = 0, maxLength } = flat as Limits;
  const samples = fc.nat(20).map((variant) => sampleText(flat, name, variant));
  const repeated = (length: number | undefined): string[] =>
    length !== undefined && length >= 0 && length <= LONGEST ? ['x'.repeat(length)] : [];
  const invalid = [...repeated(minLength - 1), ...repeated(maxLength && maxLength + 1), 12345];
  // A service may call an address that it is given, so only the sample's is sent.
  if (flat.format || flat.pattern || !/^example/.test(sampleText(flat, name, 0)) || minLength > LONGEST) {
    const edges = Object.hasOwn(FORMATS, `${flat.format}`)
      ? [fc.constantFrom(...(FORMATS[`${flat.format}`] ?? []))]
      : [];
    return { valid: [samples, ...edges], invalid: [...invalid, '', '!'] };
  }
  const fits = ({ length }: string): boolean => length >= minLength && length <= (maxLength ?? Infinity);
  const edges = [...repeated(minLength), ...repeated(maxLength ?? 300), ...TEXTS].filter(fits);
  const free = fc.string({
    minLength,
    maxLength: Math.max(minLength, Math.min(maxLength ?? Infinity, minLength + 20)),
  });
  return { valid: [free, fc.constantFrom(...edges), samples], invalid };
}

/** Values for a schema: valid ones, its boundaries, and some that are just invalid. */
function valuesOf(
  schemas: readonly JsonSchema[],
  name: string,
  spec: ApiSpec,
  real: Real,
  depth = 0,
): Arbitrary<unknown> {
  const fc = fastCheck();
  const { definitions } = spec;
  if (depth >= DEEPEST || isSecretName(name)) return fc.constant(sample({ allOf: schemas }, definitions, { name }));
  const inner = (own: readonly JsonSchema[], field: string) => valuesOf(own, field, spec, real, depth + 1);
  const [only] = schemas;
  const { $ref, anyOf, oneOf, ...shared } = entriesIn(only);
  const named = entriesIn(definitions[`${$ref}`.slice('#/$defs/'.length)]);
  const choices = listIn(anyOf ?? oneOf) as JsonSchema[];
  if (schemas.length === 1 && choices.length > 0) return fc.oneof(...choices.map((it) => inner([it, shared], name)));
  if (schemas.length === 1 && (named.anyOf ?? named.oneOf)) return valuesOf([named], name, spec, real, depth + 1);
  const flat = flatten(schemas, definitions);
  const type = typeOf(flat);

  function choose(): Choices {
    const allowed = 'const' in flat ? [flat.const] : listIn(flat.enum);
    if (allowed.length > 0)
      return { valid: [fc.constantFrom(...allowed)], invalid: [`${allowed[0]}`.toUpperCase(), 'other', ''] };
    if (type === 'boolean') return { valid: [fc.boolean()], invalid: ['true', 1, 0, 'yes'] };
    if (type === 'null') return { valid: [fc.constant(null)], invalid: [''] };
    if (type === 'string') return texts(flat, name);
    if (type === 'array') {
      const { minItems = 0, maxItems = Infinity } = flat as Limits;
      const [items, least] = [inner(flat.items, name), Math.min(minItems, 100)];
      const lengths = { minLength: least, maxLength: Math.max(least, Math.min(maxItems, least + 4)) };
      const item = sample({ allOf: flat.items }, definitions, { name });
      const counts = [minItems - 1, maxItems + 1, ...(flat.uniqueItems ? [2] : [])].filter(
        (it) => it >= 0 && it <= 200,
      );
      return { valid: [fc.array(items, lengths)], invalid: [...counts.map((it) => Array(it).fill(item)), item] };
    }
    if (type !== 'object') return numbers(flat, type === 'integer');
    const fields = [...flat.fields].filter(([, own]) => !flatten(own, definitions).readOnly);
    const model = Object.fromEntries(fields.map(([field, own]) => [field, inner(own, field)]));
    const requiredKeys = flat.required.filter((field) => Object.hasOwn(model, field));
    const whole = entriesIn(sample({ allOf: schemas }, definitions, { name }));
    const lacking = requiredKeys.map((field) =>
      Object.fromEntries(Object.entries(whole).filter(([it]) => it !== field)),
    );
    return { valid: [fc.record(model, { requiredKeys })], invalid: [...lacking, { ...whole, extra: 1 }, []] };
  }

  const { valid, invalid } = choose();
  const isOfType = (value: unknown): boolean => typeof value === (type === 'integer' ? 'number' : type);
  const seen = flat.enum ? [] : [...real(name), ...listIn(flat.examples), flat.default].filter(isOfType);
  const all = [...(seen.length > 0 && type !== 'object' ? [fc.constantFrom(...seen)] : []), ...valid];
  return fc.oneof(
    { withCrossShrink: true },
    ...all.map((arbitrary) => ({ arbitrary, weight: Math.ceil(ONE_INVALID_IN / all.length) })),
    { arbitrary: fc.constantFrom(...invalid, null), weight: 1 },
  );
}

/** Requests to an operation, with no credentials. `realPath` asks for a recorded path in place of the generated one. */
export function requestsFor(
  operation: Operation,
  spec: ApiSpec,
  real: Real,
): Arbitrary<{ request: HttpRequest; realPath: boolean }> {
  const fc = fastCheck();
  const parameters = operation.parameters.filter(
    (it) => isSent(it) && !/method/i.test(it.in === 'header' ? it.name : ''),
  );
  const values = parameters.map(({ schema, name, required, examples }) => {
    const own = valuesOf([schema], name, spec, (it) => [...(it === name ? Object.values(examples) : []), ...real(it)]);
    return required ? own : fc.option(own, { nil: undefined, freq: 2 });
  });
  const bodies = Object.entries(/^(?:GET|HEAD)$/.test(operation.method) ? {} : (operation.body ?? {})).map(
    ([type, schema]) => valuesOf([schema], '', spec, real).map((value) => ({ type, value })),
  );
  const body = bodies.length > 0 ? fc.oneof(...bodies) : fc.constant(undefined);
  return fc.tuple(fc.nat(2), fc.tuple(...values), body).map(([path, given, chosen]) => {
    const sent = parameters.map((it, at) => [it, given[at]] as const).filter(([, value]) => value !== undefined);
    const built = buildRequest(
      operation,
      { parameters: new Map(sent), body: chosen, credentials: [] },
      spec.definitions,
    );
    // Braces that end one text and those that end an object could meet.
    const request = mapRequest(built, (text) => literal(text.replaceAll('{{$braces}}', '{{')));
    const stray = sent.some(([it, value]) => it.in === 'path' && /^\s*$|[/\\]/.test(`${value ?? ''}`));
    return { request, realPath: path < 2 || stray };
  });
}
