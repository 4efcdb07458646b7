import { asBytes, literal, SAFE_METHODS } from '#core';
import { Sample } from '../captures/sample.js';
import { Skips } from '../captures/skips.js';
import { Tally } from '../captures/tally.js';
import type { InputText } from '../input-text.js';
import {
  type NoRequest,
  originOfHost,
  replayedHeaders,
  splitTarget,
  WEBSOCKET,
  whyNotReplayed,
} from '../raw-request.js';
import type { ReadCase, Reader } from '../reader.js';
import { readLine } from './line.js';
import type { Logged } from './logged.js';

const LONGEST_ENTRY = 64 * 1024;
/** Databases keep binary files that are named like logs, and start with control characters. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it finds
const BINARY = /^.{0,32}[\x01-\x08\x0e-\x1a]{2}/s;

function requestsInHead({ head }: InputText): Logged[] {
  return head
    .split(/\r?\n/)
    .map((line) => readLine(asBytes(line)))
    .filter((read) => typeof read !== 'string');
}

class LogReader {
  /** Whether the log writes whole URLs. In any other, one is a scanner looking for an open proxy. */
  private readonly wholeUrls: boolean;
  private last: [host?: string, origin?: string] = [];

  constructor(private readonly input: InputText) {
    const first = requestsInHead(input);
    this.wholeUrls = first.filter(({ target }) => !target.startsWith('/')).length * 2 >= first.length;
  }

  private originOf({ host, secure }: Logged): string | undefined {
    if (host !== this.last[0]) this.last = [host, originOfHost(host, secure)];
    return this.last[1];
  }

  read(text: string, line: number): ReadCase | NoRequest {
    if (text.length > LONGEST_ENTRY) return `the line is longer than ${LONGEST_ENTRY >> 10} KiB`;
    const logged = readLine(text);
    if (typeof logged === 'string') return logged;
    const { method, status, received, headers } = logged;
    const refusal = status === 101 ? WEBSOCKET : whyNotReplayed(method);
    const target = splitTarget(logged.target);
    if (refusal || !target)
      return refusal ?? (logged.target.startsWith('/') ? 'its URL is not UTF-8' : 'it asks for no path');
    if (target.origin && !this.wholeUrls) return 'it asks the server to be a proxy for another host';
    const item: ReadCase = {
      request: {
        method,
        url: literal(target.url),
        headers: headers ? replayedHeaders(headers).map(([name, value]) => [name, literal(value)]) : [],
      },
      origin: target.origin ?? this.originOf(logged),
      capturedStatus: status,
      line,
    };
    const hadBody = received === undefined || Number.isNaN(received) ? method !== 'DELETE' : received > 0;
    if (SAFE_METHODS.has(method) || !hadBody) return item;
    const advice = 'Add a whole request for each such endpoint to another input, and record both together';
    return {
      ...item,
      lacksBody: true,
      problem: `${this.input.place}: a log does not hold the bodies of requests\n${advice}`,
    };
  }
}

export const accessLogReader: Reader = {
  title: 'access logs',
  extensions: ['.log', '_log', '.log.[0-9]', '.log.[0-9][0-9]', '.log-[0-9]*', '.jsonl', '.ndjson'],
  recognises: (input) => requestsInHead(input).length > 0,
  presumes: ({ extension, head }) => extension === '.log' && !BINARY.test(head),
  async read(input, { file, endpoints }) {
    const [reader, sample, tally, skips] = [new LogReader(input), new Sample(endpoints), new Tally(), new Skips(file)];
    await input.eachLine((text, line) => {
      if (text.trim() === '') return;
      const item = reader.read(text, line);
      if (typeof item === 'string') return skips.add(line, item);
      tally.add(item, text.length);
      sample.offer(item);
    });
    return { ...tally.conclude(file, sample.cases, sample.notices(file)), skipped: skips.all };
  },
};
