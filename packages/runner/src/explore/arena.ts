import { type Case, type CaseEvent, entryOf, groupBy, type RunEvent, SIDES, type Side } from '#core';
import type { Playable } from '#player';
import type { Target } from '#targets';
import { announce } from '../announce.js';
import { judgeLive } from '../diff-run.js';
import type { RunSetup } from '../setup.js';
import type { Input, Stage } from './generator.js';
import { glance } from './glance.js';
import { joined } from './joined.js';
import { Kept } from './kept.js';
import { type Trial, unverified } from './trial.js';

/** How often in a run a batch is halved to find the input that brought a target down. */
const MOST_HALVINGS = 16;
const MOST_TURNS = 3;

/** After so many inputs with no noise, an endpoint's are asked once. Noise that shows later is met when confirming. */
const QUIET_AFTER = 8;

type Flows = Awaited<ReturnType<typeof judgeLive>>;

export interface Manner {
  /** Wait for A's clocks, as `diff` does. */
  patient?: boolean;
  /** Give each input a flow of its own, and so fresh state where the targets have that. */
  alone?: boolean;
  /** Play writes on A once rather than twice, where all that is asked is whether a finding still shows. */
  once?: boolean;
}

/** Whether a side broke off, rather than took too long. */
const brokeOff = ({ events }: Trial, side: Side): boolean =>
  events.some((event) => {
    const observation = event.sample()[side];
    return observation.kind === 'failure' && observation.took < 5000;
  });

function withAgain(trials: readonly Trial[], again: readonly Trial[]): Trial[] {
  const newer = new Map(again.map((trial) => [trial.input, trial]));
  return trials.map((trial) => newer.get(trial.input) ?? trial);
}

/** Takes generated inputs through the engine of `diff`, in batches. */
export class Arena {
  private readonly kept: Record<'a' | 'b', Kept>;
  private readonly answered = new Set<Side>();
  private halvings = 0;
  /** How many inputs have brought a side down all alone. */
  private culprits = 0;
  /** By endpoint: how many inputs A has been asked twice, if none of them has shown noise. */
  private readonly quiet = new Map<string, number>();
  /** The notices of the engine, each once. */
  readonly notices = new Map<string, RunEvent>();

  constructor(
    private readonly targets: { a: Target; b: Target },
    private readonly setup: RunSetup,
    private readonly heldBack: string | undefined,
  ) {
    this.kept = { a: new Kept(targets.a), b: new Kept(targets.b) };
  }

  private async judge(playables: Playable[], stage: Stage, { patient, once }: Manner): Promise<Flows> {
    const report = (event: RunEvent): void => {
      if (event.type === 'notice') entryOf(this.notices, event.message, () => event);
    };
    const setup = { ...this.setup, hurried: !patient, report };
    const kept = { a: this.kept.a.target, b: this.kept.b.target };
    if (stage === 'reads' && !patient) {
      const isQuiet = ({ flow: { cases } }: Playable): boolean =>
        // B's calls are answered from A's, so the two cannot be asked at a time.
        !kept.b.watched &&
        cases.length === 1 &&
        (this.quiet.get(setup.endpoints.of((cases[0] as Case).request).name) ?? 0) >= QUIET_AFTER;
      const [quiet, others] = [playables.filter(isQuiet), playables.filter((it) => !isQuiet(it))];
      const learned = others.length > 0 ? await judgeLive(others, kept, setup, this.heldBack) : [];
      const flows = [...(quiet.length > 0 ? await glance(quiet, kept, setup) : []), ...learned];
      for (const { endpoint, step } of learned.flatMap(({ judged }) => judged))
        this.quiet.set(endpoint, step.noise.length > 0 ? -Infinity : (this.quiet.get(endpoint) ?? 0) + 1);
      const order = new Map([...quiet, ...others].map((it, at) => [it, at]));
      return playables.map((it) => flows[order.get(it) as number] as Flows[number]);
    }
    await this.close();
    if (!once) {
      // A process for each of many calls would take minutes.
      const shared = (target: Target): Target => ({ ...target, stateful: false });
      return judgeLive(playables, { a: shared(this.targets.a), b: shared(this.targets.b) }, setup, this.heldBack);
    }
    const flows: Flows = [];
    for (const playable of playables) {
      // Both start at a time. One that does not start is met again, and reported, in the run.
      await Promise.allSettled([kept.a.open(), kept.b.open()]);
      flows.push(...(await judgeLive([playable], kept, setup, this.heldBack)));
      await this.close();
    }
    return flows;
  }

  private async play(inputs: readonly Input[], stage: Stage, manner: Manner): Promise<Trial[]> {
    const partyOf = (input: Input): unknown => {
      if (manner.alone || stage === 'sequences') return input;
      return stage !== 'reads' ? stage : input.scene.cases.length > 0 ? input.scene : input;
    };
    const parties = [...groupBy(inputs, partyOf).values()].map((members) => ({ members, ...joined(members, stage) }));
    const flows = await this.judge(
      parties.map(({ playable }) => playable),
      stage,
      manner,
    );
    const trials = new Map<Input, Trial>();
    for (const [at, judged] of flows.entries()) {
      const events: CaseEvent[] = [];
      announce([judged], { ...this.setup, report: (event) => event.type === 'case' && events.push(event) }, false);
      const { members, positions } = parties[at] as (typeof parties)[number];
      for (const [turn, input] of members.entries()) {
        const own = (positions[turn] ?? []).map((index) => events[index] as CaseEvent);
        trials.set(input, { input, events: own, played: { golden: judged.golden, secrets: judged.secrets } });
      }
    }
    return inputs.map((input) => trials.get(input) as Trial);
  }

  /** In a flow of several inputs, a write that B misses leaves later ones unverified. Those get another flow. */
  private async playFairly(
    inputs: readonly Input[],
    stage: Stage,
    manner: Manner,
    turns = MOST_TURNS,
  ): Promise<Trial[]> {
    const trials = await this.play(inputs, stage, manner);
    if (stage === 'reads' || stage === 'sequences' || manner.alone || manner.patient || turns === 1) return trials;
    const spoilt = trials.filter(({ events }) => events.some(({ reason }) => /never (?:came|got)/.test(reason ?? '')));
    if (spoilt.length === 0 || spoilt.length === inputs.length) return trials;
    return withAgain(
      trials,
      await this.playFairly(
        spoilt.map(({ input }) => input),
        stage,
        manner,
        turns - 1,
      ),
    );
  }

  /** Whether a side that has gone down will answer again. */
  recovers(side: Side): boolean {
    return this.targets[side].config.start !== undefined && this.answered.has(side);
  }

  /** An input that brings a target down takes others with it, so those are tried again on a new one. */
  async compare(inputs: readonly Input[], stage: Stage, manner: Manner = {}): Promise<Trial[]> {
    if (inputs.length === 0) return [];
    const trials = await this.playFairly(inputs, stage, manner);
    for (const side of SIDES)
      if (trials.some(({ events }) => events.some((it) => it.sample()[side].kind === 'answer')))
        this.answered.add(side);
    const down = SIDES.filter((side) => trials.some((trial) => brokeOff(trial, side)));
    await Promise.all(down.map((side) => this.kept[side].close()));
    const failed = trials.filter((trial) => down.some((side) => brokeOff(trial, side)));
    const lost = failed.map(({ input }) => input);
    if (inputs.length === 1 && lost.length === 1) this.culprits++;
    if (lost.length === 0 || inputs.length === 1 || manner.patient) return trials;
    if (!down.some((side) => this.recovers(side))) return trials;
    if (this.halvings++ >= MOST_HALVINGS && this.culprits > 0) {
      const reason = 'a side went down during its batch, maybe for another input';
      return withAgain(
        trials,
        failed.map((it) => ({ ...it, events: it.events.map((event) => unverified(event, reason)) })),
      );
    }
    const first = await this.compare(lost.slice(0, lost.length >> 1), stage, manner);
    return withAgain(trials, [...first, ...(await this.compare(lost.slice(lost.length >> 1), stage, manner))]);
  }

  async close(): Promise<void> {
    await Promise.all([this.kept.a.close(), this.kept.b.close()]);
  }
}
