import { DECOMPRESS, type Header, headerOf, LIMITS, percentEncode, withoutHeader } from '#core';

interface Message {
  headers: readonly Header[];
  body: Buffer;
}

/** Texts, and what is to stand in their place. */
export type Swaps = readonly (readonly [from: string, to: string])[];

/** Stands for a dependency's origin in all that is compared or stored. The name is reserved and never resolves. */
export const neutralOrigin = (name: string): string => `http://${name.toLowerCase()}.dependency.invalid`;

/** One origin for another, however a body or a header spells it. */
export function originSwaps(from: string, to: string): Swaps {
  const [old, next] = [new URL(from), new URL(to)];
  const spellings = [String, (text: string) => text.replaceAll('/', '\\/'), percentEncode];
  const whole = spellings.map((spell) => [spell(old.origin), spell(next.origin)] as const);
  return old.port ? [...whole, [old.host, next.host]] : whole;
}

/** What goes on with a longer name or port is another address. A trace id is none. */
const GOES_ON = /^(?:[\w-]|[.:]\w|%3A\d)/;

export function swappedText(text: string, swaps: Swaps): string {
  let result = text;
  for (const [from, to] of swaps) {
    if (!result.includes(from)) continue;
    result = result.replaceAll(from, (_, at: number, whole: string) =>
      /[.:%]/.test(from) && GOES_ON.test(whole.slice(at + from.length, at + from.length + 4)) ? from : to,
    );
  }
  return result;
}

export function swappedBytes(bytes: Buffer, swaps: Swaps): Buffer {
  const found = swaps.filter(([from]) => bytes.includes(from));
  return found.length === 0 ? bytes : Buffer.from(swappedText(bytes.toString('latin1'), found), 'latin1');
}

export function swapped<Own extends Message>(message: Own, swaps: Swaps): Own {
  const headers = message.headers.map(([name, value]): Header => [name, swappedText(value, swaps)]);
  return { ...message, headers, body: swappedBytes(message.body, swaps) };
}

/** The message with its body decompressed. One that cannot be stays as it is. */
export function uncompressed<Own extends Message>(message: Own): Own {
  const coding = headerOf(message.headers, 'content-encoding')?.toLowerCase() ?? '';
  try {
    const body =
      Object.hasOwn(DECOMPRESS, coding) && DECOMPRESS[coding]?.(message.body, { maxOutputLength: LIMITS.body });
    return body ? { ...message, headers: withoutHeader(message.headers, 'content-encoding'), body } : message;
  } catch {
    return message;
  }
}
