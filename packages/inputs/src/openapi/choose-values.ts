import { type ApiSpec, distinct, type Examples, isSecretName, type Operation, type Parameter, uuidOf } from '#core';
import type { Values } from './build-request.js';
import { isCredentialParameter } from './credentials.js';
import { flatten, typeOf } from './flatten.js';
import { sample } from './sample.js';
import { isJsonType } from './write-body.js';
import { isRecord, Later } from './write-value.js';

/** The client sets these. */
const RESERVED_HEADER = /^(?:accept|content-type|content-length|host|cookie)$/i;

export interface Choice {
  /** The name of the example to follow. */
  example?: string;
  variables: Readonly<Record<string, string>>;
  /** The values that earlier steps settle. */
  bound: ReadonlyMap<Parameter, unknown>;
  /** A value that exists on the target, for a field such as `productId`. */
  referred(name: string): Later | undefined;
}

const exampleIn = (examples: Examples, name: string | undefined): unknown =>
  name !== undefined && Object.hasOwn(examples, name) ? examples[name] : Object.values(examples)[0];

export const isSent = (parameter: Parameter): boolean =>
  !isCredentialParameter(parameter) &&
  !(parameter.in === 'header' && (RESERVED_HEADER.test(parameter.name) || /[^\w.-]/.test(parameter.name)));

/** The names of an operation's examples, but for those of parameters that are settled. */
export function exampleNames(operation: Operation, settled: (parameter: Parameter) => boolean): string[] {
  const parameters = operation.parameters.filter((it) => isSent(it) && !settled(it)).map(({ examples }) => examples);
  return distinct([...Object.values(operation.bodyExamples), ...parameters].flatMap(Object.keys)).filter(Boolean);
}

function mediaTypeOf({ body = {}, bodyExamples }: Operation, example: string | undefined): string | undefined {
  const all = Object.keys(body);
  const shown = all.filter((type) => example !== undefined && Object.hasOwn(bodyExamples[type] ?? {}, example));
  const types = shown.length > 0 ? shown : all;
  return types.find((type) => type === 'application/json') ?? types.find(isJsonType) ?? types[0];
}

/** A body with each plain field that has a given name replaced. The record's own `id` is the one at its top. */
function withGiven(value: unknown, given: (name: string, top: boolean) => unknown, top = true): unknown {
  if (Array.isArray(value)) return value.map((item) => withGiven(item, given, false));
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).map(([name, item]) => {
    if (isRecord(item) || Array.isArray(item)) return [name, withGiven(item, given, false)];
    const other = given(name, top);
    const quoted = item instanceof Later ? !item.bare : typeof item === 'string';
    if (other instanceof Later) return [name, new Later(other.name, !quoted)];
    const typed = !quoted && /^(?:-?(?:0|[1-9]\d{0,14})(?:\.\d+)?|true|false)$/.test(`${other}`);
    return [name, typed ? JSON.parse(`${other}`) : (other ?? item)];
  });
  return Object.fromEntries(fields);
}

/** Chooses what a request says: what earlier steps settle, else `--var`, else an example, else a sample of the schema. */
export function chooseValues(
  operation: Operation,
  { definitions }: ApiSpec,
  { example, variables, bound, referred }: Choice,
): Omit<Values, 'credentials'> {
  const variable = (name: string): string | undefined => (Object.hasOwn(variables, name) ? variables[name] : undefined);
  const parameters = new Map<Parameter, unknown>();
  for (const parameter of operation.parameters.filter(isSent)) {
    const { name, schema, examples, required } = parameter;
    // One key for all would have each write taken for a repeat of the first.
    const key = required && /idempotency/i.test(name) ? uuidOf(`${operation.id} ${example}`) : undefined;
    const shown = required || example === undefined || example in examples ? exampleIn(examples, example) : undefined;
    const value = bound.get(parameter) ?? variable(name) ?? key ?? (required || example !== '' ? shown : undefined);
    if (value !== undefined || required) parameters.set(parameter, value ?? sample(schema, definitions, { name }));
  }
  const type = /^(?:GET|HEAD)$/.test(operation.method) ? undefined : mediaTypeOf(operation, example);
  if (type === undefined) return { parameters };

  const schema = operation.body?.[type] ?? true;
  const inPath = [...parameters].filter(([parameter]) => parameter.in === 'path');
  const inPathAs = (name: string): unknown => inPath.find(([parameter]) => parameter.name === name)?.[1];
  const updates = /^(?:PUT|PATCH)$/.test(operation.method);
  const flat = flatten([schema], definitions);
  const free = !flat.types && typeOf(flat) === 'string' && isJsonType(type) && !flat.enum && !flat.examples;
  const value =
    exampleIn(operation.bodyExamples[type] ?? {}, example) ??
    (free
      ? {}
      : sample(schema, definitions, {
          // An update that says something new shows whether it took effect.
          variant: updates ? 1 : 0,
          given(name, kind) {
            const settled = (variable(name) ?? inPathAs(name)) !== undefined || /^(?:object|array)$/.test(kind);
            const later = settled || isSecretName(name) ? undefined : referred(name);
            return later && new Later(later.name, kind !== 'string');
          },
        }));
  const own =
    updates && operation.path.endsWith('}')
      ? inPath.findLast(([it]) => operation.path.endsWith(`{${it.name}}`))?.[1]
      : undefined;
  const given = (name: string, top: boolean): unknown => {
    if (name === 'id') return top && own instanceof Later ? own : undefined;
    return (top ? inPathAs(name) : undefined) ?? variable(name);
  };
  return { parameters, body: { type, value: withGiven(value, given) } };
}
