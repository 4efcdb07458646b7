import { isUtf8 } from 'node:buffer';
import { asBytes, type Header } from '#core';
import { type Entries, entriesIn, scalarIn } from '../loose.js';
import type { NoRequest } from '../raw-request.js';
import { type Logged, NOT_A_REQUEST, splitRequestLine } from './logged.js';
import { readTextLine } from './text-line.js';

/** What Caddy, Envoy, Istio and the usual nginx formats call each field. */
const NAMES = {
  method: ['method', 'request_method'],
  target: ['request_uri', 'x_envoy_original_path', 'uri', 'path', 'url'],
  query: ['args', 'query_string', 'query'],
  host: ['authority', 'http_host', 'host'],
  status: ['status', 'response_code', 'status_code'],
  received: ['bytes_read', 'bytes_received'],
  time: ['ts', 'start_time', 'time', 'timestamp', '@timestamp', 'time_local', 'time_iso8601'],
} as const;
/** The logged headers that shape an answer. Credentials are blanked in logs, and are never taken from one. */
const WISHES = ['Accept', 'Accept-Language', 'Range'];

function pick(fields: Entries, names: readonly string[]): string | undefined {
  for (const name of names) {
    const value = scalarIn(fields[name]);
    if (value !== '' && value !== '-') return value;
  }
  return undefined;
}

function parsed(bytes: Buffer): Entries | undefined {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}

/** Reads a log's line from its first `{`. Gives nothing if that is not JSON. */
function readJsonLine(text: string): Logged | NoRequest | undefined {
  const bytes = Buffer.from(text, 'latin1');
  const top = parsed(bytes);
  if (!top) return undefined;
  // Docker's own files wrap each line that a container wrote.
  if (typeof top.log === 'string') return readLine(asBytes(top.log.trimEnd()));
  const request = typeof top.request === 'object' ? entriesIn(top.request) : top;
  const line = splitRequestLine(scalarIn(top.request));
  const [method, path] = [line?.method ?? pick(request, NAMES.method), line?.target ?? pick(request, NAMES.target)];
  const status = pick(top, NAMES.status);
  if (!method || !path || !status || !pick(top, NAMES.time)) return NOT_A_REQUEST;
  // Caddy's error log repeats the requests of its access log.
  if (scalarIn(top.logger).startsWith('http.log.error')) return NOT_A_REQUEST;
  if (path.includes('\ufffd') && !isUtf8(bytes)) return 'its URL is not UTF-8';
  const query = path.includes('?') ? undefined : pick(request, NAMES.query);
  const logged = entriesIn(request.headers);
  const received = pick(top, NAMES.received);
  return {
    method: method.toUpperCase(),
    target: asBytes(query ? `${path}?${query.replace(/^\?/, '')}` : path),
    status: Number(status) || undefined,
    host: pick(request, NAMES.host),
    secure: request.tls ? true : undefined,
    // Caddy counts the bytes that were read, and a handler may have answered without reading any.
    received: Number(logged['Content-Length'] ?? (logged['Content-Type'] ? Number.NaN : received)),
    headers: WISHES.flatMap((name): Header[] =>
      Array.isArray(logged[name]) ? [[name, asBytes(logged[name].map(scalarIn).join(', '))]] : [],
    ),
  };
}

/** Reads a line in any format that equiv knows. Each character stands for one byte. */
export function readLine(line: string): Logged | NoRequest {
  const brace = line.indexOf('{');
  const isJson = brace >= 0 && line.lastIndexOf('"', brace) < 0;
  return (isJson ? readJsonLine(line.slice(brace)) : undefined) ?? readTextLine(line);
}
