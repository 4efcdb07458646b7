import { type Header, headerOf, type Observation, unobserved } from '#core';
import { bodyOf } from '../body.js';
import { asRead, type Exchange, linkedCases, loneCase, splitLoneReads } from '../captures/exchanges.js';
import { Sample } from '../captures/sample.js';
import { Skips } from '../captures/skips.js';
import { Tally } from '../captures/tally.js';
import {
  type NoRequest,
  opensWebSocket,
  originOfHost,
  replayedHeaders,
  splitTarget,
  WEBSOCKET,
  whyNotReplayed,
} from '../raw-request.js';
import type { ReadCase, Reader } from '../reader.js';
import { parseMessage } from './message.js';
import { eachRecord, type GorRecord, LARGEST_RECORD } from './records.js';

/** How much of the start of a file is kept whole, so that its sessions replay. What follows is only sampled. */
const LINKED = { requests: 2000, bytes: 24 << 20 };
/** How much is held while responses are awaited. */
const WAITING = { requests: 500, bytes: 8 << 20 };
/** A longer response is not searched for made values. */
const LARGEST_SEARCHED = 1 << 20;
const NO_ANSWER = unobserved('the capture has no answer');

function readRequest({ payload, line }: GorRecord, file: string): Exchange | NoRequest {
  if (!payload) return `the record is larger than ${LARGEST_RECORD >> 20} MiB`;
  const message = parseMessage(payload, 'REQUEST');
  if (!message) return 'the record is not an HTTP request';
  const { method, headers, body, whole } = message;
  const refusal = opensWebSocket(headers) ? WEBSOCKET : whyNotReplayed(method);
  const target = splitTarget(message.target);
  if (refusal || !target) return refusal ?? 'it asks for no path in UTF-8';
  return {
    request: { method, url: target.url, headers: replayedHeaders(headers), ...bodyOf(body) },
    observation: NO_ANSWER,
    origin: target.origin ?? originOfHost(headerOf(headers, 'host')),
    address: headerOf(headers, 'x-real-ip') ?? headerOf(headers, 'x-forwarded-for'),
    line,
    problem: whole ? undefined : `${file}:${line}: this request's body is not as long as its headers say`,
  };
}

function readAnswer({ payload }: GorRecord, withBody: boolean): Observation {
  const message = payload && parseMessage(payload, 'RESPONSE');
  if (!message) return NO_ANSWER;
  const headers = message.headers.map(([name, value]): Header => [name.toLowerCase(), value]);
  const body = withBody && message.body.length <= LARGEST_SEARCHED ? message.body : Buffer.alloc(0);
  return { kind: 'answer', status: message.status, headers, body, time: 0, took: 0 };
}

export const goReplayReader: Reader = {
  title: 'GoReplay files',
  extensions: ['.gor'],
  recognises: (input) =>
    input.extension === '.gor' || /^\s*[123] [\da-f]{8,} \d{10,}[ \d-]*\r?\n(?:[A-Z]+ \S+ )?HTTP\//.test(input.head),
  async read(input, { file, endpoints }) {
    const [sample, tally, skips] = [new Sample(endpoints), new Tally(), new Skips(file)];
    const first = new Set<Exchange>();
    const waiting = new Map<string, { exchange: Exchange; size: number }>();
    const held = { first: 0, waiting: 0 };
    let firstSampled: number | undefined;
    let inSessions: ReadCase[] | undefined;

    /** Done before anything later is sampled, so that the sample is taken in the order of the file. */
    function linkFirst(): ReadCase[] {
      if (inSessions) return inSessions;
      const { sessions, lone } = splitLoneReads(linkedCases([...first], endpoints), endpoints);
      for (const item of lone) sample.offer(item);
      for (const exchange of first) exchange.observation = NO_ANSWER;
      inSessions = sessions;
      return sessions;
    }

    function settle(id: string): void {
      const { exchange, size = 0 } = waiting.get(id) ?? {};
      waiting.delete(id);
      held.waiting -= size;
      if (!exchange || first.has(exchange)) return;
      linkFirst();
      sample.offer(loneCase(exchange));
    }

    function takeRequest(record: GorRecord): void {
      const [exchange, size] = [readRequest(record, file), record.payload?.length ?? 0];
      if (typeof exchange === 'string') {
        skips.add(record.line, exchange);
        return;
      }
      tally.add(asRead(exchange), size);
      if (first.size < LINKED.requests && held.first < LINKED.bytes) {
        first.add(exchange);
        held.first += size;
      } else firstSampled ??= record.line;
      settle(record.id);
      waiting.set(record.id, { exchange, size });
      held.waiting += size;
      while (waiting.size > WAITING.requests || held.waiting > WAITING.bytes)
        settle(waiting.keys().next().value as string);
    }

    function takeResponse(record: GorRecord): void {
      const exchange = waiting.get(record.id)?.exchange;
      if (!exchange) return;
      const linked = first.has(exchange) && held.first < 2 * LINKED.bytes;
      exchange.observation = readAnswer(record, linked);
      if (exchange.observation.kind === 'answer') held.first += exchange.observation.body.length;
      settle(record.id);
    }

    await eachRecord(input, (record) => {
      if (record.type === '1') takeRequest(record);
      else if (record.type === '2') takeResponse(record);
      else if (!record.type) skips.add(record.line, 'the record has no GoReplay header');
    });
    for (const id of waiting.keys()) settle(id);
    const sessions = linkFirst();
    const cases = [...sessions, ...sample.cases];
    const cut = `Sessions in ${file} are followed up to line ${firstSampled}. Later requests are sampled one by one, with the credentials and ids that they had`;
    const notices = [...(firstSampled && sessions.length > 0 ? [cut] : []), ...sample.notices(file)];
    return {
      ...tally.conclude(
        file,
        cases.sort((one, other) => one.line - other.line),
        notices,
      ),
      skipped: skips.all,
    };
  },
};
