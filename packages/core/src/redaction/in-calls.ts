import { disjoint } from '../support/text.js';
import { looksRandom } from '../tokens/random.js';
import { CARD_DIGITS } from './by-shape.js';
import { type FoundSecret, findSecrets } from './find-secrets.js';
import { findHeaderSecrets, secretsInAnswer } from './in-headers.js';
import { type JsonLeaf, leavesIn, within } from './json-leaves.js';

/* Outgoing calls and their replies are kept as JSON, where a header or a query no longer looks like one. */

const CARD_NAME = /card|^pan$|^cc/i;
const CARD_NUMBER = new RegExp(`^${CARD_DIGITS}$`);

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
