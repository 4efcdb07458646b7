import {
  type Case,
  callRequest,
  freshLooking,
  lineOf,
  type Observation,
  OwnOrigins,
  Redactor,
  sourceOf,
  UserError,
  unobserved,
} from '#core';
import { aMomentAfter, conclude, judgeFlow, type Observed, Track, type Trail } from '#player';
import { announce, type RunResult, type RunSetup } from '#runner';
import { type Instance, LaunchError, openOrExplain, type Target } from '#targets';
import { Project, type ProjectOptions } from '../project/project.js';
import type { TargetOptions } from '../project/sides.js';
import { whyHeldFromBoth } from '../runs/held-back.js';
import { Run } from '../runs/run.js';
import { type Performance, perform, type Scenario, type Stage } from './perform.js';
import { askedOtherwise, casesOf, departureOf } from './steps.js';

export interface ScenarioOptions extends ProjectOptions, TargetOptions {
  /** Keeps its evidence apart from that of other scenarios. Default: the function's name. */
  name?: string;
  /** Whose credentials its requests carry, for the `auth` hook. Default: none but those that it sends itself. */
  identity?: string;
  /** Ends the run, and stops the targets. */
  signal?: AbortSignal;
}

interface OnA {
  first: Performance;
  /** A run on the same state as the first, where there can be one. */
  second?: Performance;
  /** Tokens that look random, and that a run on other state gave again. */
  stable?: string[];
}

/** Whether each run of a scenario changes what the next one meets, for good. */
const keepsState = ({ stateful, restartable }: Target): boolean => Boolean(stateful) && !restartable;

function freshTokensOf({ steps, result }: Performance): string[] {
  const answers = [...steps.map(({ observation }) => observation), result].filter((it) => it.kind === 'answer');
  return answers
    .flatMap(({ body, parts = [] }) => freshLooking([body, ...parts.map((part) => part.body)].join(' ')))
    .flatMap(({ kind, text }) => (kind === 'clock' ? [] : text));
}

async function using<Result>(instance: Instance, work: (instance: Instance) => Promise<Result>): Promise<Result> {
  try {
    return await work(instance);
  } finally {
    await instance.close();
  }
}

async function runOnA(stage: Stage, a: Target): Promise<OnA> {
  async function run(recorded?: Performance, earlier?: Performance): Promise<Performance> {
    stage.signal?.throwIfAborted();
    const sampling = { restarted: a.restartable, stateful: a.stateful, earlier };
    return using(await openOrExplain(a), (instance) => perform(stage, 'a', instance, recorded, sampling));
  }
  const first = await run();
  if (first.steps.length === 0 || (first.firstWrite !== undefined && !a.restartable)) return { first };
  if (keepsState(a)) {
    // What its state changes is no noise. But a hash that it gives both times is not made anew, whatever it looks like.
    const again = new Set(freshTokensOf(await run(first)));
    return { first, stable: freshTokensOf(first).filter((token) => again.has(token)) };
  }
  await aMomentAfter(Date.now());
  return { first, second: await run(first, first) };
}

async function runOnB(stage: Stage, b: Target, onA: Performance): Promise<Performance> {
  stage.signal?.throwIfAborted();
  try {
    return await using(await b.open(), (instance) => perform(stage, 'b', instance, onA));
  } catch (error) {
    if (!(error instanceof LaunchError)) throw error;
    const output = new Redactor(stage.setup.vault, {}, b.secrets).label(error.output);
    stage.setup.report({ type: 'notice', message: `B did not start: ${error.message}\n${output}`.trim() });
    const result: Observation = { kind: 'failure', reason: error.message, time: Date.now(), took: 0 };
    return { steps: [], result, origins: new OwnOrigins([]) };
  }
}

/** A's steps and then its result as a golden, with the noise that its runs show. The first `steady` steps were in both. */
function goldenOf(
  stage: Stage,
  a: Target,
  { first, second, stable = [] }: OnA,
  onB: Performance,
  steady: number,
): Observed {
  const { source, setup } = stage;
  const result: Case = {
    name: 'result',
    named: true,
    request: callRequest(source.replace(/[\s{}:]+/g, '-'), '{"args":[]}'),
  };
  const cases = [...casesOf(first, onB).map((item) => ({ ...item, name: lineOf(item.request) })), result];
  const writes = [...first.steps.map(({ write }) => write), false];
  const script = { flow: { source, cases }, secrets: {}, writes, withheld: () => undefined };
  const track = new Track(script, setup, a.restartable, a.secrets);
  track.stored = stable;
  const ends = [first, ...(second && steady === Infinity ? [second] : [])].map(({ result, origins }) => ({
    observation: result.kind === 'failure' ? unobserved(`on A, ${result.reason}`) : result,
    origins,
  }));
  const trails: Trail[] = [
    ...first.steps.map(({ trail }, index) => (index < steady ? (second?.steps[index]?.trail ?? trail) : trail)),
    {
      samples:
        first.steps.length > 0 ? ends : [{ ...first, observation: unobserved('the scenario asked nothing of A') }],
    },
  ];
  const firstWrite = a.restartable ? -1 : writes.indexOf(true);
  for (const [index, trail] of trails.entries())
    track.trails[index] = {
      ...trail,
      writtenSince: firstWrite >= 0 && index >= firstWrite ? first.firstWrite : undefined,
    };
  return conclude([track], a)[0] as Observed;
}

async function compareRuns(stage: Stage, setup: RunSetup, { a, b }: { a: Target; b: Target }): Promise<void> {
  const onA = await runOnA(stage, a);
  const onB = await runOnB(stage, b, onA.first);
  const { first, second } = onA;
  // Else A's state would be a run ahead of B's in the next scenario.
  if (onA.stable && keepsState(b)) await runOnB(stage, b, first);
  const steady = (second && departureOf(first, second, setup.endpoints, () => true)?.index) ?? Infinity;
  const departure = departureOf(
    first,
    onB,
    setup.endpoints,
    (index) => !!second && askedOtherwise(first, second, index),
  );
  const { golden, secrets } = goldenOf(stage, a, onA, onB, steady);

  const given = [...onB.steps.map(({ observation }) => observation), onB.result];
  const raw = golden.cases.map((_, index): Observation => {
    if (!departure || index < departure.index) return given[index] as Observation;
    if (departure.index >= steady) return unobserved('the scenario takes other steps each time that it runs on A');
    if (index > departure.index) return unobserved('the scenario had taken another way on B');
    return { kind: 'failure', reason: departure.instead, time: Date.now(), took: 0 };
  });
  const requests = golden.cases.map(({ request }) => request);
  const redactor = new Redactor(setup.vault, secrets, b.secrets).adopt(requests);
  redactor.notice(given);
  redactor.requests(casesOf(onB, first).map(({ request }) => request));
  // What the scenario threw may quote anything that it has seen.
  const worded = raw.map((it) => (it.kind === 'failure' ? { ...it, reason: redactor.label(it.reason) } : it));
  const observations = redactor.hide(redactor.observations(worded, onB.origins), requests);
  for (const step of golden.cases)
    if (step.observation.kind === 'unobserved') step.observation = unobserved(redactor.label(step.observation.reason));
  announce([{ golden, secrets, judged: judgeFlow(golden, observations, setup) }], setup, false);
}

/**
 * Runs a function against A and then against B, and compares each of its steps and what it returns. To learn noise it
 * runs on A twice, unless that would repeat a write on the same data.
 */
export async function scenario(run: Scenario, options: ScenarioOptions = {}): Promise<RunResult> {
  if (typeof run !== 'function') throw new UserError('a scenario must be a function');
  const project = await Project.open(options);
  const targets = { a: project.sides.target('a'), b: project.sides.target('b') };
  const heldBack = whyHeldFromBoth(project, targets);
  const { name = run.name, identity, signal } = options;
  const source = sourceOf('scenario', name || undefined);
  const flows = [{ flow: { source, cases: [] } }];
  return new Run(project).play('diff', targets, flows, false, (setup) =>
    compareRuns({ scenario: run, source, setup, heldBack, identity, signal }, setup, targets),
  );
}
