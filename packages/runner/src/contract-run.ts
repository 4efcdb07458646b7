import { besideComparison, type ContractChecker, type Judgement, judgeShapes, type Observation, Redactor } from '#core';
import { type Judged, judgeFlow } from '#player';
import type { Target } from '#targets';
import { announce } from './announce.js';
import { replay, type Selected } from './replay.js';
import type { RunSetup } from './setup.js';

const NO_BODY = Buffer.alloc(0);
const headOf = (it: Observation): Observation =>
  it.kind === 'answer' ? { ...it, body: NO_BODY, parts: undefined } : it;

/** Adds to each comparison what the contract has to say. */
export function withContract(judged: Judged[], { contract }: RunSetup): Judged[] {
  return contract ? judged.map((item) => ({ ...item, judgement: besideComparison(contract, item) })) : judged;
}

/** A B that holds other data, against the contract alone. */
export async function runContract(
  goldens: readonly Selected[],
  b: Target,
  setup: RunSetup,
  heldBack: string | undefined,
): Promise<void> {
  // Side effects are not compared, so it does not matter which were watched.
  const unwatched = goldens.map((item) => ({ ...item, golden: { ...item.golden, watched: undefined } }));
  const observations = await replay(unwatched, b, setup, heldBack);
  // The comparison is given the heads, so that a status or a media type is judged as in any other run.
  const flows = goldens.map((item, flow) => {
    const { cases } = item.golden;
    const answers = new Redactor(setup.vault).withoutHandedOut(cases, observations[flow] ?? []);
    const heads = { ...item.golden, cases: cases.map((step) => ({ ...step, observation: headOf(step.observation) })) };
    const judged = judgeFlow(heads, answers.map(headOf), setup).map(
      (it, index) => ({ ...it, step: cases[index], b: answers[index] }) as Judged,
    );
    return { ...item, judged };
  });
  const chosen = flows.flatMap(({ judged, selected }) => judged.filter((_, index) => selected?.[index] ?? true));
  const judgements = judgeShapes(setup.contract as ContractChecker, chosen);
  for (const [index, item] of chosen.entries()) item.judgement = judgements[index] as Judgement;
  // With no values compared, a rule or an acceptance that goes unused is not stale.
  announce(flows, setup, false);
}
