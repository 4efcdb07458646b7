import { parseJson } from '../formats/json.js';
import { isKind } from '../tokens/kinds.js';
import { readTime } from '../tokens/time.js';
import { distance, onOneScale } from '../values/number.js';
import { textOf, toPlain, type Value } from '../values/value.js';
import { messageOf, UserError } from '../vocabulary/error.js';
import type { Side } from '../vocabulary/observation.js';
import type { Rule } from '../vocabulary/rule.js';

/** `made` is the same, provided that the two map one to one through the flow. Undefined is no opinion. */
export type Ruling = boolean | 'made' | undefined;
export type Compare = (a: Value | undefined, b: Value | undefined) => Ruling;

/** The core that every rule is built from. */
export type Action =
  | { type: 'ignore' }
  | { type: 'compare'; compare: Compare }
  | { type: 'transform'; transform: (value: Value, side: Side) => Value | undefined }
  | { type: 'pattern'; pattern: RegExp; compare: Compare }
  | { type: 'list'; unordered?: boolean; key?: readonly string[] }
  | { type: 'strict' };

/** `below` says that the action also holds for everything inside its place. */
type Placed = Action & { below?: boolean };

function regExpOf(written: string | RegExp, wrap: (source: string) => string, extraFlag = ''): RegExp {
  const { source, flags } = typeof written === 'string' ? { source: written, flags: '' } : written;
  try {
    return new RegExp(wrap(source), flags.replace(/[gy]/g, '') + extraFlag);
  } catch (error) {
    throw new UserError(messageOf(error));
  }
}

const FORMATS = ['uuid', 'objectid', 'hex', 'integer', 'number', 'date', 'jwt'] as const;

function formatTest(format: string | RegExp): (text: string) => boolean {
  const named = FORMATS.find((name) => name === `${format}`.toLowerCase());
  if (named) return (text) => (named === 'objectid' ? /^[\da-f]{24}$/.test(text) : isKind(named, text));
  const written = typeof format === 'string' ? /^\/(.+)\/$/s.exec(format)?.[1] : format;
  if (!written)
    throw new UserError(`"${format}" is not a format`, {
      detail: `Use ${FORMATS.join(', ')}, or a /regular expression/`,
    });
  const pattern = regExpOf(written, (source) => `^(?:${source})$`);
  return (text) => pattern.test(text);
}

const onTexts =
  (compare: (a: string, b: string, sameType: boolean) => Ruling): Compare =>
  (a, b) => {
    const [ours, theirs] = [textOf(a), textOf(b)];
    if (ours === undefined || theirs === undefined) return undefined;
    return compare(ours, theirs, (typeof a === 'string') === (typeof b === 'string')) || undefined;
  };

function within(tolerance: number): Compare {
  return onTexts((a, b, sameType) => {
    // Digits with a leading zero are a code, and no amount.
    if (/^0\d/.test(a) || /^0\d/.test(b)) return false;
    const [ours, theirs, allowed] = onOneScale([a, b, `${tolerance}`])?.integers ?? [];
    return sameType && allowed !== undefined && distance(ours as bigint, theirs as bigint) <= allowed;
  });
}

const finerThanMilliseconds = (text: string): string => /:\d\d\.\d{3}(\d*?)0*(?!\d)/.exec(text)?.[1] ?? '';

const sameInstant = onTexts((a, b) => {
  const [ours, theirs] = [readTime(a, 0), readTime(b, 0)];
  if (!ours || !theirs) return false;
  return Math.abs(ours.instant - theirs.instant) < 0.001 && finerThanMilliseconds(a) === finerThanMilliseconds(b);
});

function keepsFormat(format: string | RegExp): Compare {
  const fits = formatTest(format);
  const ruling = /^(?:date|number)$/i.test(`${format}`) || 'made';
  // A change of format may bring another type with it. Where A has the format too, there is no such change.
  return onTexts((a, b, sameType) => fits(b) && (sameType || !fits(a)) && ruling);
}

function usersOwn<Result>(rule: Rule, name: string, call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    throw new UserError(`the ${name} function of the rule at ${rule.at} failed: ${messageOf(error)}`);
  }
}

function comparisons(rule: Rule): { compare: Compare; below: boolean }[] {
  const { tolerance, format, compare } = rule;
  const own: Compare = (a, b) =>
    usersOwn(rule, 'compare', () => {
      const ruling = compare?.(toPlain(a), toPlain(b));
      if (ruling !== undefined && typeof ruling !== 'boolean')
        throw new TypeError('it must return true, false or undefined, and not wait');
      return ruling;
    });
  const inherited: (Compare | false | undefined)[] = [
    tolerance !== undefined && within(tolerance),
    rule.sameInstant && sameInstant,
    rule.nullEqualsAbsent && ((a, b) => (a ?? b ?? null) === null || undefined),
    rule.allowAdded && ((a) => a === undefined || undefined),
  ];
  const local = [format !== undefined && keepsFormat(format), compare && own];
  return [
    ...inherited.flatMap((it) => (it ? [{ compare: it, below: true }] : [])),
    ...local.flatMap((it) => (it ? [{ compare: it, below: false }] : [])),
  ];
}

/** What a user's transform function gave, as JSON. */
export function jsonOfTransformed(result: unknown): string {
  // Read as absent on both sides, a forgotten `return` would pass anything.
  if (result === undefined || result instanceof Promise) throw new TypeError('it must return a value, and not wait');
  return JSON.stringify(result, (_, item: unknown) => {
    if (item instanceof Map || item instanceof Set) return [...item];
    return typeof item === 'bigint' || (typeof item === 'number' && !Number.isFinite(item)) ? `${item}` : item;
  });
}

function transformation(rule: Rule): Action {
  const transform = (value: Value, side: Side): Value | undefined =>
    usersOwn(rule, 'transform', () =>
      parseJson(Buffer.from(jsonOfTransformed(rule.transform?.(toPlain(value), side)))),
    );
  return { type: 'transform', transform };
}

export function actionsOf(rule: Rule): Placed[] {
  if (rule.ignore && !rule.reason?.trim()) throw new UserError('"ignore" needs a "reason"');
  const compares = comparisons(rule);
  if (rule.pattern !== undefined) {
    if (!rule.ignore && compares.length === 0)
      throw new UserError('"pattern" needs "ignore", "tolerance", "format", "sameInstant" or "compare"');
    const compare: Compare = (a, b) =>
      rule.ignore || compares.map((it) => it.compare(a, b)).find((ruling) => ruling !== undefined);
    return [{ type: 'pattern', pattern: regExpOf(rule.pattern, String, 'g'), compare, below: true }];
  }
  const actions: Placed[] = compares.map((it) => ({ type: 'compare', ...it }));
  if (rule.ignore) actions.push({ type: 'ignore' });
  if (rule.transform) actions.push(transformation(rule));
  if (rule.strict) actions.push({ type: 'strict', below: true });
  if (rule.unordered || rule.key)
    actions.push({ type: 'list', unordered: rule.unordered, key: rule.key ? [rule.key].flat() : undefined });
  if (actions.length === 0)
    throw new UserError('the rule does not say how to compare', {
      detail: 'Add "ignore", "unordered", "tolerance" or another setting',
    });
  return actions;
}
