import type { Span } from '../support/text.js';
import { fromJson } from './escapes.js';
import type { FoundSecret } from './find-secrets.js';
import { STRING } from './matches.js';

const TOKEN = new RegExp(String.raw`"(${STRING})"(:)?|\d[\d.eE+-]*|[{}]`, 'g');

/** A string or a number in a JSON text. */
export interface JsonLeaf extends Span {
  name: string;
  /** The name of the object that holds it. */
  holder: string;
  value: string;
  bare: boolean;
}

export function leavesIn(json: string): JsonLeaf[] {
  const leaves: JsonLeaf[] = [];
  const holders: string[] = [];
  let name = '';
  for (const { 0: token, 1: inner, 2: colon, index } of json.matchAll(TOKEN)) {
    const bare = inner === undefined;
    if (token === '{') holders.push(name);
    else if (token === '}') name = holders.pop() ?? '';
    else if (colon) name = inner as string;
    else {
      const [start, end] = [index + Number(!bare), index + token.length - Number(!bare)];
      const value = bare ? token : fromJson(inner);
      leaves.push({ start, end, name, holder: holders.at(-1) ?? '', value, bare });
    }
  }
  return leaves;
}

/** What was found in a string's value, as it stands in the JSON. `lead` is the length of what was put before the value. */
export function within({ start, value }: JsonLeaf, found: readonly FoundSecret[], lead = 0): FoundSecret[] {
  let [read, written] = [0, start];
  const advance = (to: number): number => {
    written += JSON.stringify(value.slice(read, to - lead)).length - 2;
    read = to - lead;
    return written;
  };
  return found
    .filter((it) => it.start >= lead)
    .map(({ bare: _, ...it }) => ({ ...it, start: advance(it.start), end: advance(it.end) }));
}
