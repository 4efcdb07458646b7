import { distinct, groupBy, listed, plural } from '#core';
import { CLOCK_TOLERANCE, type EvidenceRecord, endOf, type Run } from '#store';

/** One spelling for the ways in which an address is written. */
function plain(target: string | undefined): string | undefined {
  if (!target || !/^https?:\S+$/i.test(target) || !URL.canParse(target)) return target;
  const url = new URL(target);
  if (url.hostname === 'localhost') url.hostname = '127.0.0.1';
  return url.href;
}

const isSame = (one: string | undefined, other: string | undefined): boolean =>
  one !== undefined && plain(one) === plain(other);

/** Whether equiv runs it from the project's settings, so that other settings are an edit of it and no other deployment. */
const isRunHere = (target = ''): boolean => /^(?:command|function|app) |\(started by /.test(target);

/**
 * The runs about B: the configured target, else that of the latest run, or a listed environment. Runs of `equiv data` go
 * by B's database in the same way. A target proves nothing against itself. No golden holds what exploring found, so that
 * outlasts an edit of how B is run.
 */
export function runsAbout(
  runs: readonly Run[],
  { a, b }: Pick<Whose, 'a' | 'b'> = {},
  environments: readonly string[] = [],
  database = runs.findLast(({ head }) => head.mode === 'data')?.head.target,
): { target?: string; runs: Run[] } {
  const target = b ?? runs.findLast(({ head }) => head.mode !== 'data')?.head.target ?? database;
  return {
    target,
    runs: runs.filter(
      ({ head }) =>
        !isSame(head.a, head.target) &&
        (head.target === (head.mode === 'data' ? database : target) ||
          (head.mode === 'explore' && isSame(head.a, a) && isRunHere(target) && isRunHere(head.target)) ||
          (head.environment !== undefined && environments.includes(head.environment))),
    ),
  };
}

/** The same run with only what tells against B, and the endpoints that it met. */
function withoutCredit(run: Run): Run {
  const records = [...run.records].flatMap(([key, record]): [string, EvidenceRecord][] => {
    if (record.type === 'divergence' || record.type === 'sample') return [[key, record]];
    if (record.type !== 'endpoint') return [];
    return [[key, { ...record, compared: 0, unverified: 0, failed: 0, refused: 0, last: 0, builds: {} }]];
  });
  const end = endOf(run);
  return { id: run.id, head: { ...run.head, spans: [[end, end]] }, records: new Map(records) };
}

export interface Whose {
  a?: string;
  b?: string;
  /** B's. */
  database?: string;
  /** Where the report is made. */
  environment?: string;
}

/** The runs that the gate judges by, with a notice of each kind that it leaves aside. */
export function countedRuns(
  all: readonly Run[],
  { a: configuredA, b, database, environment }: Whose,
  environments: readonly string[],
  now: number,
): { target?: string; isA: boolean; runs: Run[]; notices: string[] } {
  const about = runsAbout(all, { a: configuredA, b }, environments, database);
  const { target } = about;
  const a = configuredA ?? all.findLast(({ head }) => head.a !== undefined && head.mode !== 'data')?.head.a;
  const isA = isSame(a, target);
  const counted = new Set(about.runs.filter(({ head }) => isA || !isSame(head.target, a)));
  const others = all.filter((run) => !counted.has(run));
  const targets = others.map(({ head }) =>
    isSame(head.a, head.target) ? `${head.target} as both A and B` : head.target,
  );
  const notices =
    others.length > 0 ? [`Not counted: ${plural(others.length, 'run')} against ${listed(distinct(targets))}`] : [];

  const doubtOf = (run: Run): string | undefined => {
    if (endOf(run) > now + CLOCK_TOLERANCE) return 'dated in the future. Check the clocks';
    const { environment: where, a: asked, mode } = run.head;
    if (where !== undefined && environments.includes(where)) return undefined;
    // One address may stand for another service in each environment.
    if (where !== undefined && where !== (environment ?? where))
      return `in the environment ${where}, which "gate.environments" does not list`;
    // It may be another copy of B. An A that equiv runs itself says nothing of where the deployed one is.
    const isOtherA =
      mode !== 'data' &&
      configuredA !== undefined &&
      !isRunHere(configuredA) &&
      asked !== undefined &&
      !isSame(asked, configuredA);
    return isOtherA ? `with ${asked} as A, which is not the config's` : undefined;
  };
  for (const [doubt, runs] of groupBy([...counted], doubtOf))
    if (doubt) notices.push(`Only the divergences count of ${plural(runs.length, 'run')} ${doubt}`);
  const runs = [...counted].map((run) => (doubtOf(run) ? withoutCredit(run) : run));
  return { target, isA, runs, notices };
}
