import type { Node } from 'jsonc-parser';
import {
  bodyBytes,
  callAnswer,
  checkCallPart,
  checkNoiseRule,
  entryOf,
  type Golden,
  type Header,
  type HttpRequest,
  headerOf,
  isPacking,
  jsonc,
  type NoiseRule,
  type Observation,
  type Probe,
  type RowSet,
  type Source,
  type Step,
  UserError,
  whyTooMuch,
  withinLimits,
} from '#core';
import { checkFormat, parseJsonFile, shown } from '../files.js';
import { OneLine, printJson } from './print.js';
import { misfitOfCase, misfitOfGolden } from './shape.js';
import { restoreBody, type StoredBody, storeBody } from './stored-body.js';

const FORMAT = 1;
const RESTORE = 'Restore the file from git, or delete it and record again';

interface StoredRequest extends StoredBody {
  /** The method and the URL. */
  line: string;
  path?: string;
  packing?: readonly string[];
  headers?: string[];
}

interface StoredResponse extends StoredBody {
  status?: number;
  /** In place of the status and headers, for a call. */
  exit?: string;
  outcome?: string;
  result?: string;
  rowSet?: RowSet | OneLine;
  type?: string;
  parts?: Record<string, StoredBody & { type?: string }>;
  headers?: string[];
  /** Why A gave no answer, or why it was not asked. */
  failure?: string;
  unobserved?: string;
  time?: string;
  took?: number;
}

interface StoredStep {
  turn?: number;
  name: string;
  unnamed?: true;
  identity?: string;
  probe?: Probe;
  problem?: string;
  request: StoredRequest;
  response: StoredResponse;
  makes?: Record<string, Source>;
  noise?: NoiseRule[];
  askedOnce?: true;
  ownCookies?: true;
}

const storeHeaders = (headers: readonly Header[]): string[] | undefined =>
  headers.length > 0 ? headers.map(([name, value]) => `${name}: ${value}`) : undefined;

function restoreHeader(line: string): Header {
  const colon = line.indexOf(':');
  if (colon < 1) throw new TypeError(`the header ${JSON.stringify(line)} has no name`);
  return [line.slice(0, colon), line.slice(line[colon + 1] === ' ' ? colon + 2 : colon + 1)];
}

function storeResponse(observation: Observation): StoredResponse {
  if (observation.kind === 'unobserved') return { unobserved: observation.reason };
  const timing = { time: new Date(observation.time).toISOString(), took: Math.ceil(observation.took) };
  if (observation.kind === 'failure') return { failure: observation.reason, ...timing };
  const { ending, headers, body, parts, rowSet } = observation;
  const others = parts?.length
    ? Object.fromEntries(parts.map((part) => [part.name, { type: part.type, ...storeBody(part.body) }]))
    : undefined;
  if (ending) {
    const type = headerOf(headers, 'content-type');
    return {
      [ending.at]: ending.text,
      type,
      rowSet: rowSet && new OneLine(rowSet),
      ...storeBody(body),
      parts: others,
      ...timing,
    };
  }
  return {
    status: observation.status,
    headers: storeHeaders(observation.headers),
    ...storeBody(observation.body),
    parts: others,
    ...timing,
  };
}

function storeStep(step: Step, turn: number | undefined): object {
  const { name, named, identity, probe, problem, request, observation, makes, noise, once, ownCookies } = step;
  const body = bodyBytes(request);
  return {
    turn,
    name,
    unnamed: named ? undefined : true,
    identity,
    probe: probe && new OneLine(probe),
    problem,
    request: {
      line: `${request.method} ${request.url}`,
      path: request.path,
      packing: request.packing,
      headers: storeHeaders(request.headers),
      ...(body && (body.length > 0 ? storeBody(body) : { text: '' })),
    },
    response: storeResponse(observation),
    makes:
      makes &&
      Object.fromEntries(Object.entries(makes).map(([placeholder, source]) => [placeholder, new OneLine(source)])),
    noise: noise.length > 0 ? noise.map((rule) => new OneLine(rule)) : undefined,
    askedOnce: once,
    ownCookies,
  };
}

/** A golden's file. Where the flow has several clients it holds one's cases, and `turns` are their places in the flow. */
export interface GoldenFile extends Golden {
  turns?: number[];
}

export function printGolden({ source, origin, keyId, redacted, watched, generated, cases, turns }: GoldenFile): string {
  const steps = cases.map((step, index) => storeStep(step, turns?.[index]));
  try {
    return `${printJson({ format: FORMAT, source, client: cases[0]?.client, origin, keyId, redacted: redacted?.map((places) => new OneLine(places)), watched: watched && new OneLine(watched), generated, cases: steps })}\n`;
  } catch (error) {
    whyTooMuch(error);
    throw new UserError('its golden would be larger than the 512 MB that one text can be', {
      place: source,
      detail: 'Split it into several files',
    });
  }
}

function restoreRequest(stored: StoredRequest, written: () => string): HttpRequest {
  const space = stored.line.indexOf(' ');
  if (space < 1) throw new TypeError('its request line has no method');
  if (stored.packing && !stored.packing.every(isPacking)) throw new TypeError('its request has an unknown packing');
  const request: HttpRequest = {
    method: stored.line.slice(0, space),
    url: stored.line.slice(space + 1),
    ...(stored.path && { path: stored.path }),
    ...(stored.packing && { packing: stored.packing }),
    headers: stored.headers?.map(restoreHeader) ?? [],
  };
  if ((stored.json ?? stored.text ?? stored.lines ?? stored.base64) === undefined) return request;
  const body = restoreBody(stored, written);
  return stored.base64 === undefined
    ? { ...request, body: body.toString() }
    : { ...request, body: body.toString('latin1'), binary: true };
}

function restoreResponse(stored: StoredResponse, written: (...inner: string[]) => string): Observation {
  const { status, failure, unobserved, took = 0 } = stored;
  if (unobserved !== undefined) return { kind: 'unobserved', reason: unobserved };
  const time = Date.parse(stored.time ?? '');
  if (Number.isNaN(time)) throw new TypeError('its response has no time');
  if (failure !== undefined) return { kind: 'failure', reason: failure, time, took };
  const at = (['exit', 'outcome', 'result'] as const).find((name) => stored[name] !== undefined);
  const parts = Object.entries(stored.parts ?? {}).map(([name, part]) => ({
    name,
    type: part.type,
    body: restoreBody(part, () => written('parts', name)),
  }));
  parts.forEach(checkCallPart);
  if (at) {
    const body = restoreBody(stored, written);
    const rowSet = stored.rowSet as RowSet | undefined;
    return callAnswer({ ending: { at, text: `${stored[at]}` }, type: stored.type, body, parts, rowSet, time, took });
  }
  if (!Number.isInteger(status)) throw new TypeError('its response has no status');
  return {
    kind: 'answer',
    status: status as number,
    headers: stored.headers?.map(restoreHeader) ?? [],
    body: restoreBody(stored, written),
    ...(parts.length > 0 && { parts }),
    time,
    took,
  };
}

/** Cases with the same noise share one list of `lists`, which is then checked and prepared once. */
export function parseGolden(text: string, path: string, lists = new Map<string, NoiseRule[]>()): GoldenFile {
  const document = parseJsonFile(text, path) as Omit<Golden, 'cases'> & { client?: string; cases: StoredStep[] };
  checkFormat(document, FORMAT, path);
  const { source, client, origin, keyId, redacted, watched, generated, cases } = document;
  if (typeof source !== 'string' || !Array.isArray(cases))
    throw new UserError('the golden lacks its "source" or its "cases"', { place: shown(path) });
  const misfit = misfitOfGolden(document);
  if (misfit) throw new UserError(`the golden's "${misfit}" is damaged`, { place: shown(path), detail: RESTORE });
  let tree: Node | undefined;
  const nodeAt = (...at: (string | number)[]): Node | undefined => {
    tree ??= withinLimits(shown(path), () => jsonc().parseTree(text) as Node);
    return jsonc().findNodeAtLocation(tree, ['cases', ...at]);
  };
  const written =
    (index: number, part: string) =>
    (...inner: string[]): string => {
      const { offset, length } = nodeAt(index, part, ...inner, 'json') as Node;
      return text.slice(offset, offset + length);
    };
  const shared = (noise: NoiseRule[]): NoiseRule[] =>
    entryOf(lists, JSON.stringify(noise), () => {
      noise.forEach(checkNoiseRule);
      return noise;
    });
  const steps = cases.map((stored, index): Step => {
    try {
      const { name, unnamed, identity, problem, makes, noise = [] } = stored;
      if (typeof name !== 'string' || !stored.request?.line || !stored.response)
        throw new TypeError('it lacks its name, its request or its response');
      const field = misfitOfCase(stored);
      if (field) throw new TypeError(`its "${field}" holds a value of the wrong kind`);
      if (client !== undefined && !Number.isInteger(stored.turn)) throw new TypeError('it lacks its turn');
      const [request, observation] = [
        restoreRequest(stored.request, written(index, 'request')),
        restoreResponse(stored.response, written(index, 'response')),
      ];
      return {
        name,
        named: !unnamed,
        probe: stored.probe,
        identity,
        problem,
        request,
        observation,
        makes,
        noise: shared(noise),
        once: stored.askedOnce,
        client,
        ownCookies: stored.ownCookies,
      };
    } catch (error) {
      const line = text.slice(0, nodeAt(index)?.offset).split('\n').length;
      throw new UserError(`this case is damaged: ${(error as Error).message}`, {
        place: `${shown(path)}:${line}`,
        detail: RESTORE,
      });
    }
  });
  const turns = client === undefined ? undefined : cases.map(({ turn }) => turn as number);
  return { source, origin, keyId, redacted, watched, generated, cases: steps, turns };
}
