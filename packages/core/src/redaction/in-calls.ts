import { disjoint, type Span } from '../support/text.js';
import { looksRandom } from '../tokens/random.js';
import { unescapeJson } from './escapes.js';
import { type FoundSecret, findSecrets } from './find-secrets.js';
import { findHeaderSecrets, secretsInAnswer } from './in-headers.js';

/* Outgoing calls and their replies are kept as JSON, where a header or a query no longer looks like one. */

const STRING = String.raw`[^"\\]*(?:\\.[^"\\]*)*`;
const TOKEN = new RegExp(String.raw`"(${STRING})"(:)?|\d[\d.eE+-]*|[{}]`, 'g');
const CARD_NAME = /card|^pan$|^cc/i;
const CARD_NUMBER = /^[3-6]\d{3}(?:[ -]?\d){9,15}$/;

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
      const value = bare ? token : (unescapeJson(inner) ?? inner);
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

function inLeaf(leaf: JsonLeaf, isReply: boolean): FoundSecret[] {
  const { start, end, name, holder, value, bare } = leaf;
  const whole = [{ start, end, name, value, ...(bare && { bare }) }];
  if (CARD_NUMBER.test(value) && (CARD_NAME.test(name) || CARD_NAME.test(holder))) return whole;
  if (bare) return [];
  if (holder === 'headers') return within(leaf, findHeaderSecrets(name.toLowerCase(), value));
  const isField = holder === 'query' || name.endsWith(']') || (!isReply && name === 'key' && looksRandom(value));
  if (isField && findSecrets(`?${new URLSearchParams([[name, value]])}`).some((it) => it.value === value)) return whole;
  // A webhook's path is known by the host before it.
  const lead = name === 'path' ? 'hooks.slack.com' : '';
  return lead || end - start > value.length ? within(leaf, findSecrets(lead + value), lead.length) : [];
}

/** The secrets in a part that holds outgoing calls, or their replies. */
export function secretsInCalls(json: string, isReply: boolean): FoundSecret[] {
  const leaves = leavesIn(json);
  // In a header the scheme, or a cookie's name, stays beside the mark.
  const inHeaders = new Set(
    leaves.flatMap(({ holder, start, bare }) => (holder === 'headers' && !bare ? [start] : [])),
  );
  const named = (isReply ? secretsInAnswer : findSecrets)(json).filter(({ start }) => !inHeaders.has(start));
  return disjoint([...leaves.flatMap((leaf) => inLeaf(leaf, isReply)), ...named]);
}
