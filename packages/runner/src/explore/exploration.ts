import { distinct, entryOf, type Finding, type Flow, plural, type Reporter } from '#core';
import type { Observed, Playable } from '#player';
import type { Target } from '#targets';
import type { RunSetup } from '../setup.js';
import { Arena } from './arena.js';
import { callLine } from './call-line.js';
import { confirm, narrowed } from './confirm.js';
import { Coverage, type Explored } from './coverage.js';
import { type Generator, type Input, keyOfInput, NO_SCENE, STAGES, type Stage } from './generator.js';
import { search } from './search.js';
import { flowOf } from './seeds.js';
import { type Hunt, shrink } from './shrink.js';
import { differencesOf, echoesAmong, huntsFor, type Suspect, suspectOf } from './suspects.js';
import { findingsIn, type Trial } from './trial.js';

/** How many inputs are shrunk for one finding. */
const HUNTS: Record<Stage, number> = { reads: 4, 'reads after writes': 1, writes: 1, sequences: 1 };
/** How many inputs that the minimal ones leave unexplained get a second look. */
const MOST_LEFT_OVER = 2000;

export interface Plan {
  generators: readonly Generator[];
  /** The inputs of earlier runs whose findings are open. A match closes them. */
  earlier(): readonly Playable[];
  seed: number;
  /** The most inputs in each stage. */
  runs: readonly number[];
  /** In milliseconds: how long the search may take, and as long again the shrinking. */
  time?: number;
  signal?: AbortSignal;
  /** Follows the inputs that are no evidence: all but the minimal ones, which go to the setup's reporter. */
  tell: Reporter;
}

/** An input that shows a finding, and is as small as it could be made. */
export interface Minimal extends Observed {
  /** What its finding is to say. */
  shown: Pick<Finding, 'at' | 'summary' | 'example'>;
  /** Its calls, one line each. */
  calls: string[];
  /** Each side's value at the finding's place. */
  a: string;
  b: string;
}

export interface Findings {
  /** How many inputs each stage tried. */
  runs: number[];
  explored: Explored[];
  /** By a finding's digest, the smallest first. */
  minimal: Map<string, Minimal[]>;
}

/** Searches, shrinks and confirms, one stage after another. */
export class Exploration {
  private readonly arena: Arena;
  private readonly minimal = new Map<string, Minimal[]>();
  /** The sources of the flows that are in the evidence. */
  private readonly reported = new Set<string>();
  /** The side that has stopped answering. */
  private silent: string | undefined;
  private readonly spent = { searching: 0, shrinking: 0 };

  constructor(
    targets: { a: Target; b: Target },
    private readonly setup: RunSetup,
    heldBack: string | undefined,
    private readonly plan: Plan,
  ) {
    this.arena = new Arena(targets, setup, heldBack);
  }

  private progress(doing: string, done: number, total?: number): void {
    this.plan.tell({ type: 'progress', doing, done, total });
  }

  /** Gives `work` a share of the time that is left for its kind. */
  private async timed<Result>(
    kind: keyof Exploration['spent'],
    share: number,
    work: (goesOn: () => boolean) => Promise<Result>,
  ): Promise<Result> {
    const { time = Infinity, signal } = this.plan;
    const began = Date.now();
    const end = began + (time - this.spent[kind]) * share;
    const result = await work(() => !signal?.aborted && !this.silent && Date.now() < end);
    this.spent[kind] += Date.now() - began;
    return result;
  }

  /** Puts a confirmed input into the evidence, as the example of the findings that it was shrunk for or is first to show. */
  private report({ events, played }: Trial, shrunkFor: ReadonlySet<string> = new Set()): void {
    const flow = flowOf(played.golden);
    const { source, cases } = flow;
    for (const event of this.reported.has(source) ? [] : events) this.setup.report({ ...event, flow });
    this.reported.add(source);
    for (const { name, open, origin } of events)
      for (const { finding, at, summary, a, b } of open) {
        const all = entryOf(this.minimal, finding, (): Minimal[] => []);
        if (all.some(({ golden }) => golden.source === source) || (all.length > 0 && !shrunkFor.has(finding))) continue;
        const calls = cases.slice(0, (origin?.index ?? 0) + 1).map(({ request }) => callLine(request));
        const example = { case: name, request: calls.at(-1) as string, a, b };
        all.push({ ...played, calls, a, b, shown: { at, summary, example } });
      }
  }

  /** Confirms one input of each hunt, and gives the hunts whose finding did not hold. */
  private async prove(hunts: readonly Hunt[], stage: Stage, which: 'best' | 'first'): Promise<Hunt[]> {
    const inputs = new Map<string, { input: Input; findings: Set<string> }>();
    for (const { [which]: input, finding } of hunts)
      entryOf(inputs, keyOfInput(input), () => ({
        input,
        findings: new Set<string>(),
      })).findings.add(finding);
    const suspects = [...inputs.values()];
    this.progress('confirming', 0, suspects.length);
    const trials = await confirm(suspects, stage, this.arena, { alone: true });
    const held = trials.flatMap((trial, at) => {
      const own = new Set([...findingsIn(trial)].filter((it) => suspects[at]?.findings.has(it)));
      return own.size > 0 ? [{ trial, own }] : [];
    });
    const shrunk = new Set(held.flatMap(({ own }) => [...own]));
    for (const { trial, own } of held) this.report(trial, own);
    // An input that was shrunk for a finding replaces one that showed it by the way.
    for (const finding of shrunk) {
      const sources = held.filter(({ own }) => own.has(finding)).map(({ trial }) => trial.played.golden.source);
      const own = (this.minimal.get(finding) ?? []).filter(({ golden }) => sources.includes(golden.source));
      this.minimal.set(
        finding,
        own.sort((one, other) => `${one.calls}`.length - `${other.calls}`.length),
      );
    }
    return hunts.filter(({ finding }) => !this.minimal.has(finding));
  }

  private async hunt(suspects: readonly Suspect[], stage: Stage, skipped: ReadonlySet<string>): Promise<void> {
    const hunts = huntsFor(suspects, (it) => !this.minimal.has(it) && !skipped.has(it), HUNTS[stage]);
    // An input that brings B down would take the others with it.
    const fatal = hunts.filter((it) => it.fatal);
    await this.pursue(
      hunts.filter((it) => !it.fatal),
      stage,
    );
    for (const one of fatal) if (!this.minimal.has(one.finding)) await this.pursue([one], stage);
  }

  private async pursue(hunts: readonly Hunt[], stage: Stage): Promise<void> {
    if (hunts.length === 0) return;
    const progress = (done: number): void => this.progress('shrinking', done, hunts.length);
    await this.timed('shrinking', 1, (goesOn) => shrink(hunts, stage, this.arena, { goesOn, progress }));
    const failed = await this.prove(hunts, stage, 'best');
    const unshrunk = failed.filter(({ first, best }) => first !== best);
    if (unshrunk.length > 0) await this.prove(unshrunk, stage, 'first');
  }

  /** Gives each suspect its outcome. One that no confirmed finding explains is judged again, since noise may hide a cause. */
  private async settle(suspects: readonly Suspect[], stage: Stage): Promise<void> {
    const echoes = echoesAmong(suspects);
    await this.hunt(suspects, stage, echoes);
    const isKnown = (finding: string): boolean => this.minimal.has(finding);
    const unexplained = (it: Suspect): boolean =>
      differencesOf(it).some(({ finding }) => !isKnown(finding) && !echoes.has(finding));
    const left = this.plan.signal?.aborted || this.silent ? [] : suspects.filter(unexplained).slice(0, MOST_LEFT_OVER);
    const again = await confirm(
      left.map((it) => ({ input: it.input, seen: differencesOf(it) })),
      stage,
      this.arena,
      {},
    );
    await this.hunt(again, stage, echoes);
    const judged = new Map<Input, Suspect>(again.map((trial) => [trial.input, trial]));
    const reason =
      stage === 'reads' ? 'its difference was not confirmed' : 'it differed only after other generated writes';
    for (const suspect of suspects)
      for (const event of (judged.get(suspect.input) ?? suspect).events) {
        const echo = event.open.some(({ finding }) => echoes.has(finding));
        this.plan.tell(
          narrowed(event, isKnown, echo ? 'it differs at a place that its own generated key names' : reason),
        );
      }
    const message = `Left out: ${plural(echoes.size, 'finding')} like those shown, but for a name that the input gave`;
    if (echoes.size > 0) this.setup.report({ type: 'notice', message });
  }

  private async replay(writes: boolean): Promise<void> {
    const { earlier, signal } = this.plan;
    const sendsWrites = ({ cases }: Flow): boolean =>
      cases.some(({ request }) => !this.setup.endpoints.of(request).read);
    const due = earlier().filter(({ flow }) => sendsWrites(flow) === writes && !this.reported.has(flow.source));
    if (due.length === 0 || signal?.aborted) return;
    this.progress('replaying open findings', 0, due.length);
    const inputs = due.map(({ flow: { cases, generated }, secrets = {} }) => ({
      input: { scene: { ...NO_SCENE, generated, secrets }, cases, shrinks: () => [] },
    }));
    for (const trial of await confirm(inputs, writes ? 'sequences' : 'reads', this.arena, { alone: true }))
      this.report(trial);
  }

  async run(): Promise<Findings> {
    const { generators, seed, tell, signal } = this.plan;
    const coverage = new Coverage(generators);
    const stages = distinct(generators.map(({ stage }) => stage));
    const runs = STAGES.map(() => 0);
    let tried = 0;
    const total = this.plan.runs.reduce((sum, it) => sum + it, 0);
    try {
      for (const [at, stage] of STAGES.entries()) {
        const own = generators.filter((it) => it.stage === stage);
        const suspects: Suspect[] = [];
        const left = stages.filter((it) => STAGES.indexOf(it) >= at).length;
        const note = (trial: Trial, generator: Generator): void => {
          coverage.note(trial, generator);
          if (findingsIn(trial).size > 0) suspects.push(suspectOf(trial));
          else for (const event of trial.events) tell(event);
          if (++tried % 16 === 0 || stage === 'sequences')
            this.progress(`trying ${stage}`, tried, this.plan.time === undefined ? total : undefined);
        };
        if (own.length > 0 && !this.silent) {
          const searched = await this.timed('searching', 1 / left, (goesOn) =>
            search(own, stage, this.arena, { seed, runs: this.plan.runs[at] ?? 0, goesOn, tried: note }),
          );
          [runs[at], this.silent] = [searched.done, searched.silent];
          await this.settle(suspects, stage);
        }
        if (stage === 'reads' || stage === 'sequences') await this.replay(stage === 'sequences');
      }
    } finally {
      await this.arena.close();
    }
    const cut = signal?.aborted
      ? 'The run was interrupted'
      : this.silent && `${this.silent} stopped answering, so the run ended early`;
    if (cut) this.setup.report({ type: 'notice', message: cut, doubt: true });
    for (const event of this.arena.notices.values()) this.setup.report(event);
    if (generators.length > 0 || this.reported.size === 0)
      for (const event of coverage.doubts(!cut)) this.setup.report(event);
    return { runs, explored: coverage.explored, minimal: this.minimal };
  }
}
