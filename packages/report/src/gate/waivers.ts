import { dayOf, distinct, type GateConfig, listed, tableEndpoint, type Waiver } from '#core';
import { dataRuns } from '../data-runs.js';
import type { Judge } from './criteria.js';
import { type Criterion, type Facts, narrowed } from './facts.js';
import { isBucket } from './known-endpoints.js';
import type { AppliedWaiver } from './result.js';

export const UNWAIVABLE: readonly string[] = ['suite', 'findings'];

/** A waiver that still holds. With no criterion, it declares its endpoints out of scope. */
export interface Grant extends Omit<Waiver, 'criterion'> {
  criterion?: string;
  /** The known endpoints that it names. Absent where it is for all. */
  covers?: ReadonlySet<string>;
}

const plain = (endpoint: string): string =>
  endpoint
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/^[a-z]+ /i, (method) => method.toUpperCase())
    .replace(/\{[^{}]*\}|(?<=\/):\w+/g, '{}');

/** Only `*` is a wildcard, so that a waiver for `/users/{id}` does not reach `/users/me`. With no method it is for each. */
export function matcher(written: string): (endpoint: string) => boolean {
  const parts = plain(written.trim().startsWith('/') ? `* ${written}` : written).split(/\*+/);
  const escaped = parts.map((part) => part.replace(/[^\w\s]/g, '\\$&'));
  const pattern = new RegExp(`^${escaped.join('.*').replace(/^\.\* /, '\\S+ ')}$`);
  return (endpoint) => pattern.test(plain(endpoint));
}

export function titleOf({ criterion, endpoint, group }: Grant): string {
  const subject = group === undefined ? endpoint && listed([endpoint].flat()) : `the group ${group}`;
  return criterion ? `The waiver of ${criterion}${subject ? ` for ${subject}` : ''}` : `"outOfScope" for ${subject}`;
}

/** The config's waivers that hold today, and what is wrong with the others. */
export function grantsOf(facts: Facts): { grants: Grant[]; notices: string[] } {
  const { settings, known, cases, endpoints, now } = facts;
  const tables = dataRuns(facts).at(-1)?.scope.tables.map(tableEndpoint) ?? [];
  const names = distinct([...known.keys(), ...cases.map(({ endpoint }) => endpoint), ...tables]).filter(
    (it) => !isBucket(it),
  );
  const today = dayOf(now);
  const notices: string[] = [];
  const written: Grant[] = [...(settings.waivers ?? []), ...(settings.outOfScope ?? [])];
  const grants = written.flatMap((grant): Grant[] => {
    const { endpoint, group, until } = grant;
    if (until !== undefined && until < today) {
      notices.push(`${titleOf(grant)} expired on ${until}`);
      return [];
    }
    if (endpoint === undefined && group === undefined) return [grant];
    const covers = [endpoint ?? '*'].flat().flatMap((pattern) => {
      const found = names
        .filter(matcher(pattern))
        .filter((it) => (group ?? endpoints.groupOf(it)) === endpoints.groupOf(it));
      if (found.length === 0)
        notices.push(`${titleOf({ ...grant, endpoint: pattern })} names no known endpoint. Correct it, or remove it`);
      return found;
    });
    return covers.length > 0 ? [{ ...grant, covers: new Set(covers) }] : [];
  });
  return { grants, notices };
}

/** The grants that bear on a criterion. */
export const grantsFor = ({ name, whole }: Pick<Judge, 'name' | 'whole'>, grants: readonly Grant[]): Grant[] =>
  UNWAIVABLE.includes(name) ? [] : grants.filter(({ criterion }) => (criterion ? criterion === name : !whole));

/** The facts without the endpoints that are waived, and with the settings that are lowered. */
export function underGrants(facts: Facts, grants: readonly Grant[]): Facts {
  if (grants.length === 0) return facts;
  const lowered = (settings: GateConfig, { criterion, lower }: Grant): GateConfig =>
    criterion && lower
      ? { ...settings, [criterion]: { ...(settings[criterion as keyof GateConfig] as object), ...lower } }
      : settings;
  const settings = grants.filter(({ covers }) => !covers).reduce(lowered, facts.settings);
  return {
    ...narrowed(facts, (endpoint) => !grants.some(({ lower, covers }) => !lower && (covers?.has(endpoint) ?? true))),
    settings,
    settingsAt: (endpoint) => grants.filter(({ covers }) => covers?.has(endpoint)).reduce(lowered, settings),
  };
}

function applied({ criterion, reason, until, lower, covers }: Grant, facts: Facts, needed: boolean): AppliedWaiver {
  const kind = criterion === undefined ? 'out of scope' : lower ? 'lowered' : 'waived';
  const endpoints = covers && [...covers].filter(facts.inScope);
  const to = lower ? ` to ${listed(Object.entries(lower).map(([name, value]) => `${name} ${value}`))}` : '';
  const where = endpoints ? `${kind === 'out of scope' ? ',' : ' for'} ${listed(endpoints, 4)}` : '';
  const spare = needed || !criterion ? '' : ' (no longer needed)';
  const text = `${kind}${to}${where}${until ? ` until ${until}` : ''}: ${reason}${spare}`;
  return { kind, text, reason, until, lower, endpoints, needed };
}

/** A criterion's verdict under the waivers, each of which it then lists. */
export function judgeWaived(criterion: Judge, facts: Facts, all: readonly Grant[]): Criterion | undefined {
  const { name, judge, general } = criterion;
  const grants = grantsFor(criterion, all).filter(({ covers }) => !covers || [...covers].some(facts.inScope));
  const bare = judge(facts);
  if (!bare || bare.unexamined || grants.length === 0) return bare;

  const under = (some: readonly Grant[]): Criterion => {
    const left = underGrants(facts, some);
    const nothingLeft =
      some.some(({ lower, covers }) => !lower && !covers) ||
      (!general && left.known.size === 0 && facts.known.size > 0);
    if (!nothingLeft) return judge(left) ?? bare;
    return bare.verdict === 'pass' ? bare : { name, verdict: 'pass', detail: `waived, though ${bare.detail}` };
  };
  const result = under(grants);
  const isNeeded = (grant: Grant): boolean => {
    if (bare.verdict === 'pass') return false;
    if (result.verdict === 'pass') return under(grants.filter((it) => it !== grant)).verdict !== 'pass';
    return !grant.covers || judge(narrowed(facts, (it) => grant.covers?.has(it) ?? true))?.verdict !== 'pass';
  };
  const needs = grants.map(isNeeded);
  // Of two waivers that say the same, neither is needed alone.
  if (bare.verdict !== 'pass' && result.verdict === 'pass' && !needs.includes(true)) needs.fill(true);
  // What the waivers left may show nothing, but the criterion was examined.
  const { unexamined: _, ...judged } = result;
  return { ...judged, waivers: grants.map((grant, index) => applied(grant, facts, needs[index] ?? true)) };
}
