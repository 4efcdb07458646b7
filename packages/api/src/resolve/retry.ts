import { couldShow, type Difference, groupBy, inputOf, rebuffOf } from '#core';
import { isRefusal, type Judged } from '#player';
import { judgeGoldens, judgeLive, type RunSetup, type Selected, sharesState } from '#runner';
import type { Target } from '#targets';
import type { Project } from '../project/project.js';
import { whyHeldFromB, whyHeldFromBoth } from '../runs/held-back.js';
import type { Probe, Stage } from './probes.js';

export type Played = Selected & { judged: Judged[] };

/** What sending a probe once showed. `first` says what to do about an obstacle that no reason makes up for. */
export type Try =
  | { outcome: 'matched' }
  | { outcome: 'diverged'; played: Played; index: number }
  | { outcome: 'unverified'; reason: string; first?: string; heldBack?: true };

const A_IS_DOWN = 'try again when A answers';

/** Out of its traffic, a request may name a record or a session that only A has. */
const isUnknownToB = (difference: Difference): boolean =>
  isRefusal(difference) || (difference.kind === 'status' && difference.b === '404');

/** What kept a case from being compared, at it or earlier in its flow, if that will pass or is B's own fault. */
function obstacleIn(steps: readonly Judged[], { ledger }: RunSetup): string | undefined {
  if (steps.some(({ step: { observation: a } }) => a.kind === 'failure' || (a.kind === 'answer' && a.status === 429)))
    return A_IS_DOWN;
  const broken = steps.find(
    ({ step, endpoint, judgement }) => ledger.open(endpoint, judgement.differences, step.name)[0],
  );
  return broken && `first fix or accept "${broken.step.name}", which diverges before it`;
}

function judgeTry(
  { witness, sighting, at }: Probe,
  played: Played,
  index: number,
  setup: RunSetup,
  heldBack?: string,
): Try {
  const { step, endpoint, judgement, b } = played.judged[index] as Judged;
  const { observation: a, request } = step;
  const unverified = (reason: string): Try & { outcome: 'unverified' } => ({ outcome: 'unverified', reason });
  const open = setup.ledger.open(endpoint, judgement.differences, at?.stage.lone ? undefined : step.name);
  const same = open.some(({ finding }) => finding === sighting.open[0]?.finding);
  if (!same && at?.stage.lone && open.some(isUnknownToB))
    return unverified('B does not know the record or the session that it names');
  if (open.length > 0) return { outcome: 'diverged', played, index };
  if (heldBack && [a, b].some((it) => it.kind === 'unobserved' && it.reason === heldBack))
    return { ...unverified(heldBack), heldBack: true };
  if (judgement.unverified)
    return {
      ...unverified(judgement.unverified),
      first: obstacleIn(played.judged.slice(at?.stage.lone ? index : 0, index + 1), setup),
    };
  if (a.kind !== 'answer') return { ...unverified(`A did not answer: ${a.reason}`), first: A_IS_DOWN };
  const { status } = sighting.divergence;
  if (a.status !== status)
    return {
      ...unverified(`A now answers ${a.status}, and answered ${status} then`),
      first: a.status >= 500 ? A_IS_DOWN : undefined,
    };
  const rebuff = rebuffOf(a, endpoint);
  if (rebuff && rebuff !== sighting.divergence.rebuff)
    return { ...unverified(`A now answers with ${rebuff}`), first: A_IS_DOWN };
  if (!couldShow(a, request.url, { status, differences: sighting.open }))
    return unverified(`A's answer no longer has ${sighting.open[0]?.at}`);
  const held = at?.stage.lone || at?.stage.explored;
  return held || inputOf(request) === witness.input
    ? { outcome: 'matched' }
    : unverified('its request has changed since');
}

/** Plays probes through the engine of `diff` and `test`, each as often as it asks for, until one diverges. */
export async function retry(
  project: Project,
  probes: readonly Probe[],
  { a, b }: { a?: Target; b: Target },
  setup: RunSetup,
): Promise<Map<Probe, Try[]>> {
  const tries = new Map(probes.map((probe) => [probe, [] as Try[]]));
  const heldBack = {
    live: a && whyHeldFromBoth(project, { a, b }),
    recorded: whyHeldFromB(project, b),
  };

  async function play(due: readonly Probe[], kind: keyof typeof heldBack): Promise<Probe[]> {
    const stages = [...groupBy(due, ({ at }) => at?.stage as Stage)];
    if (stages.length === 0) return [];
    const items = stages.map(([stage, own]) => {
      const wanted = new Set(own.flatMap(({ at }) => at?.indexes ?? []));
      return { ...stage, selected: stage.flow.cases.map((_, index) => wanted.has(index)) };
    });
    const all =
      a && kind === 'live'
        ? await judgeLive(items, { a, b }, setup, heldBack.live)
        : await judgeGoldens(items as Selected[], b, setup, heldBack.recorded);
    return stages.flatMap(([, own], position) => {
      const played = all[position] as Played;
      for (const probe of own)
        for (const index of probe.at?.indexes ?? [])
          tries.get(probe)?.push(judgeTry(probe, played, index, setup, heldBack[kind]));
      // A second time, a flow would meet what it left behind the first.
      const fresh = b.restartable && (kind === 'recorded' || a?.restartable);
      return fresh || !sharesState(played.golden, project.endpoints) ? own : [];
    });
  }

  let due = probes.filter(({ at }) => at);
  for (let round = 1; due.length > 0; round++) {
    const repeatable = [
      ...(await play(
        due.filter(({ at }) => at?.stage.golden),
        'recorded',
      )),
      ...(await play(
        due.filter(({ at }) => !at?.stage.golden),
        'live',
      )),
    ];
    if ([...tries.values()].flat().some(({ outcome }) => outcome === 'diverged')) break;
    due = repeatable.filter((probe) => probe.times > round && tries.get(probe)?.at(-1)?.outcome === 'matched');
  }
  return tries;
}
