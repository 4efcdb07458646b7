import { LIMITS, lazy } from '#core';

interface Parser {
  [callback: number]: unknown;
  initialize(type: number, resource: object, mostHeaderBytes: number, leniency: number): void;
  /** Gives how many bytes it took. */
  execute(bytes: Buffer): number | Error;
  finish(): Error | undefined;
  close(): void;
}

type Constant =
  'RESPONSE' | 'kLenientAll' | `kOn${'MessageBegin' | 'Headers' | 'HeadersComplete' | 'Body' | 'MessageComplete'}`;

/** Node's build of llhttp, on which `node:http` runs. */
const library = lazy<{ HTTPParser: (new () => Parser) & Record<Constant, number> }>('node:_http_common');

/** What makes llhttp stop after a message's head, and give the rest of the bytes back. */
const STOP = 2;

export interface Head {
  status: number;
  reason: string;
  headers: string[];
  keepAlive: boolean;
}

export interface ParserEvents {
  /** Says whether the parser is to read the body too. */
  head(head: Head): boolean;
  body(chunk: Buffer): void;
  end(trailers: string[]): void;
  /** Another message follows the one that has ended. */
  surplus(): void;
}

/** Reads one response after another: all that is legal in HTTP/1.1, and what old servers get wrong. */
export class ResponseParser {
  private readonly parser = new (library().HTTPParser)();
  /** Headers come in instalments once there are many, and so do trailers. */
  private earlier: string[] = [];
  private inBody = false;
  private ended = false;

  constructor(events: ParserEvents) {
    const { parser } = this;
    const { HTTPParser } = library();
    parser[HTTPParser.kOnMessageBegin] = (): unknown => this.ended && events.surplus();
    parser[HTTPParser.kOnHeaders] = (headers: string[]): unknown => this.earlier.push(...headers);
    parser[HTTPParser.kOnHeadersComplete] = (
      ...[, , headers, , , status, reason, , keepAlive]: HeadArguments
    ): number => {
      this.inBody =
        !this.ended && events.head({ status, reason, headers: headers ?? this.earlier.splice(0), keepAlive });
      return this.inBody ? 0 : STOP;
    };
    parser[HTTPParser.kOnBody] = (chunk: Buffer): void => events.body(chunk);
    parser[HTTPParser.kOnMessageComplete] = (): void => {
      if (!this.inBody) return;
      this.inBody = false;
      this.ended = true;
      events.end(this.earlier.splice(0));
    };
  }

  /** Makes it ready for a response. */
  reset(): void {
    const { HTTPParser } = library();
    this.ended = false;
    this.parser.initialize(HTTPParser.RESPONSE, this, LIMITS.headers, HTTPParser.kLenientAll);
  }

  /** Gives how many of the bytes it took. */
  take(bytes: Buffer): number | Error {
    return this.parser.execute(bytes);
  }

  /** Tells it that no more will come, which ends a body of no stated length. */
  finish(): void {
    this.parser.finish();
  }

  close(): void {
    this.parser.close();
  }
}

type HeadArguments = [
  major: number,
  minor: number,
  headers: string[] | undefined,
  method: undefined,
  url: undefined,
  status: number,
  reason: string,
  upgrade: boolean,
  keepAlive: boolean,
];
