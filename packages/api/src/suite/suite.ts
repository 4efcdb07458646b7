import { isCI } from 'ci-info';
import { distinct, groupBy, listed, plural, type Reporter } from '#core';
import { sharesState } from '#runner';
import { unrecorded } from '../cases/unrecorded.js';
import { type FilledGolden, filledGoldens } from '../goldens/filled-goldens.js';
import { Project } from '../project/project.js';
import type { RunOptions } from '../runs/run.js';
import { testGoldens } from '../runs/test.js';
import { casesOf, type SuiteCase } from './cases.js';
import { type Miss, Misses } from './misses.js';
import { type Shard, shareOf } from './shard.js';
import { stoppable } from './stoppable.js';

export interface SuiteOptions {
  cwd: string;
  config?: string;
  /** Only the cases in these golden files. Default: all. */
  files?: readonly string[];
  shard?: Shard;
}

export interface SuiteRun {
  /** By key: why each case did not pass. It holds null for one that did, and lacks one that is gone. */
  misses: Record<string, Miss | null>;
  /** What keeps the run from passing, whatever became of its cases. */
  doubts: string[];
  notices: string[];
}

/** Most runs record nothing, and need not load the recorder. */
const updateGoldens: typeof import('./update.js').updateGoldens = async (...given) =>
  (await import('./update.js')).updateGoldens(...given);

const noting =
  (notices: string[]): Reporter =>
  (event) => {
    if (event.type === 'notice') notices.push(event.message);
  };

/** The goldens as they stood when it was opened, for a test runner to choose from and run. */
export class Suite {
  /** The cases of all goldens. */
  private readonly all: SuiteCase[];
  /** Those in the chosen files and the shard. */
  readonly cases: SuiteCase[];

  private constructor(
    private readonly options: SuiteOptions,
    private readonly project: Project,
    private readonly goldens: readonly FilledGolden[],
  ) {
    const { files, shard } = options;
    const chosen = files && new Set(files);
    const flows = goldens.map(({ golden }) => ({ golden, cases: casesOf(project, golden) }));
    this.all = flows.flatMap(({ cases }) => cases);
    const isChosen = ({ file }: SuiteCase): boolean => chosen?.has(file) ?? true;
    const units = (): SuiteCase[][] =>
      flows.flatMap(({ golden, cases }) => {
        const own = cases.filter(isChosen);
        return sharesState(golden, project.endpoints) ? [own] : own.map((item) => [item]);
      });
    const share = shard && new Set(shareOf(units(), shard));
    this.cases = this.all.filter((item) => share?.has(item) ?? isChosen(item));
  }

  private static projectOf({ cwd, config }: SuiteOptions): Promise<Project> {
    return Project.open({ cwd, config });
  }

  /** Starts nothing. Throws if the config or a golden cannot be read, or if there is no golden. */
  static async open(options: SuiteOptions): Promise<Suite> {
    const project = await Suite.projectOf(options);
    project.needGoldens();
    // A damaged ledger is one fault, and not each case's.
    project.ledger();
    return new Suite(options, project, await filledGoldens(project));
  }

  /** Records the config's inputs if there is no golden yet, unless in CI. */
  static async begin(options: SuiteOptions, signal: AbortSignal): Promise<Pick<SuiteRun, 'notices'>> {
    const project = await Suite.projectOf(options);
    const notices: string[] = [];
    if (isCI || project.goldens.all.length > 0 || !project.sides.has('a')) return { notices };
    const faults = await updateGoldens(project, [], { whole: true, report: noting(notices), signal });
    return { notices: [...notices, ...faults] };
  }

  private selected(keys: readonly string[]): SuiteCase[] {
    const wanted = new Set(keys);
    return this.all.filter(({ key }) => wanted.has(key));
  }

  private async play(selected: readonly SuiteCase[], signal: AbortSignal, options: RunOptions): Promise<SuiteRun> {
    const run: SuiteRun = { misses: {}, doubts: [], notices: [] };
    const misses = new Misses();
    if (!this.project.sides.has('b')) {
      for (const item of selected) run.misses[item.key] = misses.withoutB(item);
      return run;
    }
    const bySource = new Map(
      [...groupBy(selected, ({ source }) => source)].map(([source, own]) => [
        source,
        new Map(own.map((item) => [item.index, item])),
      ]),
    );
    const goldens = this.goldens.flatMap((item) => {
      const own = bySource.get(item.golden.source);
      if (!own) return [];
      if (selected.length === this.all.length) return [item];
      return [{ ...item, selected: item.golden.cases.map((_, index) => own.has(index)) }];
    });
    const reporter: Reporter = (event) => {
      if (event.type === 'notice') (event.doubt ? run.doubts : run.notices).push(event.message);
      const item = event.type === 'case' && event.origin && bySource.get(event.origin.source)?.get(event.origin.index);
      if (item) run.misses[item.key] = misses.of(item, event) ?? null;
    };
    await testGoldens(this.project, goldens, stoppable(this.project.sides.target('b'), signal), {
      ...options,
      reporter,
    });
    return run;
  }

  /** Whether some cases are all that this shard has of the whole suite. */
  private isWhole(selected: readonly SuiteCase[]): boolean {
    return this.options.files === undefined && selected.length === this.cases.length;
  }

  /** Runs some cases against B, with what they depend on, and stores the evidence. */
  async run(keys: readonly string[], signal: AbortSignal): Promise<SuiteRun> {
    const selected = this.selected(keys);
    const whole = this.isWhole(selected);
    const amid = whole && this.options.shard ? this.goldens.map(({ golden }) => golden) : undefined;
    const run = await this.play(selected, signal, { amid, expectsPending: true });
    // The gate would find these, so the run that stands for the whole suite does too.
    const missing = whole ? await unrecorded(this.project) : [];
    return {
      misses: run.misses,
      doubts: [...run.doubts, ...missing],
      notices: [...run.notices.filter((notice) => !missing.includes(notice)), ...this.onPending(selected, run)],
    };
  }

  /** Asks B again. It leaves no evidence, so that the first answer is the one that the gate sees. */
  async retry(keys: readonly string[], signal: AbortSignal): Promise<SuiteRun> {
    const selected = this.selected(keys);
    const { misses } = await this.play(selected, signal, { retry: true, expectsPending: true });
    const passed = selected.filter(({ key }) => misses[key] === null).map(({ name }) => name);
    const notice = `${listed(passed)} passed only on a retry. The evidence keeps the first answer, so equiv report does not pass`;
    return { misses, doubts: [], notices: passed.length > 0 ? [notice] : [] };
  }

  /** Records some cases from A anew, unless in CI, and then runs them with any that recording has added. */
  async update(keys: readonly string[], signal: AbortSignal): Promise<SuiteRun> {
    const why = isCI ? 'in CI' : this.project.sides.has('a') ? undefined : 'while the equiv config has no "a"';
    if (why) {
      const run = await this.run(keys, signal);
      return { ...run, notices: [`Goldens are not recorded ${why}`, ...run.notices] };
    }
    const selected = this.selected(keys);
    const notices: string[] = [];
    const faults = await updateGoldens(await Suite.projectOf(this.options), selected, {
      whole: this.isWhole(selected) && !this.options.shard,
      report: noting(notices),
      signal,
    });
    const anew = await Suite.open(this.options);
    const known = new Set(this.all.map(({ key }) => key));
    const added = anew.all.filter(({ key }) => !known.has(key));
    const run = await anew.run([...keys, ...added.map(({ key }) => key)], signal);
    // They have no test until the next run.
    const failing = added.filter(({ key, pending }) => run.misses[key] && !pending).map(({ name }) => name);
    if (failing.length > 0) faults.push(`B fails ${plural(failing.length, 'new case')}: ${listed(failing)}`);
    return { ...run, doubts: [...faults, ...run.doubts], notices: distinct([...notices, ...run.notices]) };
  }

  /** Says which pending groups have started to pass. */
  private onPending(selected: readonly SuiteCase[], { misses }: SuiteRun): string[] {
    const groups = groupBy(
      selected.filter(({ pending }) => pending),
      ({ group }) => group,
    );
    return [...groups].flatMap(([group, own]) => {
      const passing = own.filter(({ key }) => misses[key] === null).length;
      const total = this.all.filter((item) => item.group === group).length;
      if (passing === total) return [`The pending group ${group} now passes. Take it out of "pending" in the config`];
      return passing > 0 ? [`The pending group ${group} passes ${passing} of its ${plural(total, 'case')}`] : [];
    });
  }
}
