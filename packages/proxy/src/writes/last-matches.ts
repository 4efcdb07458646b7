import { crc32 } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { type Answer, credentialOf, type HttpRequest } from '#core';

const LONGEST = 256 * 1024;

const keyOf = (request: HttpRequest): number => crc32(`${request.url} ${request.body} ${credentialOf(request)}`);
const sumOf = ({ body, status }: Answer): number => crc32(body, status);

/** Remembers what each side gave when a read last matched, to tell later which of them has moved. */
export class LastMatches {
  private readonly matches = new LRUCache<number, { a: number; b: number; missed: number }>({ max: 10_000 });

  /** `missed` is how many writes B has gone without so far. */
  note(request: HttpRequest, a: Answer, b: Answer, missed: number): void {
    if (a.body.length > LONGEST) return;
    const sum = sumOf(a);
    this.matches.set(keyOf(request), {
      a: sum,
      b: a.body === b.body && a.status === b.status ? sum : sumOf(b),
      missed,
    });
  }

  /** The side that alone has changed its answer since. A counts only if B has missed a write in between. */
  whoMoved(request: HttpRequest, a: Answer, b: Answer, missed: number): 'a' | 'b' | undefined {
    const last = this.matches.get(keyOf(request));
    if (!last) return undefined;
    const [aHeld, bHeld] = [last.a === sumOf(a), last.b === sumOf(b)];
    if (aHeld === bHeld) return undefined;
    return aHeld ? 'b' : missed > last.missed ? 'a' : undefined;
  }
}
