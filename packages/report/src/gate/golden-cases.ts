import { type Difference, formatDuration, groupBy, listed } from '#core';
import { type CaseRow, type DivergenceRecord, endOf, type FlowRecord, type Run, recordsOf } from '#store';
import type { Sources } from './facts.js';

/** What a run that still counts made of a case. */
export interface Played {
  run: Run;
  unverified?: string;
  /** A's status. In a run of `equiv diff` it may not be the golden's. */
  status?: number;
  /** Accepted ones included. */
  differences: readonly Difference[];
  open: readonly Difference[];
}

/** A case of a golden, with the runs of it that still count, oldest first. */
export interface GoldenCase {
  endpoint: string;
  /** Whether it is one of the user's own writes, and A took it. */
  wrote: boolean;
  /** The side effects that were looked for when it was recorded. */
  watched?: readonly string[];
  played: Played[];
  /** Why a run of it is needed, if none counts. */
  why: string;
}

const HELD_BACK = 'the write was held back';

/** Why a run of a flow does not count any more. */
function staleness(run: Run, flow: FlowRecord, digest: string, facts: Sources): string | undefined {
  const { build, rules, now, maxAge } = facts;
  if (flow.golden !== digest) return 'the golden has changed since';
  if (run.head.rules !== rules) return 'the rules have changed since';
  if (facts.version && run.head.version !== facts.version) return 'the code of B has changed since';
  if (flow.builds.length > 1) return `B named the builds ${listed(flow.builds)} while it ran`;
  if (build.kind === 'known' && flow.builds.some((it) => it !== build.build))
    return `it ran on build ${listed(flow.builds)}, and B now serves ${build.build}`;
  return now - endOf(run) > maxAge ? `it ran more than ${formatDuration(maxAge)} ago` : undefined;
}

/** The goldens' cases with what the runs show of each. */
export function goldenCases(facts: Sources): GoldenCase[] {
  const { goldens, endpoints, runs, ledger } = facts;
  const flows = groupBy(
    runs.flatMap((run) => recordsOf(run, 'flow').flatMap(([, flow]) => (flow.golden ? [{ run, flow }] : []))),
    ({ flow }) => flow.source,
  );
  return goldens.flatMap(({ golden, digest }) => {
    const own = (flows.get(golden.source) ?? []).map((it) => ({
      ...it,
      stale: staleness(it.run, it.flow, digest, facts),
    }));
    const why = own.findLast(({ stale }) => stale)?.stale ?? 'no run is on record';
    const cases = golden.cases.map(({ request, observation, probe }): GoldenCase => {
      const { name: endpoint, read } = endpoints.of(request);
      const wrote = !read && !probe && observation.kind === 'answer' && observation.status < 400;
      return { endpoint, wrote, watched: golden.watched, played: [], why };
    });
    const note = (run: Run, { index, divergence: key, unverified, status }: CaseRow): void => {
      const item = cases[index];
      const divergence = key ? (run.records.get(key) as DivergenceRecord | undefined) : undefined;
      if (key && !divergence && item) Object.assign(item, { played: [], why: 'its evidence is incomplete' });
      else {
        const { endpoint = '', differences = [] } = divergence ?? {};
        item?.played.push({
          run,
          unverified,
          status,
          differences,
          open: ledger.open(endpoint, differences, golden.cases[index]?.name),
        });
      }
    };
    for (const { run, flow } of own.filter(({ stale }) => !stale)) {
      // A run against a B that is not disposable does not undo one that could send the writes.
      const heldBack = flow.cases.some(({ unverified }) => unverified?.startsWith(HELD_BACK));
      for (const row of flow.cases)
        if (!heldBack || row.unverified === undefined || !cases[row.index]?.played.length) note(run, row);
    }
    return cases;
  });
}
