import type { Reporter } from '#core';
import type { Knowledge, ShadowStats } from '#proxy';
import { filledGoldens } from '../goldens/filled-goldens.js';
import { BuildWatch } from '../project/build.js';
import { Project, type ProjectOptions } from '../project/project.js';
import { fromRoot, type TargetOptions } from '../project/sides.js';
import { rebuffAlarm } from './rebuff-alarm.js';
import { ShadowEvidence } from './shadow-evidence.js';

export interface ShadowOptions extends ProjectOptions, Omit<TargetOptions, 'writesA'> {
  /** `PORT` or `HOST:PORT`. With no host it binds to 127.0.0.1, and port 0 takes a free one. */
  listen: string | number;
  /** Where to serve `/stats`, `/healthz` and `/metrics`. Default: nowhere. */
  admin?: string | number;
  /** Take copies from another proxy's mirroring, and ask A and B both. Default: false. */
  mirror?: boolean;
  /** The percentage of clients whose reads B serves. Default: none. */
  canary?: number;
  /** These three take the place of the config's `shadow` settings. */
  sample?: number;
  include?: string[];
  exclude?: string[];
}

export interface Shadowing {
  url: string;
  admin?: string;
  stats(): ShadowStats;
  /** Whether the latest write of evidence reached its store. */
  storing(): boolean;
  /** Reads the rules, the goldens and the accepted findings again. If one cannot be read, nothing changes. */
  reload(): Promise<void>;
  /** Finishes what is under way, stores the evidence, and stops. A second call stops the waiting. */
  close(): Promise<ShadowStats>;
}

function knowledgeOf(project: Project): Knowledge {
  return {
    rules: project.rules,
    endpoints: project.endpoints,
    ledger: project.ledger(),
    goldens: project.goldens.all.map(({ golden }) => golden),
  };
}

/** Serves A to clients, mirrors to B, and keeps evidence of where they diverge. */
export async function shadow(options: ShadowOptions): Promise<Shadowing> {
  const project = await Project.open(options);
  const { config } = project;
  // A is live, so it is never reset.
  const [a, b] = [
    project.sides.httpTarget('a', { reset: undefined }, 'shadow'),
    project.sides.httpTarget('b', { reset: undefined }, 'shadow'),
  ];
  await filledGoldens(project);
  const knowledge = knowledgeOf(project);
  const { startProxy } = await import('#proxy');

  const alarm = rebuffAlarm(project.follow);
  const report: Reporter = (event) => {
    evidence.follow(event);
    project.follow(event);
    alarm(event);
  };
  const watch = await BuildWatch.start(project);
  const evidence = await ShadowEvidence.open(project, a, b, report, watch);
  const {
    sample = config.shadow?.sample,
    include = config.shadow?.include,
    exclude = config.shadow?.exclude,
  } = options;
  const settings = {
    ...config.shadow,
    sample,
    include,
    exclude,
    tls: fromRoot(project.root, config.shadow?.tls),
    board: evidence,
  };
  const proxy = await startProxy({
    ...project.setup(report),
    a,
    b: watch?.over(b) ?? b,
    listen: options.listen,
    admin: options.admin,
    mirror: options.mirror ?? false,
    canary: options.canary,
    sharedState: config.sharedState ?? false,
    replicated: /^postgres/i.test(config.evidence ?? ''),
    settings,
    knowledge,
    storing: () => evidence.storing,
  });
  let stored: Promise<void> | undefined;
  let busy = evidence.start();

  async function reload(): Promise<void> {
    const next = await Project.open(options);
    const known = knowledgeOf(next);
    await evidence.changeRules(next, () => proxy.reload(known));
  }

  return {
    url: proxy.url,
    admin: proxy.admin,
    stats: proxy.stats,
    storing: () => evidence.storing,
    reload() {
      const done = busy.then(reload);
      busy = done.catch(() => {});
      return done;
    },
    async close() {
      await proxy.close();
      stored ??= busy.then(() => evidence.close()).then(() => project.finish());
      await stored;
      return proxy.stats();
    },
  };
}
