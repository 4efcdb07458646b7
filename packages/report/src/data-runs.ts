import { DATA_KEY, type DataRecord, type Run, recordsOf } from '#store';

/** The runs of `equiv data`, oldest first, each with what it covered. */
export function dataRuns({ runs }: { runs: readonly Run[] }): { run: Run; scope: DataRecord }[] {
  return runs.flatMap((run) => recordsOf(run, 'data', DATA_KEY).map(([, scope]) => ({ run, scope })));
}
