import type { NoRequest } from '../raw-request.js';
import { type Logged, NO_REQUEST_LINE, NOT_A_REQUEST, splitRequestLine } from './logged.js';

/** The request and status of the common format and of those that extend it, which follow a time in brackets. */
const BRACKETED = /\d(?:Z| [+-]\d{4}|:\d\d)\] (?:[^\s"]+ ){0,3}"([^"\\]*(?:\\.[^"\\]*)*)" +(\d{1,3}|-)(?= |$)/;
/** What Envoy and Istio put after the status: flags, details, sizes, times, and then the authority as the fourth quoted field. */
const ENVOY = /^ \S+ (?:\S+ \S+ )?(?:"[^"]*" )?(\d+) \d+ \d+ \S+ "[^"]*" "[^"]*" "[^"]*" "([^"]*)"/;
const LOAD_BALANCER = /\dZ \S+ \S+ \S+ -?[\d.]+ -?[\d.]+ -?[\d.]+ (\d{3}|-) \S+ \d+ \d+ "([^"\\]*(?:\\.[^"\\]*)*)"/;
/** A name before the client's addresses, its identity and its user. */
const VIRTUAL_HOST = /(?:^| )((?:[\w-]+\.)*[a-z][\w-]*)(:\d+)? (?:[\da-f]*[.:][\da-f.:]+,? )+\S+ \S+ \[[^[]*$/i;
const CONTROLS: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', b: '\b', v: '\v' };

/** nginx writes `\x22` for a byte, and Apache also `\"` and `\n`. */
function unescaped(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(/\\(?:x([\da-f]{2})|(["\\nrtbv]))/gi, (_, hex: string | undefined, sign: string) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (CONTROLS[sign] ?? sign),
  );
}

function virtualHost(lead: string): string | undefined {
  const [, name = '', port = ''] = (/^[\d.]+ - /.test(lead) ? null : VIRTUAL_HOST.exec(lead.slice(-400))) ?? [];
  // A bare word is likelier to be a pod's name, or the `F` of a container runtime.
  return name.includes('.') || name === 'localhost' || port ? name + port : undefined;
}

/** Reads a line of a log in a text format, whatever Compose, kubectl or syslog has put before it. */
export function readTextLine(line: string): Logged | NoRequest {
  const bracketed = BRACKETED.exec(line);
  const [, written, status] = bracketed ?? [];
  const [, balancerStatus, balanced] = (bracketed ? null : LOAD_BALANCER.exec(line)) ?? [];
  const text = written ?? balanced;
  if (text === undefined) return NOT_A_REQUEST;
  const request = splitRequestLine(unescaped(text));
  if (!request) return NO_REQUEST_LINE;
  const logged: Logged = {
    method: request.method,
    target: request.target,
    status: Number(status ?? balancerStatus) || undefined,
  };
  if (!bracketed) return logged;
  const envoy = line[bracketed.index + 1] === 'Z' && ENVOY.exec(line.slice(bracketed.index + bracketed[0].length));
  if (envoy) logged.received = Number(envoy[1]);
  logged.host = envoy ? envoy[2] : virtualHost(line.slice(0, bracketed.index));
  return logged;
}
