import { distinct, groupBy, isTableEndpoint } from '#core';
import { idsIn } from '../open-findings.js';
import type { Facts } from './facts.js';
import { isBucket } from './known-endpoints.js';
import type { EndpointResult } from './result.js';
import { shadowSettings } from './shadow.js';
import { suiteCounts } from './suite.js';
import { type Grant, grantsFor, underGrants } from './waivers.js';

/** How far each endpoint has come that is known, has a case, or has a finding. */
export function endpointResults(facts: Facts, grants: readonly Grant[]): EndpointResult[] {
  const cases = groupBy(facts.cases, ({ endpoint }) => endpoint);
  const standing = groupBy(facts.standing, ({ divergence }) => divergence.endpoint);
  const idOf = idsIn(facts.standing);
  const shadowed = underGrants(facts, grantsFor({ name: 'shadow' }, grants));
  return distinct([...facts.known.keys(), ...cases.keys(), ...standing.keys()])
    .filter((name) => !isBucket(name) && !isTableEndpoint(name))
    .sort()
    .map((name) => {
      const traffic = facts.traffic.get(name);
      return {
        name,
        covered: facts.known.get(name)?.covered ?? false,
        suite: suiteCounts(cases.get(name) ?? []),
        compared: traffic?.compared ?? 0,
        unverified: traffic?.unverified ?? 0,
        needed: traffic && shadowed.inScope(name) ? shadowSettings(shadowed, name).samples : 0,
        suiteAlone: !traffic,
        findings: distinct(standing.get(name)?.flatMap(({ open }) => open.map(({ finding }) => idOf(finding))) ?? []),
        outOfScope: grants.find(({ criterion, covers }) => !criterion && covers?.has(name))?.reason,
      };
    });
}
