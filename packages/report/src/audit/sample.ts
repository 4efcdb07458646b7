import { type Answer, groupBy, plural, type Step, totalOf } from '#core';
import type { Audit } from './model.js';
import { PLACES_OF_A_SORT, type Site, Survey } from './sites.js';
import type { RuleSets, Suite } from './trial.js';

const MOST_ENDPOINTS = 400;
/** With more, each place is mutated in one case, and not in two. */
const FEW_ENDPOINTS = 100;
/** What one answer may take, as `workAt` counts it. */
const WORK_OF_AN_ANSWER = 3_000_000;

/** About how long one site of an answer takes, in bytes of JSON written and compared. */
export function workAt({ markup, format }: Site, { body, parts = [] }: Answer): number {
  const size = format ? parts.reduce((sum, part) => sum + part.body.length, body.length) : 0;
  return 2000 + size * (markup ? 8 : 1);
}

/** As many sites as the size of the answer allows, evenly spread, and one of each sort. */
export function affordable(sites: readonly Site[], answer: Answer): Site[] {
  const stride = Math.ceil(totalOf(sites, (site) => workAt(site, answer)) / WORK_OF_AN_ANSWER);
  const sorts = new Set<string>();
  return sites.filter(({ sort, format }, index) => {
    const isNew = !sorts.has(sort);
    if (format) sorts.add(sort);
    return isNew || !format || index % stride === 0;
  });
}

export interface Sample {
  cases: number;
  /** The steps that are to be mutated. */
  sites: Map<Step, Site[]>;
  unaudited: Audit['unaudited'];
  notices: string[];
}

/** Why a run could prove nothing by this step, whatever B answered. */
function whyUnverified({ observation: a, noise }: Step): string | undefined {
  if (a.kind !== 'answer') return `it holds no answer: ${a.reason}`;
  if (a.status === 429) return 'A answered 429: it was limiting the rate';
  return noise.some((rule) => rule.at === 'status' && 'unstable' in rule) ? 'A is too unstable at status' : undefined;
}

/** All that a rule or an accepted finding singles out and one of each group, and then others from group after group. */
function chooseEndpoints(names: readonly string[], suite: Suite, ruleSets: RuleSets): string[] {
  if (names.length <= MOST_ENDPOINTS) return [...names];
  const turns = new Map<string, number>();
  const rulesOf = (name: string): string =>
    `${suite.rules.map((rule, index) => !rule.endpoint || ruleSets.of([index]).for(name).tree !== undefined)}`;
  const acceptedAt = (name: string): string => `${suite.accepted.map(({ endpoints }) => endpoints?.includes(name))}`;
  const kinds = groupBy(names, (name) => `${suite.endpoints.groupOf(name)} ${rulesOf(name)} ${acceptedAt(name)}`);
  // Each kind keeps its share of the endpoints, so that the mean stays true.
  for (const own of kinds.values()) for (const [index, name] of own.entries()) turns.set(name, index / own.length);
  const inTurn = names.toSorted((one, other) => (turns.get(one) as number) - (turns.get(other) as number));
  return inTurn.slice(0, Math.max(MOST_ENDPOINTS, kinds.size));
}

/** Chooses what to mutate: each place of each endpoint, in a few of the cases that show it. */
export function sampleOf(suite: Suite, ruleSets: RuleSets): Sample {
  const sample: Sample = { cases: 0, sites: new Map(), unaudited: [], notices: [] };
  const answered: [string, Step][] = [];
  for (const step of suite.goldens.flatMap(({ cases }) => cases)) {
    const endpoint = suite.endpoints.of(step.request).name;
    if (!suite.inScope(endpoint)) continue;
    sample.cases++;
    const reason = whyUnverified(step);
    if (reason) sample.unaudited.push({ case: step.name, endpoint, reason });
    else answered.push([endpoint, step]);
  }
  const byEndpoint = groupBy(answered, ([endpoint]) => endpoint);
  const chosen = chooseEndpoints([...byEndpoint.keys()], suite, ruleSets);
  const patterns = new Set(suite.accepted.flatMap(({ values, places }) => (values ? [] : places)));
  const cases = chosen.length > FEW_ENDPOINTS ? 1 : 2;
  let [crowded, spare] = [0, 0];
  for (const endpoint of chosen) {
    const survey = new Survey(ruleSets.of().for(endpoint), patterns, cases);
    for (const [, step] of byEndpoint.get(endpoint) ?? []) {
      const sites = survey.sitesOf(step, step.observation as Answer);
      if (sites.length > 0) sample.sites.set(step, sites);
      else spare++;
    }
    if (survey.crowded) crowded++;
  }
  if (chosen.length < byEndpoint.size)
    sample.notices.push(
      `Sampled ${chosen.length} of ${plural(byEndpoint.size, 'endpoint')}, with some of each group and under each rule`,
    );
  if (spare > 0)
    sample.notices.push(
      `Sampled each place in ${plural(cases, 'case')} of its endpoint: ${plural(spare, 'case')} showed no further place`,
    );
  if (crowded > 0)
    sample.notices.push(
      `Sampled ${PLACES_OF_A_SORT} places of each type under each rule, at ${plural(crowded, 'endpoint')} with more`,
    );
  return sample;
}
