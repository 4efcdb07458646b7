import { posix } from 'node:path';
import {
  type CallCase,
  type CaseInput,
  callRequest,
  encodeValue,
  type Header,
  type HttpCase,
  type HttpRequest,
  headerOf,
  listed,
  literal,
  messageOf,
  type QueryCase,
  queryRequest,
  readNumber,
  UserError,
  type Value,
} from '#core';
import { bodyOf } from './body.js';
import { splitTarget } from './raw-request.js';
import type { ReadCase, ReadFile } from './reader.js';

const SHARED = ['name', 'flow', 'line'];
const HTTP_KEYS = ['url', 'method', 'headers', 'body', 'json', 'identity', ...SHARED];
const CALL_KEYS = ['args', 'endpoint', 'function', 'stdin', 'files', 'env', ...SHARED];
const QUERY_KEYS = ['sql', 'params', 'endpoint', ...SHARED];

const contentOf = (content: string | Uint8Array | undefined) =>
  ArrayBuffer.isView(content) ? { base64: Buffer.from(content).toString('base64') } : content;

/** `endpoint` is for a call that names none. */
export function requestOfCall(given: CallCase, endpoint: string): HttpRequest {
  const { args, function: name, stdin, files, env } = given;
  if (!Array.isArray(args)) throw new TypeError('"args" must be a list');
  const rest = JSON.stringify({
    function: name,
    stdin: contentOf(stdin),
    files: files && Object.fromEntries(Object.entries(files).map(([path, content]) => [path, contentOf(content)])),
    env,
  });
  const json = `{"args":${JSON.stringify(encodeValue(args))}${rest === '{}' ? '' : ','}${rest.slice(1)}`;
  return callRequest((given.endpoint ?? name ?? endpoint).replace(/[\s{}]+/g, '-'), json);
}

function parameterOf(given: unknown): Value {
  if (given instanceof Uint8Array) return { $bytes: Buffer.from(given).toString('hex') };
  if (typeof given === 'bigint') return readNumber(`${given}`);
  if (given === null || typeof given === 'string' || typeof given === 'boolean' || Number.isFinite(given))
    return given as Value;
  throw new TypeError('"params" may hold only texts, finite numbers, bigints, booleans, nulls and bytes');
}

function requestOfQuery({ sql, params, endpoint }: QueryCase, stem: string): HttpRequest {
  if (typeof sql !== 'string' || sql.trim() === '') throw new TypeError('"sql" must be a statement, as a text');
  if (params !== undefined && !Array.isArray(params)) throw new TypeError('"params" must be a list');
  return queryRequest({ sql, params: params?.map(parameterOf), endpoint }, stem);
}

function readHttp({ method = 'GET', url, headers, body, json, identity }: HttpCase): Omit<ReadCase, 'line'> {
  const target = typeof url === 'string' ? splitTarget(Buffer.from(url).toString('latin1')) : undefined;
  if (!target) throw new TypeError('"url" must start with /, http:// or https://');
  if (!/^[a-z-]+$/i.test(method)) throw new TypeError('"method" must be a word, such as POST');
  if (body !== undefined && json !== undefined) throw new TypeError('it has both "body" and "json"');
  if (body !== undefined && typeof body !== 'string' && !ArrayBuffer.isView(body))
    throw new TypeError('"body" must be a text or bytes. To send a value as JSON, use "json"');
  const own = [...new Headers(headers)].map(([name, value]): Header => [name, literal(value)]);
  if (json !== undefined && !headerOf(own, 'content-type')) own.push(['content-type', 'application/json']);
  const content = bodyOf(Buffer.from(json === undefined ? (body ?? '') : JSON.stringify(json)));
  if (content.body) content.body = literal(content.body);
  const request = { method: method.toUpperCase(), url: literal(target.url), headers: own, ...content };
  return { origin: target.origin, request, ...(identity && { identity }) };
}

function readOne(given: CaseInput, stem: string): Omit<ReadCase, 'line'> {
  if (typeof given !== 'object' || given === null || !('url' in given || 'args' in given || 'sql' in given))
    throw new TypeError(
      'a case must be an object with "url", for a request, "args", for a call, or "sql", for a query',
    );
  const keys = 'url' in given ? HTTP_KEYS : 'sql' in given ? QUERY_KEYS : CALL_KEYS;
  const unknown = Object.keys(given).find((key) => !keys.includes(key));
  if (unknown) throw new TypeError(`a case has no key "${unknown}". Its keys are ${listed(keys, keys.length)}`);
  const read =
    'url' in given
      ? readHttp(given)
      : { request: 'sql' in given ? requestOfQuery(given, stem) : requestOfCall(given, stem) };
  return { ...read, name: given.name, part: given.flow };
}

/** Cases that code gives, inline or from a plugin's reader, as a file of them. */
export function readCases(cases: readonly CaseInput[], source: string): ReadFile {
  if (!Array.isArray(cases)) throw new UserError('the cases must be a list', { place: source });
  const stem = posix.parse(source).name;
  const read = cases.map((given, index): ReadCase => {
    const line = given?.line ?? index + 1;
    try {
      return { ...readOne(given, stem), line };
    } catch (error) {
      throw new UserError(messageOf(error), { place: given?.line ? `${source}:${line}` : `${source}, case ${line}` });
    }
  });
  return { cases: read, skipped: [], generated: {}, secrets: {} };
}
