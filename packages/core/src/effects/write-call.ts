import { readBody } from '../formats/body.js';
import { CHILD_ORDER, isElement, TEXT } from '../formats/element.js';
import { headerMeaning } from '../formats/header-values.js';
import { tryJsonTree } from '../formats/json.js';
import { mediaTypeOf } from '../formats/media-type.js';
import { byName } from '../formats/records.js';
import { decode, UNDECODED } from '../http/decode.js';
import { REPRESENTATION_HEADERS } from '../http/headers.js';
import { pathOf, queryOf } from '../http/route.js';
import { distinct } from '../support/collections.js';
import { digest } from '../support/digest.js';
import { type Fields, isFields, Opaque, type Value } from '../values/value.js';
import type { OutgoingRequest } from '../vocabulary/effects.js';
import type { Header } from '../vocabulary/flow.js';
import { headerOf } from '../vocabulary/observation.js';

/** What HTTP clients, tracers and SDKs add by themselves. */
const OF_THE_CLIENT = new RegExp(
  `^(?:${[
    'host|te|expect|accept-encoding|http2-settings|sec-fetch-.*|(?:.*-)?user-agent',
    'traceparent|tracestate|baggage|b3|x-b3-.*|uber-trace-id|uberctx-.*|ot-(?:tracer|baggage)-.*|sentry-trace|newrelic|sw8(?:-.*)?',
    'x-(?:datadog|newrelic|instana)-.*|x-dynatrace|x-amzn-trace-id|x-cloud-trace-context|grpc-trace-bin|elastic-apm-traceparent',
    'x-(?:request|correlation|trace)-id|request-(?:id|context)|correlation-context',
    'x-stainless-.*|amz-sdk-.*|x-goog-api-client|x-ms-client-request-id|.*-client-telemetry|x-elastic-client-meta',
  ].join('|')})$`,
);

/** Whether a header has the value that a client sends where the program names none. */
const isDefault = (name: string, value: string): boolean =>
  (name === 'accept' && value.includes('*/*')) || (name === 'accept-language' && value === '*');

function headersOf({ headers, body }: OutgoingRequest): Fields {
  const kept = distinct(headers.map(([name]) => name))
    .filter((name) => !REPRESENTATION_HEADERS.has(name) && !OF_THE_CLIENT.test(name))
    .filter((name) => name !== 'content-type' || body.length > 0)
    .map((name) => [name, headerMeaning(name, headerOf(headers, name) as string, '/')] as const)
    .filter(([name, value]) => !isDefault(name, value));
  return byName(kept.sort(([one], [other]) => (one < other ? -1 : 1)));
}

/** An element with its text straight under its name, where secrets and `redact` places are looked for. */
function plainElement({ [CHILD_ORDER]: order, ...rest }: Fields): Value {
  const { text: names } = order as Opaque;
  const single = (list: Value): Value => (Array.isArray(list) && list.length === 1 ? (list[0] as Value) : list);
  const entries = Object.entries(rest).map(([name, list]) => [name, plain(single(list))] as const);
  if (names !== TEXT) return byName(names.includes(' ') ? [...entries, [CHILD_ORDER, names]] : entries);
  const { [TEXT]: value = '', ...attributes } = byName(entries);
  return entries.length === 1 ? value : { value, ...attributes };
}

/** A body's value as JSON can hold it. */
function plain(value: Value): Value {
  if (value instanceof Opaque) return value.type === 'number' ? value : { sha256: digest(value.text, 32) };
  if (Array.isArray(value)) return value.map(plain);
  if (!isFields(value)) return value;
  if (isElement(value)) return plainElement(value);
  return byName(Object.entries(value).map(([name, child]) => [name, plain(child)]));
}

/** The parts of a form by their names. One that is no file and has no type of its own is just its text. */
function formFields(parts: readonly Fields[]): Fields {
  return byName(
    parts.map((part) => {
      const { 'content-disposition': disposition, ...others } = part.headers as Fields;
      const [, quoted, bare] = /; name=(?:"([^"]*)"|([^;]*))/.exec(`${disposition}`) ?? [];
      const isPlain =
        !/; filename/.test(`${disposition}`) &&
        Object.entries(others).every(([name, value]) => name === 'content-type' && value === 'text/plain');
      return [quoted ?? bare ?? '', (isPlain ? part.text : undefined) ?? part];
    }),
  );
}

/** A message's body with its compression undone and its text in UTF-8, or undefined if that cannot be done. */
export function decodedBody(headers: readonly Header[], body: Buffer): Buffer | undefined {
  const decoded = decode({ kind: 'answer', status: 200, headers, body, time: 0, took: 0 });
  return decoded.kind === 'answer' && !headerOf(decoded.headers, UNDECODED) ? decoded.body : undefined;
}

function bodyOf({ headers, body: sent }: OutgoingRequest): Value {
  const type = headerOf(headers, 'content-type');
  const body = decodedBody(headers, sent) ?? sent;
  // Clients call JSON text, or a form, unless they are told its type.
  const json = tryJsonTree(body);
  if (json) return json;
  const { format, value } = readBody(body, type);
  const isForm = format === 'multipart' && mediaTypeOf(type).essence === 'multipart/form-data';
  return plain(isForm ? formFields(value as Fields[]) : value);
}

/** A call by its meaning, so that two clients which ask the same are written the same. */
export function writeCall(request: OutgoingRequest): Fields {
  const { url, body } = request;
  const query = queryOf(url);
  return {
    path: headerMeaning('location', `/.${pathOf(url)}`, '/'),
    query: query ? readBody(Buffer.from(query), 'application/x-www-form-urlencoded').value : {},
    headers: headersOf(request),
    ...(body.length > 0 && { body: bodyOf(request) }),
  };
}
