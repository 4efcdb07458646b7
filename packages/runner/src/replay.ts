import pLimit from 'p-limit';
import { type Endpoints, type Golden, type Observation, OwnOrigins, Redactor, type Step, setsCookies } from '#core';
import {
  impatient,
  type Judged,
  NOT_SELECTED,
  type Observed,
  pass,
  play,
  progressOf,
  type Script,
  type Setup,
} from '#player';
import { LaunchError, type Target } from '#targets';

export interface Selected extends Observed {
  /** Whether each step is to be judged. The others are sent only where a later one may depend on them. */
  selected?: readonly boolean[];
}

export interface JudgedFlow extends Selected {
  judged: Judged[];
}

/** Any call of a function may leave state behind. */
const handsOn = ({ makes, observation }: Step): boolean =>
  makes !== undefined ||
  setsCookies(observation) ||
  (observation.kind === 'answer' && observation.ending?.at === 'outcome');

/** Whether any of a golden's cases leaves state behind. If none does, each stands alone. */
export const sharesState = ({ cases }: Golden, endpoints: Endpoints): boolean =>
  cases.some((step) => handsOn(step) || !endpoints.of(step.request).read);

/** Whether a step has to be sent: it is selected, or comes before one that is and leaves state behind. */
function neededSteps(
  cases: Selected['golden']['cases'],
  writes: readonly boolean[],
  selected: readonly boolean[],
): boolean[] {
  const last = selected.lastIndexOf(true);
  return cases.map((step, index) => selected[index] || (index < last && (writes[index] || handsOn(step))));
}

/** Why a golden's side effects cannot be set against B's. */
function whyUnwatched({ watched = [] }: Golden, b: Target): string | undefined {
  const [then, now] = [watched, b.watched ?? []].map((names) => names.join(', ') || 'no side effects');
  return then === now
    ? undefined
    : `its golden was recorded watching ${then}, and the config watches ${now}. Run: equiv record --update`;
}

function scriptOf(
  { golden, secrets, selected }: Selected,
  b: Target,
  setup: Setup,
  heldBack: string | undefined,
): Script {
  const unwatched = whyUnwatched(golden, b);
  const writes = golden.cases.map(({ request }) => !setup.endpoints.of(request).read);
  const needed = selected && neededSteps(golden.cases, writes, selected);
  const withheld = (index: number): string | undefined => {
    const a = golden.cases[index]?.observation;
    if (needed && !needed[index]) return NOT_SELECTED;
    if (unwatched) return unwatched;
    // B's state would part from A's.
    if (a?.kind === 'unobserved' && writes[index]) return a.reason;
    return writes[index] ? heldBack : undefined;
  };
  return {
    flow: golden,
    secrets,
    writes,
    withheld,
    recorded: (index) => golden.cases[index]?.observation,
    priority: setup.priority,
    cookies: golden.cases.map(({ observation }) => setsCookies(observation)),
  };
}

/** Plays goldens on B, and gives its redacted observations of each. */
export async function replay(
  goldens: readonly Selected[],
  b: Target,
  setup: Setup,
  heldBack: string | undefined,
): Promise<Observation[][]> {
  const limit = pLimit(setup.concurrency);
  const items = goldens.map((golden) => ({
    script: scriptOf(golden, b, setup, heldBack),
    origin: golden.golden.origin,
    stages: golden.golden.redacted ?? [],
    redactor: new Redactor(setup.vault, golden.secrets, b.secrets).adopt(
      golden.golden.cases.map(({ request }) => request),
    ),
    origins: new OwnOrigins([]),
    observations: undefined as Observation[] | undefined,
  }));
  const progress = progressOf(
    setup.report,
    'asking B',
    goldens.reduce((sum, { golden }) => sum + golden.cases.length, 0),
  );
  let reason = '';
  try {
    await pass(impatient(b, setup.endpoints), items, async (stage, instance) => {
      await Promise.all(
        stage.map(async (item) => {
          const results = await play(item.script, { instance, limit, played: () => progress() });
          item.observations = results.map(({ observation }) => observation);
          item.origins = item.origin ? new OwnOrigins([...instance.urls, item.origin]) : instance.origins;
        }),
      );
    });
  } catch (error) {
    if (!(error instanceof LaunchError)) throw error;
    reason = error.message;
    setup.report({
      type: 'notice',
      message: `B did not start: ${reason}\n${new Redactor(setup.vault, {}, b.secrets).label(error.output)}`.trim(),
    });
  }
  // One flow may echo a secret that only another shows to be one.
  for (const { redactor, observations = [] } of items) redactor.notice(observations);
  return items.map(({ script: { flow }, observations, redactor, origins, stages }) => {
    // A B that does not start has failed every case.
    if (!observations) return flow.cases.map(() => ({ kind: 'failure', reason, time: Date.now(), took: 0 }));
    const requests = flow.cases.map(({ request }) => request);
    return stages.reduce(
      (clean, places) => redactor.hide(clean, requests, setup.vault.placesOf(places)),
      redactor.observations(observations, origins),
    );
  });
}
