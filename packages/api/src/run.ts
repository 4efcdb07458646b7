import { distinct, type Flow, type Golden, listed, type Mode, noGoldenFor, type Reporter, UserError } from '#core';
import { type Playable, whyHeldBack } from '#player';
import { type RunResult, type RunSetup, runContract, runDiff, runTest, type Selected, Tally } from '#runner';
import { EvidenceWriter } from '#store';
import { isSameDatabase, type Target } from '#targets';
import { BuildWatch, tellOfBuilds } from './build.js';
import { contractOf, contractOfRedacted } from './contract.js';
import { filledGoldens, unredacted } from './filled-goldens.js';
import { type InputOptions, inputFlows, narrow, type Selection } from './flows.js';
import { missingPriority } from './priority.js';
import { Project, type ProjectOptions } from './project.js';
import type { TargetOptions } from './sides.js';
import { unrecorded } from './unrecorded.js';

export interface TestOptions
  extends ProjectOptions,
    Selection,
    Pick<TargetOptions, 'b' | 'writes'>,
    Pick<InputOptions, 'variables'> {
  /** Check the shape of B's answers alone, for a B that holds other data. Default: false. */
  contract?: boolean;
}
export interface DiffOptions extends ProjectOptions, Selection, TargetOptions, InputOptions {}

export interface RunOptions {
  /** Besides the project's own. */
  reporter?: Reporter;
  /** The whole suite, where the run is one shard of it. */
  amid?: readonly Golden[];
  /** A second try, which neither the evidence nor the plugins' reporters hear of. Default: false. */
  retry?: boolean;
  /** The caller takes the failures of pending groups as expected. Default: false. */
  expectsPending?: boolean;
  /** Check the shape of B's answers alone. Default: false. */
  contract?: boolean;
}

export async function contractFor(project: Project): Promise<ReturnType<typeof contractOf>> {
  if (unredacted(project).length === 0) return contractOf(project);
  return contractOfRedacted(
    project,
    (await filledGoldens(project)).map(({ golden }) => golden),
  );
}

/** One run's events, on their way to its result, its evidence and the user's reporter. */
export class Run {
  private readonly tally = new Tally();
  private writer: EvidenceWriter | undefined;

  constructor(
    private readonly project: Project,
    private readonly options: RunOptions = {},
  ) {}

  readonly report: Reporter = (event) => {
    this.tally.follow(event);
    this.writer?.log.follow(event);
    this.options.reporter?.(event);
    if (!this.options.retry) this.project.follow(event);
  };

  /** `ofGoldens` says that the flows are the goldens' own, so that the contract is checked and the run counts for the gate. */
  async play(
    mode: Mode,
    targets: { a?: Target; b: Target },
    flows: readonly { flow: Flow; selected?: readonly boolean[] }[],
    ofGoldens: boolean,
    body: (setup: RunSetup, b: Target) => Promise<void>,
  ): Promise<RunResult> {
    const { project, report } = this;
    const { amid, retry } = this.options;
    targets.b.check?.();
    const { checker, fault } = ofGoldens ? await contractFor(project) : {};
    const setup = { ...project.setup(report), contract: checker, amid };
    const digests = new Map(ofGoldens ? project.goldens.all.map(({ golden, digest }) => [golden.source, digest]) : []);
    const store = retry ? undefined : await project.openEvidence();
    const head = { ...project.runHead(mode, targets.b, targets.a), contract: checker?.digests };
    this.writer = store && new EvidenceWriter(store, head, report, digests);
    const cases = flows.reduce((sum, { flow, selected }) => sum + (selected?.filter(Boolean) ?? flow.cases).length, 0);
    report({ type: 'loaded', mode, flows: flows.length, cases });
    const watch = this.writer && (await BuildWatch.start(project));
    if (watch) this.writer?.log.noteBuilds([]);
    await body(setup, watch?.over(targets.b) ?? targets.b).catch(async (error) => {
      await store?.close();
      throw error;
    });
    const builds = await watch?.take();
    if (builds) {
      this.writer?.log.noteBuilds(builds);
      tellOfBuilds(builds, report);
    }
    // A comparison proves what it proves with no frozen contract. A check of the contract alone does not.
    if (fault) report({ type: 'notice', message: fault, ...(mode === 'contract' && { doubt: true }) });
    for (const message of checker?.breaksOfA() ?? []) report({ type: 'notice', message });
    for (const message of ofGoldens
      ? [
          ...(await unrecorded(project)),
          ...unredacted(project),
          ...this.onPending(),
          ...missingPriority(project).map(noGoldenFor),
        ]
      : [])
      report({ type: 'notice', message });
    await this.writer?.close();
    if (!retry) await project.finish(this.tally.result.verdict);
    return this.tally.result;
  }

  private onPending(): string[] {
    const { config, endpoints } = this.project;
    if (!config.pending?.length || this.options.expectsPending) return [];
    const failing = this.tally.result.cases.filter(({ outcome }) => outcome === 'diverged' || outcome === 'unverified');
    const groups = distinct(failing.map(({ endpoint }) => endpoints.groupOf(endpoint)));
    const pending = groups.filter((group) => config.pending?.includes(group));
    return pending.length > 0
      ? [`Pending groups count here, and are expected failures only in vitest: ${listed(pending)}`]
      : [];
  }
}

async function goldensWithSecrets(project: Project, options: TestOptions) {
  const filled = await filledGoldens(project, options);
  return narrow(project, filled, ({ golden }) => golden, options).map((item) => ({ ...item, flow: item.golden }));
}

/** Why a run that asks B alone sends it no writes. With shared data, a write to B is a write to A's data. */
export const whyHeldFromB = ({ config, sides }: Project, b: Target): string | undefined =>
  config.sharedState && !sides.services.a?.writes
    ? 'the write was held back: with "sharedState", it would change the data of A, which is not disposable'
    : whyHeldBack([b], false);

/** B against some of a project's goldens: what `equiv test` and the vitest plugin both run. */
export function testGoldens(
  project: Project,
  goldens: readonly Selected[],
  b: Target,
  options: RunOptions,
): Promise<RunResult> {
  const heldBack = whyHeldFromB(project, b);
  const flows = goldens.map(({ golden, selected }) => ({ flow: golden, selected }));
  return new Run(project, options).play(
    options.contract ? 'contract' : 'test',
    { b },
    flows,
    true,
    async (setup, watched) => {
      await (options.contract ? runContract : runTest)(goldens, watched, setup, heldBack);
      if (!options.contract) project.sides.tellOfUncalled(false);
    },
  );
}

/** Runs B against the goldens. */
export async function test(options: TestOptions = {}): Promise<RunResult> {
  const project = await Project.open(options);
  const b = options.contract ? project.sides.httpTarget('b', {}, 'shapes') : project.sides.target('b');
  project.needGoldens();
  return testGoldens(project, await goldensWithSecrets(project, options), b, { contract: options.contract });
}

async function refuseOneDatabase(project: Project): Promise<void> {
  const [a, b] = (['a', 'b'] as const).map((side) => project.sides.isDatabase(side) && project.sides.database(side));
  if (a && b && (await isSameDatabase(a, b)))
    throw new UserError('A and B are the same database, so comparing them would prove nothing');
}

/** Runs A and B live, and compares them. With no inputs it plays the goldens' cases, and counts as the suite. */
export async function diff(options: DiffOptions = {}): Promise<RunResult> {
  const project = await Project.open(options);
  const targets = { a: project.sides.target('a'), b: project.sides.target('b') };
  await refuseOneDatabase(project);
  const run = new Run(project);
  const ofGoldens = !options.inputs?.length && !options.cases && project.goldens.all.length > 0;
  const playables: Playable[] = ofGoldens
    ? await goldensWithSecrets(project, options)
    : narrow(
        project,
        (await inputFlows(project, options, run.report)).map((flow) => ({ flow })),
        ({ flow }) => flow,
        options,
      );
  const heldBack = whyHeldBack([targets.a, targets.b], project.config.sharedState ?? false);
  return run.play('diff', targets, playables, ofGoldens, async (setup, b) => {
    await runDiff(playables, { ...targets, b }, setup, heldBack);
    if (playables.every(({ selected }) => !selected)) project.sides.tellOfUncalled();
  });
}
