import { type Build, distinct, listed, messageOf, type Reporter } from '#core';
import { buildPrinted, buildServed, type Instance, type Target } from '#targets';
import type { Project } from './project.js';

/** How long the proxy waits between two questions, in milliseconds. */
const PAUSE = { path: 2000, command: 10_000 };

/** Asks B which build it serves. It is started if need be, but never reset. */
export async function askBuild(project: Project): Promise<Build> {
  const { build } = project.sides.buildOfB;
  if (!build) return { kind: 'unconfigured' };
  if (build.command !== undefined)
    return buildPrinted(build.command, { cwd: project.root, env: project.sides.buildOfB.env });
  try {
    const instance = await project.sides.forBuild('b').open();
    return await buildServed(instance, build).finally(() => instance.close());
  } catch (error) {
    return { kind: 'unknown', reason: `B did not start: ${messageOf(error)}` };
  }
}

/** What a running A answers where B names its build. A header needs no such question, since each answer is checked. */
export async function askBuildOfA(project: Project): Promise<string | undefined> {
  const { build } = project.sides.buildOfB;
  if (!build?.path || build.header || !project.sides.has('a')) return undefined;
  const a = project.sides.forBuild('a', { timeout: '3s' });
  if (a.restartable) return undefined;
  const instance = await a.open();
  const said = await buildServed(instance, build).finally(() => instance.close());
  return said.kind === 'known' ? said.build : undefined;
}

/** Learns the build of a B whose answers do not name it. */
export class BuildWatch {
  private said: Build[] = [];
  private instance: Instance | undefined;

  private constructor(private readonly project: Project) {}

  static async start(project: Project): Promise<BuildWatch | undefined> {
    const { build } = project.sides.buildOfB;
    if (!build || build.header) return undefined;
    const watch = new BuildWatch(project);
    await watch.ask();
    return watch;
  }

  private async ask(instance?: Instance): Promise<void> {
    const { build = {} } = this.project.sides.buildOfB;
    if (!this.byCommand && !instance) return;
    const answer = await (instance ? buildServed(instance, build) : askBuild(this.project));
    this.said.push(answer);
  }

  /** The same target, each of whose instances is asked as it opens and before it closes. */
  over<Own extends Target>(target: Own): Own {
    if (this.byCommand) return target;
    const open = async (): Promise<Instance> => {
      const instance = await target.open();
      this.instance = instance;
      await this.ask(instance);
      const close = async (): Promise<void> => {
        if (this.instance === instance) this.instance = undefined;
        await this.ask(instance);
        await instance.close();
      };
      return { ...instance, close };
    };
    return { ...target, open };
  }

  private get byCommand(): boolean {
    return this.project.sides.buildOfB.build?.command !== undefined;
  }

  get pause(): number {
    return this.byCommand ? PAUSE.command : PAUSE.path;
  }

  /** Asks once more, and gives all that B has said since it was last taken, that answer included. */
  async take(): Promise<Build[]> {
    await this.ask(this.instance);
    const { said } = this;
    this.said = said.slice(-1);
    return said;
  }
}

/** Says so if a run cannot be credited to one build. */
export function tellOfBuilds(said: readonly Build[], report: Reporter): void {
  const builds = distinct(said.flatMap((it) => (it.kind === 'known' ? it.build : [])));
  const [why] = said.flatMap((it) => (it.kind === 'unknown' ? it.reason : []));
  const fault = builds.length > 1 ? `B named the builds ${listed(builds)} while it ran` : why;
  if (fault) report({ type: 'notice', message: `The gate will credit this run to no build: ${fault}` });
}
