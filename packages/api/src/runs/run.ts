import { distinct, type Flow, type Golden, listed, type Mode, noGoldenFor, type Reporter, totalOf } from '#core';
import { type RunResult, type RunSetup, Tally } from '#runner';
import { EvidenceWriter } from '#store';
import type { Target } from '#targets';
import { missingPriority } from '../cases/priority.js';
import { unrecorded } from '../cases/unrecorded.js';
import { contractFor } from '../goldens/contract.js';
import { unredacted } from '../goldens/filled-goldens.js';
import { BuildWatch, tellOfBuilds } from '../project/build.js';
import type { Project } from '../project/project.js';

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
    const cases = totalOf(flows, ({ flow, selected }) => (selected?.filter(Boolean) ?? flow.cases).length);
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
