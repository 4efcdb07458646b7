import { randomInt } from 'node:crypto';
import {
  DURATION_PATTERN,
  distinct,
  type ExploreConfig,
  type Finding,
  nothingMasked,
  parseDuration,
  type Reporter,
  shellWord,
  UserError,
  unobserved,
} from '#core';
import {
  Exploration,
  type Explored,
  flowOf,
  type Generator,
  type Minimal,
  type RunResult,
  STAGES,
  Tally,
} from '#runner';
import { EvidenceWriter } from '#store';
import type { InputOptions } from '../cases/flows.js';
import type { Selection } from '../cases/selection.js';
import { learnSecrets, openInputs, withSecrets } from '../cases/stored-flows.js';
import { followGoldens } from '../goldens/contract.js';
import { filledGoldens } from '../goldens/filled-goldens.js';
import { Project, type ProjectOptions } from '../project/project.js';
import type { TargetOptions } from '../project/sides.js';
import { recordInto, storeRecordings } from '../record/record.js';
import { whyHeldFromBoth } from '../runs/held-back.js';
import { generatorsFor } from './generators.js';

export interface ExploreOptions
  extends ProjectOptions,
    TargetOptions,
    InputOptions,
    Pick<Selection, 'group'>,
    ExploreConfig {
  /** Make each minimal input a golden. Default: false. */
  keep?: boolean;
  /** Generate nothing, and only try again the inputs whose findings are open. Default: false. */
  replay?: boolean;
  /** Ends the search. What was found so far is still confirmed and reported. */
  signal?: AbortSignal;
}

export interface ExploreFinding extends Finding {
  /** The smallest inputs that show it, each as its calls. Several may have several causes. */
  minimal: Pick<Minimal, 'calls' | 'a' | 'b'>[];
}

export interface ExploreResult extends RunResult {
  findings: ExploreFinding[];
  seed: number;
  /** How many inputs were tried: reads, reads after writes, writes and sequences. */
  runs: number[];
  explored: Explored[];
  /** A command that tries the same inputs again. */
  reproduce: string;
  /** The goldens that were written, with `keep`. */
  kept: string[];
}

const RUNS = { least: 1000, each: 50, most: 1_000_000 };

function check({ runs, seed, time }: ExploreConfig): void {
  const counts = [runs ?? []].flat();
  if (counts.length > STAGES.length || !counts.every((it) => Number.isInteger(it) && it >= 0 && it <= RUNS.most))
    throw new UserError(`runs must be a whole number up to ${RUNS.most}, or one for each of: ${STAGES.join(', ')}`);
  if (seed !== undefined && !Number.isSafeInteger(seed)) throw new UserError('the seed must be a whole number');
  if (time !== undefined && !new RegExp(DURATION_PATTERN).test(time))
    throw new UserError('the time must be a duration such as "30s" or "15m"');
}

/** The most inputs in each stage. A sequence counts as many inputs, since it may cost restarts. */
function budgetOf({ runs, time }: ExploreConfig, generators: readonly Generator[]): number[] {
  if (Array.isArray(runs)) return STAGES.map((_, at) => runs[at] ?? 0);
  const single = generators.filter(({ stage }) => stage !== 'sequences');
  const total = runs ?? (time ? RUNS.most : Math.max(RUNS.least, RUNS.each * single.length));
  const sequences = single.length < generators.length ? Math.ceil(total / 100) : 0;
  const upTo = (end: number): number =>
    Math.round(
      ((total - sequences) * single.filter(({ stage }) => STAGES.indexOf(stage) < end).length) / (single.length || 1),
    );
  return STAGES.map((stage, at) => (stage === 'sequences' ? sequences : upTo(at + 1) - upTo(at)));
}

/** The values of variables may be secrets, and are left for the user to fill in. */
function commandFor(options: ExploreOptions, seed: number, runs: readonly number[]): string {
  const { a, b, group, env, origin, config, inputs = [], variables = {} } = options;
  const texts = Object.entries({ a, b, group, env, origin, config }).flatMap(([name, value]) =>
    typeof value === 'string' ? [`--${name}`, shellWord(value.replace(/(?<=\/\/)[^/]*@/, ''))] : [],
  );
  const switches = { writes: options.writes, 'writes-a': options.writesA, 'mutate-args': options.mutateArgs };
  return [
    'equiv explore',
    ...inputs.map((input) => shellWord(input.replace(/^-/, './-'))),
    ...texts,
    ...Object.keys(variables).map((name) => `--var ${shellWord(name)}=…`),
    ...Object.entries(switches).flatMap(([name, on]) => (on ? `--${name}` : [])),
    options.replay ? '--replay' : `--seed=${seed} --runs ${runs.slice(1).some(Boolean) ? runs : runs[0]}`,
  ].join(' ');
}

async function keep(project: Project, inputs: readonly Minimal[], stateful: boolean): Promise<string[]> {
  const observed = new Map(inputs.map(({ golden, secrets }) => [golden.source, { golden, secrets }]));
  // These calls shared a process, and a golden's will have their own.
  if (stateful && observed.size > 0) {
    const flows = [...observed.values()].map(({ golden, secrets }) => ({ ...flowOf(golden), secrets }));
    return (await recordInto(project, flows, false, () => {})).map(({ path }) => path);
  }
  const recordings = [...observed.values()].map((it) => ({
    ...it,
    status: project.goldens.of(it.golden.source) ? ('unchanged' as const) : ('created' as const),
    added: [],
    lost: [],
    departures: [],
    unverified: [],
  }));
  return distinct(storeRecordings(project, recordings).map(({ path }) => path));
}

/** Generates inputs, compares A and B on them, and shrinks what diverges. */
export async function explore(options: ExploreOptions = {}): Promise<ExploreResult> {
  const project = await Project.open(options);
  if (project.sides.isDatabase('a') || project.sides.isDatabase('b'))
    throw new UserError('equiv cannot explore a database', {
      detail: 'Compare queries of your own with equiv diff, and all that is stored with equiv data',
    });
  const own = project.config.explore ?? {};
  // A budget that is given replaces all of the config's.
  const { runs, time } = (options.runs ?? options.time) === undefined ? own : options;
  const settings = {
    ...options,
    runs,
    time,
    seed: options.seed ?? own.seed ?? randomInt(2 ** 31),
    mutateArgs: options.mutateArgs ?? own.mutateArgs,
    sequences: options.sequences ?? own.sequences,
    arbitraries: options.arbitraries ?? own.arbitraries,
  };
  check(settings);
  const { seed, group, signal } = settings;
  const targets = { a: project.sides.target('a', {}, 'trials'), b: project.sides.target('b') };
  const heldBack = whyHeldFromBoth(project, targets);
  const tally = new Tally();
  let writer: EvidenceWriter | undefined;
  const tell: Reporter = (event) => {
    tally.follow(event);
    project.follow(event);
  };
  const report: Reporter = (event) => {
    writer?.log.follow(event);
    tell(event);
  };
  const setup = project.setup(report);
  const earlier = await openInputs(project, group);
  if (options.replay && earlier.length === 0) throw new UserError('no finding of equiv explore is open');
  await filledGoldens(project, options);
  // Reading the inputs tells a replay the values of their secrets.
  if (options.replay && (options.inputs?.length || project.config.inputs?.length)) await learnSecrets(project, options);
  const { generators, unexplored } = options.replay
    ? { generators: [], unexplored: [] }
    : await generatorsFor(project, setup, { ...settings, targets, heldBack });
  writer = new EvidenceWriter(await project.openEvidence(), project.runHead('explore', targets.b, targets.a), report);
  tell({ type: 'exploring', seed, sources: distinct(generators.map(({ name }) => name)).length, open: earlier.length });
  for (const { name, endpoint, reason } of unexplored) {
    const [request, side] = [{ method: '', url: name, headers: [] }, unobserved(reason)];
    const sample = () => ({ request, a: side, b: side, noise: [] });
    const judgement = { differences: [], unverified: reason, masked: nothingMasked() };
    tell({
      type: 'case',
      name,
      endpoint,
      outcome: 'unverified',
      reason,
      judgement,
      open: [],
      took: {},
      input: () => name,
      sample,
    });
  }
  const found = await new Exploration(targets, setup, heldBack, {
    generators,
    earlier: () => earlier.map((flow) => withSecrets(project, flow)),
    seed,
    runs: budgetOf(settings, generators),
    time: time === undefined ? undefined : parseDuration(time),
    signal,
    tell,
  })
    .run()
    .finally(() => writer.close());

  const kept = options.keep ? await keep(project, [...found.minimal.values()].flat(), targets.a.stateful ?? false) : [];
  if (kept.length > 0) followGoldens(await Project.open(options), tell);
  const { result } = tally;
  const findings = result.findings.map((finding): ExploreFinding => {
    const minimal = found.minimal.get(finding.digest) ?? [];
    const [first] = minimal;
    return { ...finding, ...first?.shown, minimal: minimal.map(({ calls, a, b }) => ({ calls, a, b })) };
  });
  await project.finish(result.verdict);
  const reproduce = commandFor(options, seed, found.runs);
  return { ...result, findings, seed, runs: found.runs, explored: found.explored, reproduce, kept };
}
