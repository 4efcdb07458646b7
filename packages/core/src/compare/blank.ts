import { descend, itemsAt } from '../places/place-tree.js';
import { type Span, splice } from '../support/text.js';
import { locate } from '../tokens/locate.js';
import { isDuring, readTime, TIME } from '../tokens/time.js';
import { isFields, noFields, textOf, type Value } from '../values/value.js';
import type { TokenNoise } from '../vocabulary/golden.js';
import type { Side } from '../vocabulary/observation.js';
import { OWN_HOST, OWN_ORIGIN } from '../vocabulary/observation.js';
import type { At, Attached, Setting } from './comparison.js';
import { has } from './comparison.js';

export interface Hole extends Span {
  rule: TokenNoise;
  token: string;
}

export function tokenRules(attached: readonly Attached[]): TokenNoise[] {
  if (has(attached, 'strict')) return [];
  return attached.flatMap((it) => (it.type === 'noise' && 'varies' in it.noise ? [it.noise] : []));
}

/** The tokens that the rules find in a text, in order. A rule that finds none is passed over. */
export function holesIn(text: string, rules: readonly TokenNoise[]): Hole[] {
  const holes: Hole[] = [];
  let misses = 0;
  for (const rule of rules) {
    const span = locate(text, rule, rule.varies, holes.at(-1)?.end ?? 0);
    if (span) holes.push({ ...span, rule, token: text.slice(span.start, span.end) });
    // Each miss reads the rest of the text.
    else if (++misses > 20) break;
  }
  return holes;
}

const CONTINUES_TOKEN = /[\w+/=%.~-]/;

/** What stands in B's text where A's has its holes. A token of another kind is taken whole, so that it can be reported as one. */
export function partnersIn(text: string, holes: readonly Hole[], ofA: string): Hole[] {
  if (holes[0]?.token === ofA) return [{ ...holes[0], end: text.length, token: text }];
  const partners: Hole[] = [];
  for (const { rule, end } of holes) {
    const from = partners.at(-1)?.end ?? 0;
    const next = ofA[end] ?? '';
    const exact = locate(text, rule, rule.varies, from);
    const isWhole = exact && ((text[exact.end] ?? '') === next || !CONTINUES_TOKEN.test(text[exact.end] ?? ''));
    const before = CONTINUES_TOKEN.test(next) ? /^.[A-Za-z]*/.exec(ofA.slice(end, end + 12))?.[0] : undefined;
    const span = isWhole ? exact : (locate(text, { ...rule, before }, 'token', from) ?? exact);
    // With one hole gone, the texts differ whatever the others hold.
    if (!span) break;
    partners.push({ ...span, rule, token: text.slice(span.start, span.end) });
  }
  return partners;
}

const ANY_TIME = new RegExp(TIME, 'g');

/** A text in A's terms with whatever changes from run to run blanked out. */
export function blankText(text: string, rules: readonly TokenNoise[], side: Side, { made, calls }: Setting): string {
  const holed = hollow(text, holesIn(text, rules));
  const call = calls[side];
  return made
    .blank(holed)
    .replaceAll(OWN_ORIGIN, '{own origin}')
    .replaceAll(OWN_HOST, '{own host}')
    .replace(ANY_TIME, (token) => {
      const time = readTime(token, call.time);
      return time?.step === 1000 && isDuring(time, made.began?.[side] ?? call.time, call) ? '{clock}' : token;
    });
}

/** A value as findings show it and acceptances name it: the same in every run. */
export function blank(value: Value | undefined, at: At, side: Side, setting: Setting): Value | undefined {
  const attached = itemsAt(at);
  if (value !== undefined && has(attached, 'ignore')) return '{ignored}';
  const inner = (key: string | number, child: Value): Value =>
    blank(child, descend(at, key, child), side, setting) as Value;
  if (Array.isArray(value)) return value.map((item, index) => inner(index, item));
  if (isFields(value)) {
    const fields = noFields();
    for (const [name, child] of Object.entries(value)) fields[name] = inner(name, child);
    return fields;
  }
  const text = textOf(value);
  if (text === undefined) return value;
  const blanked = blankText(side === 'b' ? setting.made.translate(text) : text, tokenRules(attached), side, setting);
  return blanked === text ? value : blanked;
}

/** A text with the name of each hole's kind in its place. */
export const hollow = (text: string, holes: readonly Hole[]): string =>
  splice(text, holes, ({ rule }) => `{${rule.varies}}`);
