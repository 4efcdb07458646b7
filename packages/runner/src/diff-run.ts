import { type DifferenceKind, groupBy, rebuffOf, type Step } from '#core';
import { type Judged, judgeFlow, type Observed, Observer, type Playable } from '#player';
import type { Target } from '#targets';
import { announce } from './announce.js';
import { withContract } from './contract-run.js';
import type { JudgedFlow } from './replay.js';
import { replay } from './replay.js';
import type { RunSetup } from './setup.js';

/** What a value that flips on A could look like. */
const MAY_FLIP: ReadonlySet<DifferenceKind> = new Set(['value', 'order', 'items', 'pattern', 'type', 'lost', 'added']);
/** A finding is first tried on this many of its cases. */
const PROBES = 3;

type Suspect = { finding: string; place: [flow: number, index: number] };

function suspectsIn(flows: readonly Judged[][], { ledger }: RunSetup): Suspect[] {
  return flows.flatMap((judged, flow) =>
    judged.flatMap(({ step, endpoint, judgement }, index) =>
      ledger
        .open(endpoint, judgement.differences, step.name)
        .filter(({ kind }) => MAY_FLIP.has(kind))
        .map(({ finding }): Suspect => ({ finding, place: [flow, index] })),
    ),
  );
}

const placesOf = (suspects: readonly Suspect[]): Suspect['place'][] => [
  ...new Map(suspects.map(({ place }) => [`${place}`, place])).values(),
];

/** A and B, both live: a recording in memory, and a test against it. */
export async function judgeLive(
  playables: readonly Playable[],
  { a, b }: { a: Target; b: Target },
  setup: RunSetup,
  heldBack: string | undefined,
): Promise<JudgedFlow[]> {
  b.check?.();
  const observer = new Observer(a, playables, setup, heldBack);
  let observed = await observer.observe();
  const select = (items: readonly Observed[]) =>
    items.map((item, index) => ({ ...item, selected: playables[index]?.selected }));
  const observations = await replay(select(observed), b, setup, heldBack);
  const judgeAll = (): Judged[][] =>
    observed.map(({ golden }, index) => judgeFlow(golden, observations[index] ?? [], setup));
  let judged = judgeAll();

  async function askAgain(suspects: readonly Suspect[]): Promise<Suspect[]> {
    const again = !setup.hurried && (await observer.askAgain(placesOf(suspects), observed));
    if (again) {
      observed = again;
      judged = judgeAll();
    }
    return suspectsIn(judged, setup);
  }

  const before = groupBy(suspectsIn(judged, setup), ({ finding }) => finding);
  const after = groupBy(
    await askAgain([...before.values()].flatMap((suspects) => suspects.slice(0, PROBES))),
    ({ finding }) => finding,
  );
  await askAgain(
    [...after].flatMap(([finding, suspects]) => (suspects.length < (before.get(finding)?.length ?? 0) ? suspects : [])),
  );
  return select(observed).map((item, index) => ({ ...item, judged: withContract(judged[index] ?? [], setup) }));
}

/** Where A turns away a case that its golden shows it serving, B can match it whatever lies behind. */
function unlessRebuffed(judged: Judged, recorded: Partial<Step> | undefined): Judged {
  const { step, endpoint, judgement } = judged;
  const rebuff = rebuffOf(step.observation, endpoint);
  if (!rebuff || recorded?.observation?.kind !== 'answer' || rebuffOf(recorded.observation, endpoint)) return judged;
  const unverified = `A answered with ${rebuff}, and had served it when the golden was recorded`;
  return { ...judged, judgement: { ...judgement, differences: [], unverified } };
}

export async function runDiff(
  playables: readonly Playable[],
  targets: { a: Target; b: Target },
  setup: RunSetup,
  heldBack: string | undefined,
): Promise<void> {
  const flows = await judgeLive(playables, targets, setup, heldBack);
  announce(
    flows.map((flow, at) => ({
      ...flow,
      judged: flow.judged.map((judged, index) => unlessRebuffed(judged, playables[at]?.flow.cases[index])),
    })),
    setup,
    playables.every(({ selected }) => !selected),
  );
}
