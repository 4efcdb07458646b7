import {
  distinct,
  entryOf,
  groupBy,
  holdsGroup,
  isTableEndpoint,
  listed,
  parseDuration,
  tableEndpoint,
  UserError,
  worstVerdict,
} from '#core';
import type { Evidence } from '#store';
import { latenciesOf } from '../latency.js';
import { findingsOf, standingDivergences } from '../open-findings.js';
import { resolvedFindings } from '../resolutions.js';
import { checksInScope } from './checks.js';
import { confidenceOf } from './confidence.js';
import { countedRuns, type Whose } from './counted-runs.js';
import { CRITERIA, criteriaFor, type Judge } from './criteria.js';
import { strayCovers } from './effects.js';
import { endpointResults } from './endpoint-results.js';
import { type Criterion, type Facts, type Given, narrowed, type Sources } from './facts.js';
import { goldenCases } from './golden-cases.js';
import { isBucket, knownEndpoints } from './known-endpoints.js';
import type { GateResult, GroupResult } from './result.js';
import { countedTraffic } from './shadow.js';
import { grantsOf, judgeWaived, titleOf, UNWAIVABLE } from './waivers.js';

const verdictOf = (items: readonly Pick<Criterion, 'verdict'>[]) => worstVerdict(items.map(({ verdict }) => verdict));

function checkWaivers({ waivers = [] }: Given['settings']): void {
  const names = CRITERIA.map(({ name }) => name).filter((name) => !UNWAIVABLE.includes(name));
  for (const [index, { criterion, endpoint, group }] of waivers.entries()) {
    const place = `gate.waivers[${index}]`;
    if (!names.includes(criterion))
      throw new UserError(`"${criterion}" is not a criterion that can be waived`, {
        place,
        detail: `Those are ${listed(names, 20)}. A difference that is meant is accepted with: equiv accept`,
      });
    if ((endpoint ?? group) !== undefined && CRITERIA.some(({ name, whole }) => whole && name === criterion))
      throw new UserError(`${criterion} is about B as a whole, so its waiver takes no endpoint or group`, { place });
  }
}

function factsOf(sources: Sources): Facts {
  const known = knownEndpoints(sources);
  return {
    ...sources,
    inScope: () => true,
    settingsAt: () => sources.settings,
    known,
    cases: goldenCases(sources),
    standing: standingDivergences(sources.runs, sources.ledger, sources.goldens, sources.lenient),
    traffic: countedTraffic(sources, known),
  };
}

/** The whole is no better than its worst group. */
function heldBy(groups: readonly GroupResult[], criterion: Criterion): Criterion {
  const own = groups.flatMap(({ name, criteria }) =>
    criteria.filter((it) => it.name === criterion.name).map((it) => ({ ...it, detail: `in ${name}, ${it.detail}` })),
  );
  const verdict = verdictOf([criterion, ...own]);
  const worst = verdict === criterion.verdict ? undefined : own.find((it) => it.verdict === verdict);
  return worst ? { ...worst, waivers: criterion.waivers } : criterion;
}

/** Can A be switched off? */
export function judgeGate(evidence: Evidence, whose: Whose, given: Given): { result: GateResult; facts: Facts } {
  const { settings, endpoints, group } = given;
  checkWaivers(settings);
  const now = Date.now();
  const { target, runs, isA, notices: uncounted } = countedRuns(evidence.runs, whose, settings.environments ?? [], now);
  const all = factsOf({
    ...given,
    group: undefined,
    runs,
    isA,
    now,
    maxAge: parseDuration(settings.maxAge ?? '24h'),
  });
  const { grants, notices } = grantsOf(all);
  const rows = groupBy(endpointResults(all, grants), ({ name }) => endpoints.groupOf(name));
  const names = distinct([...rows.keys(), ...given.pending]).sort();
  if (group !== undefined && !names.includes(group))
    throw new UserError(`there is no group "${group}"`, { detail: `The groups are ${listed(names, 20) || 'none'}` });

  all.checks = given.checks.map((check) => {
    if (check.group === undefined || names.includes(check.group)) return check;
    notices.push(`The check ${check.id} names no known group, so it holds every group. Correct "${check.group}"`);
    return { ...check, misplaced: true };
  });

  const groupsOf = new Map<string, string>();
  const tables = new Map(
    Object.entries(given.data.settings.tables ?? {}).map(([name, it]) => [tableEndpoint(name), it]),
  );
  const isIn = (endpoint: string, name: string): boolean => {
    if (isTableEndpoint(endpoint))
      return holdsGroup(tables.get(endpoint), name) || !names.some((it) => holdsGroup(tables.get(endpoint), it));
    // A bucket of paths past the cap could hold any group's.
    return isBucket(endpoint) || entryOf(groupsOf, endpoint, () => endpoints.groupOf(endpoint)) === name;
  };
  const within = (name: string): Facts => ({
    ...narrowed(all, (it) => isIn(it, name)),
    group: name,
    pending: given.pending.filter((it) => it === name),
  });
  const damage: Criterion = {
    name: 'evidence',
    verdict: 'unproven',
    detail: `${listed(evidence.damaged)}. What is missing could be a divergence`,
  };
  const judges = criteriaFor(all);
  const ofWhole = new Map(judges.filter(({ whole }) => whole).map((it) => [it, judgeWaived(it, all, grants)]));
  const judged = (judge: Judge, facts: Facts) => (judge.whole ? ofWhole.get(judge) : judgeWaived(judge, facts, grants));
  const criteriaOf = (facts: Facts): Criterion[] => [
    ...judges
      .flatMap((judge) => judged(judge, facts) ?? [])
      .map((it) => ({ ...it, command: it.command && given.spell(it.command, target), waivers: it.waivers ?? [] })),
    ...(evidence.damaged.length > 0 ? [{ ...damage, waivers: [] }] : []),
  ];

  const groups = (group === undefined ? names : [group]).map((name): GroupResult => {
    const criteria = criteriaOf(within(name));
    const pending = given.pending.includes(name);
    return { name, verdict: verdictOf(criteria), pending, criteria, endpoints: rows.get(name) ?? [] };
  });
  const facts = group === undefined ? all : within(group);
  const criteria = criteriaOf(facts).map((it) => heldBy(groups, it));

  for (const { finding, until } of given.ledger.expired)
    notices.push(`The acceptance of ${finding} expired on ${until}`);
  for (const grant of grants)
    if (grant.criterion && !criteria.some(({ name, unexamined }) => name === grant.criterion && !unexamined))
      notices.push(`${titleOf(grant)} is not needed, since that was not examined`);
  const result: GateResult = {
    verdict: verdictOf([...criteria, ...groups]),
    target,
    build: given.build.kind === 'known' ? given.build.build : undefined,
    group,
    time: new Date(all.now).toISOString(),
    criteria,
    groups,
    audit: given.audit,
    confidence: confidenceOf(groups.flatMap((it) => it.endpoints)),
    findings: findingsOf(facts.standing),
    resolved: resolvedFindings(runs, all.standing).filter((it) => it.endpoints.some(facts.inScope)),
    checks: checksInScope(facts),
    latency: latenciesOf(facts),
    notices: [...notices, ...strayCovers(all), ...uncounted],
  };
  return { result, facts };
}
