import type { Reporter } from '#core';
import type { WriteBoard } from '#proxy';
import { runsAbout } from '#report';
import { EvidenceWriter, endOf, recordsOf } from '#store';
import type { Target } from '#targets';
import { standingIn } from '../findings/standing.js';
import type { BuildWatch } from '../project/build.js';
import type { Project } from '../project/project.js';

/** How long the writes of an earlier run may explain a difference. */
const REMEMBERED_MS = 24 * 3_600_000;
/** A run that has shown no sign of life for longer was killed. */
const SILENCE_MS = 10_000;

async function openWriter(project: Project, a: Target, b: Target, report: Reporter): Promise<EvidenceWriter> {
  const { config } = project;
  const store = await project.openEvidence();
  const { runs } = runsAbout((await store.read()).runs, { b: b.identity }, config.gate?.environments);
  const writer = new EvidenceWriter(store, project.runHead('shadow', b, a), report);
  for (const { divergence } of standingIn(project, runs)) writer.log.watch(divergence);
  return writer;
}

/** The evidence of one proxy. It is one run for as long as the rules stay the same. */
export class ShadowEvidence implements WriteBoard {
  /** This process's own runs, whose writes it knows better than the store does. */
  private readonly own: string[];
  private timer: NodeJS.Timeout | undefined;
  private asking: Promise<void> | undefined;

  private constructor(
    private writer: EvidenceWriter,
    private rules: string,
    private readonly sides: [a: Target, b: Target],
    private readonly report: Reporter,
    private readonly watch: BuildWatch | undefined,
  ) {
    this.own = [writer.id];
    if (watch) writer.log.noteBuilds([]);
  }

  static async open(
    project: Project,
    a: Target,
    b: Target,
    report: Reporter,
    watch?: BuildWatch,
  ): Promise<ShadowEvidence> {
    return new ShadowEvidence(await openWriter(project, a, b, report), project.rulesDigest, [a, b], report, watch);
  }

  get storing(): boolean {
    return this.writer.failure === undefined;
  }

  readonly follow: Reporter = (event) => this.writer.log.follow(event);

  /** Credits the exchanges since B was last asked, if it still names the same build. */
  private askBuild(): Promise<void> | undefined {
    this.asking ??= this.watch?.take().then((said) => {
      this.asking = undefined;
      this.writer.log.noteBuilds(said);
    });
    return this.asking;
  }

  start(): Promise<void> {
    this.timer ??= this.watch && setInterval(() => void this.askBuild(), this.watch.pause).unref();
    return this.writer.keepWriting();
  }

  /** Calls `apply` at the moment from which exchanges count as judged by the project's rules. */
  async changeRules(project: Project, apply: () => void): Promise<void> {
    if (project.rulesDigest === this.rules) return apply();
    const last = this.writer;
    await last.flush();
    this.writer = await openWriter(project, ...this.sides, this.report);
    if (this.watch) this.writer.log.noteBuilds([]);
    this.rules = project.rulesDigest;
    this.own.push(this.writer.id);
    for (const message of last.doubts) this.follow({ type: 'notice', doubt: true, message });
    apply();
    await Promise.all([last.close(), this.start()]);
  }

  post(endpoint: string, missed: boolean): void {
    this.writer.log.noteWrite(endpoint, missed);
  }

  async read(): ReturnType<WriteBoard['read']> {
    const now = Date.now();
    const runs = await this.writer.otherRuns(now - REMEMBERED_MS);
    return runs
      .filter(
        (run) =>
          run.head.target === this.sides[1].identity && endOf(run) > now - REMEMBERED_MS && !this.own.includes(run.id),
      )
      .map((run) => ({
        running: !run.head.ended && endOf(run) > now - SILENCE_MS,
        writes: recordsOf(run, 'writes').flatMap(([, { endpoints }]) =>
          Object.entries(endpoints).map(([endpoint, missed]) => ({ endpoint, missed })),
        ),
      }));
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.asking;
    await this.askBuild();
    await this.writer.close();
  }
}
