import {
  couldShow,
  type Difference,
  entryOf,
  type Finding,
  FindingList,
  groupBy,
  idsAmong,
  inputOf,
  type Ledger,
  type Rebuff,
  type Step,
} from '#core';
import {
  type DivergenceRecord,
  endOf,
  type FlowRecord,
  follows,
  type RetrialRecord,
  type Run,
  recordsOf,
  retrialKey,
  type StoredGolden,
  startOf,
  type Witness,
} from '#store';
import { dataRuns } from './data-runs.js';
import { resolvedIn } from './resolutions.js';

/** A divergence, with those of its differences that still count against B. */
export interface Standing {
  run: Run;
  key: string;
  divergence: DivergenceRecord;
  open: Difference[];
  /** The priority case that it is narrowed to. */
  priority?: string;
}

/** So many matches in a row show a fix even within one run of the proxy and on one build. Fewer may be luck. */
const TELLING_STREAK = 100;

interface Rerun {
  run: Run;
  flow: FlowRecord;
  /** A's status. */
  status?: number;
  rebuff?: Rebuff;
}

/** By input: the runs of cases that judged it, oldest first. Only inputs that have diverged are asked about. */
function rerunsOf(runs: readonly Run[]): Map<string, (Rerun & { input: string })[]> {
  const diverged = new Set(
    runs.flatMap((run) => recordsOf(run, 'divergence').flatMap(([, it]) => it.witnesses.map(({ input }) => input))),
  );
  const judged = runs.flatMap((run) => {
    const rows = recordsOf(run, 'flow').flatMap(([, flow]) =>
      flow.cases.filter(({ input }) => diverged.has(input)).map((row) => ({ run, flow, ...row })),
    );
    const unjudged = new Set(rows.filter(({ unverified }) => unverified !== undefined).map(({ input }) => input));
    return rows.filter(({ input }) => !unjudged.has(input));
  });
  return groupBy(judged, ({ input }) => input);
}

/**
 * The divergences that are neither accepted, resolved nor shown to be fixed. Age closes none.
 * `lenient` has the digests of the rules that now let something pass.
 */
export function standingDivergences(
  runs: readonly Run[],
  ledger: Ledger,
  goldens: readonly StoredGolden[],
  lenient: readonly string[],
): Standing[] {
  let steps: Map<string, Step[]> | undefined;
  const reruns = rerunsOf(runs);
  const retrials = groupBy(
    runs.flatMap((run) =>
      recordsOf(run, 'retrial').map(([key, retrial]): [string, Run, RetrialRecord] => [key, run, retrial]),
    ),
    ([key]) => key,
  );

  /** A match may be due to a rule that was added after the divergence, and then shows nothing once that rule is gone. */
  const stillTells = ({ head }: Run, shownIn: Run): boolean =>
    head.lenient?.every((rule) => lenient.includes(rule) || shownIn.head.lenient?.includes(rule)) ?? true;

  /** A golden may have been recorded on other data than live traffic met. */
  function goldenCouldShow(input: string, divergence: DivergenceRecord): boolean {
    steps ??= groupBy(
      goldens.flatMap(({ golden }) => golden.cases),
      ({ request }) => inputOf(request),
    );
    return (
      steps.get(input)?.some(({ observation, request }) => couldShow(observation, request.url, divergence)) ?? false
    );
  }

  function isFixed(witness: Witness, divergence: DivergenceRecord, shownIn: Run): boolean {
    const lastShown = Math.min(divergence.last[0], endOf(shownIn));
    const all = reruns.get(witness.input) ?? [];
    const played = all.filter(({ run }) => run === shownIn).map(({ flow }) => flow.golden);
    // A later run speaks for the input: if it still differs, that run's own record stands in this one's place.
    const speaks = ({ run, flow, status, rebuff }: Rerun): boolean =>
      run !== shownIn &&
      stillTells(run, shownIn) &&
      // `equiv resolve` keeps only the replays that diverged, which close nothing.
      run.head.mode !== 'resolve' &&
      // A check of shapes alone says nothing of what a comparison found.
      (run.head.mode !== 'contract' || shownIn.head.mode === 'contract') &&
      // Nor does a run with no contract say anything of what only the contract found.
      (run.head.contract !== undefined || !divergence.differences.some(({ ofContract }) => ofContract)) &&
      follows(run, shownIn, lastShown) &&
      status === divergence.status &&
      rebuff === divergence.rebuff &&
      (played.includes(flow.golden) ||
        (flow.golden === undefined && shownIn.head.mode !== 'shadow') ||
        goldenCouldShow(witness.input, divergence));
    if (all.some(speaks)) return true;
    // Its table is gone from both sides, or a rule leaves it out.
    if (shownIn.head.mode === 'data')
      return dataRuns({ runs }).some(
        ({ run, scope }) =>
          follows(run, shownIn, lastShown) &&
          run.head.target === shownIn.head.target &&
          scope.rows > 0 &&
          !scope.tables.includes(witness.case),
      );
    if (divergence.differences.some(({ ofContract }) => ofContract)) return false;
    return (retrials.get(retrialKey(witness.input, divergence)) ?? []).some(
      ([, run, { last, since, count, build }]) => {
        const anew = (run !== shownIn && startOf(run) >= lastShown) || (build !== undefined && build !== witness.build);
        return (
          stillTells(run, shownIn) &&
          count > 0 &&
          last >= lastShown &&
          (anew || (count >= TELLING_STREAK && since >= witness.time))
        );
      },
    );
  }

  const resolving = runs.filter(({ head }) => head.mode === 'resolve');
  return runs.flatMap((run) => {
    const isResolved = resolvedIn(resolving.filter((it) => stillTells(it, run)));
    return recordsOf(run, 'divergence').flatMap(([key, divergence]): Standing[] => {
      const live = run.head.mode === 'shadow';
      // A priority case stands apart, since it has acceptances of its own.
      const parts = groupBy(divergence.witnesses, (it) =>
        !live && ledger.priority.has(it.case) ? it.case : undefined,
      );
      return [...parts].flatMap(([priority, own]) => {
        const open = ledger
          .open(divergence.endpoint, divergence.differences, priority)
          .filter(({ finding }) => !isResolved(finding, run, key, divergence.count));
        const witnesses = open.length > 0 ? own.filter((witness) => !isFixed(witness, divergence, run)) : [];
        if (witnesses.length === 0) return [];
        const repeats = priority === undefined ? divergence.count - divergence.witnesses.length : 0;
        const count = live ? divergence.count : repeats + witnesses.length;
        return [{ run, key, divergence: { ...divergence, witnesses, count }, open, priority }];
      });
    });
  });
}

/** Gives the id of a finding that stands, from its digest. */
export const idsIn = (standing: readonly Standing[]): ((finding: string) => string) =>
  idsAmong(standing.flatMap(({ open }) => open.map(({ finding }) => finding)));

export function findingsOf(standing: readonly Standing[]): Finding[] {
  const findings = new FindingList();
  // A case that several runs show is one case, which the newest of them counts. Each live exchange is another.
  const countedIn = new Map<string, Run>();
  for (const { run, divergence, open, priority } of standing.toReversed()) {
    const { endpoint, count, witnesses } = divergence;
    for (const [digest, differences] of groupBy(open, ({ finding }) => finding)) {
      const isNew = ({ input }: Witness): boolean => entryOf(countedIn, `${digest} ${input}`, () => run) === run;
      findings.add(differences, {
        endpoint,
        count:
          run.head.mode === 'shadow' ? count : Math.round((count * witnesses.filter(isNew).length) / witnesses.length),
        case: witnesses[0]?.case ?? '',
        request: witnesses[0]?.request ?? '',
        priority: priority !== undefined,
      });
    }
  }
  return findings.sorted;
}
