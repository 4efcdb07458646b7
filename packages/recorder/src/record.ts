import { type Flow, type Golden, listed, type Secrets } from '#core';
import { type Observed, Observer, type Setup } from '#player';
import type { Target } from '#targets';
import { lapsedNotices } from './lapsed-notices.js';
import { type Revision, revise } from './revision.js';
import { whyUnverified } from './unusable.js';

export interface Recording extends Omit<Revision, 'unserved'> {
  golden: Golden;
  secrets: Secrets;
  /**
   * `changed` is a golden that was left as it is, since only an update may replace it.
   * `kept` is one that not even an update replaces, since A has not served some of its cases.
   * `unanswered` is a flow of which A answered nothing.
   */
  status: 'created' | 'unchanged' | 'extended' | 'updated' | 'changed' | 'kept' | 'unanswered';
  /** The cases that no test can pass on. */
  unverified: { name: string; reason: string }[];
}

export interface RecordSettings {
  /** The goldens that exist, by their source. */
  existing: ReadonlyMap<string, Golden>;
  update: boolean;
  /** Why writes are not sent. */
  heldBack: string | undefined;
}

/** Whether the golden on disk is that of the recording, or is to be. */
export const isTaken = ({ status }: Pick<Recording, 'status'>): boolean =>
  status !== 'changed' && status !== 'kept' && status !== 'unanswered';

/** A flow keeps the generated values of its golden, so that it asks the same as before. */
function withOldValues(flow: Flow, old: Golden | undefined): Flow {
  const values = Object.entries(flow.generated ?? {}).map(([name, value]) => [name, old?.generated?.[name] ?? value]);
  return flow.generated ? { ...flow, generated: Object.fromEntries(values) } : flow;
}

/** Observes flows on A, and says for each what should become of its golden. */
export async function recordFlows(
  flows: readonly Flow[],
  a: Target,
  setup: Setup,
  { existing, update, heldBack }: RecordSettings,
): Promise<Recording[]> {
  const playables = flows.map((flow) => ({
    flow: update && !a.restartable ? flow : withOldValues(flow, existing.get(flow.source)),
  }));
  return concludeRecordings(await new Observer(a, playables, setup, heldBack).observe(), setup, { existing, update });
}

/** Says for each observed flow what should become of its golden. */
export function concludeRecordings(
  observed: readonly Observed[],
  setup: Setup,
  { existing, update }: Omit<RecordSettings, 'heldBack'>,
): Recording[] {
  for (const message of lapsedNotices(observed.map(({ golden }) => golden))) setup.report({ type: 'notice', message });
  return observed.map(({ golden, secrets }) => {
    const old = existing.get(golden.source);
    const { unserved, ...revision } = old
      ? revise(old, golden, setup)
      : { added: [], lost: [], departures: [], unserved: [], golden };
    const kinds = golden.cases.map(({ observation }) => observation.kind);
    const changed = revision.lost.length + revision.departures.length > 0;
    let status: Recording['status'] = revision.added.length > 0 ? 'extended' : 'unchanged';
    if (!kinds.includes('answer') && (old || kinds.includes('failure'))) status = 'unanswered';
    else if (!old) status = 'created';
    else if (unserved.length > 0) status = 'kept';
    else if (changed) status = update ? 'updated' : 'changed';
    for (const { name, noise } of golden.cases) {
      const places = noise.filter((rule) => 'unstable' in rule && rule.at !== 'status').map(({ at }) => at);
      const message = `A is too unstable at ${listed(places)} in "${name}". Where B differs there, only a rule can settle it`;
      if (places.length > 0) setup.report({ type: 'notice', message });
    }
    if (status === 'kept') return { ...revision, lost: [], departures: [], secrets, status, unverified: unserved };
    const unverified = golden.cases.flatMap((step) => {
      const reason = whyUnverified(step);
      return reason ? [{ name: step.name, reason }] : [];
    });
    return { ...revision, secrets, status, unverified };
  });
}
