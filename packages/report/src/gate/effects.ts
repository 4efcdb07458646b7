import { distinct, groupBy, isEffect, isTableEndpoint, listed, plural } from '#core';
import type { CheckState } from '../check-states.js';
import { idsIn } from '../open-findings.js';
import { dependenciesIn, watchWords } from '../watched.js';
import type { Criterion, Facts } from './facts.js';
import type { GoldenCase } from './golden-cases.js';
import { latestOf, testCommand } from './suite.js';
import { matcher } from './waivers.js';

const name = 'effects';
const RECORD_ANEW = 'equiv record --update';
const TO_WATCH =
  'Name the services that A calls in "dependencies" or each side\'s "database", and record again. Or list the endpoints in the "covers" of a manual check';

/** Why a write endpoint's side effects are not compared, in the order in which that is put right. */
const LACKS = {
  unwatched: 'nothing is watched',
  unrecorded: 'no golden holds a write that succeeded',
  outdated: 'the goldens were recorded under other settings for side effects',
  unrun: 'no run that still counts has compared them',
};

/** What is known of the side effects of one write endpoint. */
export interface Write {
  endpoint: string;
  /** Absent where they are compared. */
  lack?: (typeof LACKS)[keyof typeof LACKS];
  /** Where they are not: a manual check that covers it, and a signed one if there is any. */
  check?: CheckState;
}

const isCurrent = (watched: readonly string[] = [], facts: Facts): boolean => `${watched}` === `${facts.watched}`;

function lackOf(cases: readonly GoldenCase[], facts: Facts): Write['lack'] {
  if (facts.watched.length === 0) return LACKS.unwatched;
  const written = cases.filter(({ wrote }) => wrote);
  if (written.length === 0) return LACKS.unrecorded;
  const current = written.filter(({ watched }) => isCurrent(watched, facts));
  if (current.length === 0) return LACKS.outdated;
  return current.map(latestOf).some((it) => it && it.unverified === undefined) ? undefined : LACKS.unrun;
}

export function writesOf(facts: Facts): Write[] {
  const cases = groupBy(facts.cases, ({ endpoint }) => endpoint);
  const covering = facts.checks.map((check) => ({ check, matchers: (check.covers ?? []).map(matcher) }));
  return [...facts.known].flatMap(([endpoint, { writes }]): Write[] => {
    if (!writes) return [];
    const lack = lackOf(cases.get(endpoint) ?? [], facts);
    const checks = covering.filter(({ matchers }) => matchers.some((it) => it(endpoint))).map(({ check }) => check);
    return [
      { endpoint, lack, check: lack ? (checks.find(({ state }) => state === 'signed') ?? checks[0]) : undefined },
    ];
  });
}

/** A notice for each entry of a check's `covers` that names no write endpoint. */
export function strayCovers({ checks, known }: Facts): string[] {
  const writes = [...known].filter(([, it]) => it.writes).map(([endpoint]) => endpoint);
  return checks.flatMap(({ id, covers = [] }) =>
    covers
      .filter((it) => !writes.some(matcher(it)))
      .map((it) => `The check ${id} covers ${it}, which is no known write endpoint. Correct it, or remove it`),
  );
}

/** The dependencies that A called in no golden of any group. Its calls then probably go around equiv. */
function uncalled(facts: Facts): string[] {
  const goldens = facts.goldens.map(({ golden }) => golden).filter(({ watched }) => isCurrent(watched, facts));
  const parts = new Set(
    goldens
      .flatMap(({ cases }) => cases)
      .flatMap(({ observation }) => (observation.kind === 'answer' ? (observation.parts ?? []) : []))
      .map((part) => part.name),
  );
  const isCalled = (it: string): boolean => parts.has(`call:${it}`) || parts.has(`startup:${it}`);
  return goldens.length > 0 ? dependenciesIn(facts.watched).filter((it) => !isCalled(it)) : [];
}

type Gap = Pick<Criterion, 'detail' | 'command'>;

const endpointsOf = (writes: readonly Write[]): string =>
  listed(
    writes.map(({ endpoint }) => endpoint),
    5,
  );

function gapsOf(writes: readonly Write[], facts: Facts): Gap[] {
  const bare = groupBy(
    writes.filter(({ check }) => !check),
    ({ lack }) => lack,
  );
  const commands = {
    [LACKS.unrecorded]: 'equiv record',
    [LACKS.outdated]: RECORD_ANEW,
    [LACKS.unrun]: testCommand(facts),
  };
  const lacking = Object.values(LACKS).flatMap((lack): Gap[] => {
    const own = bare.get(lack);
    if (!own) return [];
    const detail = `side effects are not compared at ${endpointsOf(own)}: ${lack}`;
    return [lack === LACKS.unwatched ? { detail: `${detail}. ${TO_WATCH}` } : { detail, command: commands[lack] }];
  });
  const unsigned = [...groupBy(writes, ({ check }) => check)].flatMap(([check, own]): Gap[] =>
    check && check.state !== 'signed'
      ? [
          {
            detail: `the check ${check.id} covers ${endpointsOf(own)}, but ${check.detail}`,
            command: `equiv sign ${check.id} --by "$USER"`,
          },
        ]
      : [],
  );
  const unwired = uncalled(facts).map((it) => ({
    detail: `A called ${it} in no golden, so it may not be using the address that equiv gives it. Check "dependencies.${it}", or add a case that calls it`,
    command: RECORD_ANEW,
  }));
  return [...lacking, ...unwired, ...unsigned];
}

function passed(writes: readonly Write[], facts: Facts): string {
  const { seen, unseen } = watchWords(facts.watched);
  const compared = writes.filter(({ lack }) => !lack).length;
  const checked = [...groupBy(writes, ({ check }) => check)].map(
    ([check, own]) => check && `the signed check ${check.id} covers ${endpointsOf(own)}`,
  );
  return [
    compared > 0 && `${seen} were compared at ${plural(compared, 'write endpoint')}`,
    ...checked,
    unseen && `${unseen} were not watched`,
  ]
    .filter(Boolean)
    .join('; ');
}

/** Each write endpoint has its side effects compared, or is covered by a signed check. */
export function effects(facts: Facts): Criterion {
  const open = facts.standing
    .filter(({ divergence }) => !isTableEndpoint(divergence.endpoint))
    .flatMap(({ divergence: { endpoint }, open }) =>
      open.filter(({ at }) => isEffect(at)).map(({ finding }) => ({ finding, endpoint })),
    );
  if (open[0]) {
    const ids = distinct(open.map(({ finding }) => finding)).map(idsIn(facts.standing));
    const where = listed(distinct(open.map(({ endpoint }) => endpoint)), 5);
    const detail = `B's side effects differ at ${where}: ${listed(ids, 5)}`;
    return { name, verdict: 'fail', detail, command: `equiv show ${ids[0]}` };
  }
  const writes = writesOf(facts);
  if (writes.length === 0)
    return { name, verdict: 'pass', detail: 'no write endpoint holds this gate', unexamined: true };
  const gaps = gapsOf(writes, facts);
  return gaps[0]
    ? { name, verdict: 'unproven', detail: gaps.map(({ detail }) => detail).join('; '), command: gaps[0].command }
    : { name, verdict: 'pass', detail: passed(writes, facts) };
}
