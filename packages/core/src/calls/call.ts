import { stringifyJson, tryJson } from '../formats/json.js';
import { BRACES, literal, placeholder } from '../http/template.js';
import { clip } from '../support/text.js';
import { isFields } from '../values/value.js';
import type { Flow, HttpRequest } from '../vocabulary/flow.js';
import type { Answer, Ending, Part } from '../vocabulary/observation.js';

/** The method of a case for a command, a function or a database. Its URL names the endpoint, and its body is its input as JSON. */
export const CALL = 'CALL';

export const RETURNED = 'a return';

/** What stands for a file that a command was given, and removed. */
export const REMOVED = '(removed)';

export const SUCCESS = 'success';
const GOOD_ENDINGS: Partial<Record<Ending['at'], string>> = { exit: '0', outcome: RETURNED, result: SUCCESS };

const LONGEST_LINE = 200;

export const isCall = ({ method }: Pick<HttpRequest, 'method'>): boolean => method === CALL;

export const isCallEndpoint = (endpoint: string): boolean => endpoint.startsWith(`${CALL} `);

export function callRequest(endpoint: string, json: string): HttpRequest {
  return { method: CALL, url: endpoint, headers: [], body: literal(json) };
}

/** How the input of a case for a database begins. */
export const SQL_START = '{"sql":"';

/** The statement in the input of a case for a database. A placeholder may keep the rest from being JSON. */
export function sqlIn(input: string): string | undefined {
  if (!input.startsWith(SQL_START)) return undefined;
  const end = input.lastIndexOf('","params":[');
  const sql = tryJson(input.slice('{"sql":'.length, end < 0 ? -1 : end + 1));
  return typeof sql === 'string' ? sql : undefined;
}

export const sqlOf = ({ method, body = '' }: HttpRequest): string | undefined =>
  isCall({ method }) ? sqlIn(body) : undefined;

/** A request in one line, for people. */
export function lineOf({ method, url, body = '' }: HttpRequest): string {
  if (!isCall({ method })) return `${method} ${url}`;
  const input = tryJson(body.replaceAll(placeholder(BRACES), '{{'), true);
  if (isFields(input) && typeof input.sql === 'string')
    return clip(
      `${input.sql.replace(/\s+/g, ' ')}${input.params ? ` with ${stringifyJson(input.params)}` : ''}`,
      LONGEST_LINE,
    );
  if (!isFields(input) || !Array.isArray(input.args)) return clip(`${url}(${body})`, LONGEST_LINE);
  const { args, function: named, ...rest } = input;
  const given = Object.entries(rest).map(([name, value]) => `, ${name} ${stringifyJson(value)}`);
  const list = args.map(stringifyJson).join(', ');
  // A command's endpoint is only a label, which would read as the program if it stood before brackets.
  const mayBeCommand = given.length > 0 || (!named && args.length > 0 && args.every((it) => typeof it === 'string'));
  return clip(mayBeCommand ? `${url}: args [${list}]${given.join('')}` : `${url}(${list})`, LONGEST_LINE);
}

export interface CallResult extends Pick<Answer, 'rowSet' | 'time' | 'took'>, Omit<Part, 'name'> {
  ending: Ending;
  parts?: readonly Part[];
}

/** What a command, a function or a database did. Its status only says whether it succeeded, as HTTP would. */
export function callAnswer({ ending, type, body, parts = [], rowSet, time, took }: CallResult): Answer {
  return {
    kind: 'answer',
    status: ending.text === GOOD_ENDINGS[ending.at] ? 200 : 400,
    ending,
    headers: type ? [['content-type', type]] : [],
    body,
    ...(parts.length > 0 && { parts }),
    ...(rowSet && { rowSet }),
    time,
    took,
  };
}

/** The status, the exit status, whether a function returned, or the class of a statement's error. */
export const endingOf = ({ ending, status }: Pick<Answer, 'ending' | 'status'>): string | number =>
  ending?.text ?? status;

/** Whether a flow is for an HTTP service. Only those have a contract, and live traffic. */
export const isOverHttp = ({ cases }: Flow): boolean => !cases.some(({ request }) => isCall(request));
