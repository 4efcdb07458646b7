import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  distinct,
  doubtOfRebuffs,
  type Flow,
  findPersonalData,
  isProbing,
  type PersonalPlace,
  type Reporter,
  splitSource,
  UserError,
  type Verdict,
} from '#core';
import { whyHeldBack } from '#player';
import { type Drift, driftOf, isTaken, type ProbeSummary, type Recording, recordFlows } from '#recorder';
import { type Draft, shown } from '#store';
import { type InputOptions, inputFlows } from '../cases/flows.js';
import { goldensAmong } from '../cases/golden-flows.js';
import { narrow, type Selection } from '../cases/selection.js';
import { followGoldens } from '../goldens/contract.js';
import { filledGoldens, unredacted } from '../goldens/filled-goldens.js';
import { Project, type ProjectOptions } from '../project/project.js';
import type { TargetOptions } from '../project/sides.js';
import { removeSpentStandIns } from './bodiless-goldens.js';
import { recordErrors } from './record-errors.js';

export interface RecordOptions
  extends ProjectOptions,
    InputOptions,
    Pick<TargetOptions, 'a' | 'writesA'>,
    Pick<Selection, 'group'> {
  /** Replace the goldens that A no longer matches. Default: false. */
  update?: boolean;
  /** Also derive probes from the cases, and record how A fails. With no input, the goldens give the cases. */
  errors?: boolean;
}

export interface RecordedGolden extends Pick<Recording, 'status' | 'added' | 'lost' | 'unverified'> {
  source: string;
  path: string;
  cases: number;
  /** How many rules were learned from A against A. */
  noise: number;
  /** How many of its cases A now answers otherwise. */
  drifted: number;
}

export interface RecordResult {
  /** `fail` if a golden has changed and was not updated, and `unproven` if a case could not be recorded. */
  verdict: Verdict;
  goldens: RecordedGolden[];
  /** How A has changed since the goldens were recorded. */
  drift: Drift[];
  /** Present with `errors`. */
  probes?: ProbeSummary;
  /** The places in these goldens that look like personal data. */
  personal: PersonalPlace[];
  notices: string[];
}

type Stored = RecordedGolden & Pick<Recording, 'departures'>;

export async function recordInto(
  project: Project,
  flows: readonly Flow[],
  update: boolean,
  report: Reporter,
): Promise<Stored[]> {
  const a = project.sides.target('a');
  const existing = new Map((await filledGoldens(project)).map(({ golden }) => [golden.source, golden]));
  report({
    type: 'loaded',
    mode: 'record',
    flows: flows.length,
    cases: flows.reduce((sum, { cases }) => sum + cases.length, 0),
  });
  const recordings = await recordFlows(flows, a, project.setup(report), {
    existing,
    update,
    heldBack: whyHeldBack([a], false),
  });
  return storeRecordings(project, recordings);
}

/** Writes all of the goldens and their secrets, or none. */
export const storeRecordings = (project: Project, recordings: readonly Recording[]): Stored[] =>
  project.goldens.change((draft) => draftRecordings(draft, project, recordings));

export function draftRecordings(draft: Draft, project: Project, recordings: readonly Recording[]): Stored[] {
  for (const { golden, secrets } of recordings.filter(isTaken)) project.secrets.set(golden.source, secrets);
  project.secrets.save(draft);
  return recordings.map(({ golden, status, added, lost, departures, unverified }) => {
    const write = status === 'created' || status === 'extended' || status === 'updated';
    const path = shown(write ? project.goldens.write(draft, golden) : project.goldens.pathOf(golden.source));
    const noise = golden.cases.reduce((sum, step) => sum + step.noise.length, 0);
    return {
      source: golden.source,
      path,
      status,
      cases: golden.cases.length,
      noise,
      added,
      lost,
      drifted: departures.length,
      departures,
      unverified,
    };
  });
}

async function flowsToRecord(project: Project, options: RecordOptions, report: Reporter): Promise<Flow[]> {
  const { flows: replayed, others: inputs } = await goldensAmong(project, options);
  const read =
    replayed.length > 0 && inputs.length === 0 && !options.cases
      ? []
      : await inputFlows(project, { ...options, inputs }, report);
  const all = [...read, ...replayed.filter(({ source }) => !read.some((flow) => flow.source === source))];
  return narrow(
    project,
    all.filter((flow) => !(options.errors && isProbing(flow))).map((flow) => ({ flow })),
    ({ flow }) => flow,
    options,
  ).map(({ flow }) => flow);
}

/** B would match its own answers, and that would close its findings. */
function refuseB({ sides }: Project, given: unknown): void {
  const { a, b } = sides.addresses;
  const isGiven = (url: string): boolean =>
    typeof given === 'string' && url.replace(/\/$/, '') === given.replace(/\/$/, '');
  if (a && b && isGiven(b) && !isGiven(a))
    throw new UserError('--a names B, whose own answers would prove nothing as goldens', {
      detail: 'To keep a difference, run: equiv accept. If B has taken the place of A, make it "a" in the config',
    });
}

async function recordIn(project: Project, options: RecordOptions): Promise<RecordResult> {
  refuseB(project, options.a);
  const notices: string[] = [];
  let doubted = false;
  const report: Reporter = (event) => {
    if (event.type === 'notice') notices.push(event.message);
    doubted ||= event.type === 'notice' && event.doubt === true;
    project.follow(event);
  };
  const named = (options.inputs ?? []).length > 0 || options.cases !== undefined;
  const fromGoldens = options.errors && !named && !project.config.inputs?.length;
  const flows = fromGoldens ? [] : await flowsToRecord(project, options, report);
  const goldens = fromGoldens ? [] : await recordInto(project, flows, options.update ?? false, report);
  if (goldens.length > 0) project.sides.tellOfUncalled();
  removeSpentStandIns(project, flows, report);
  for (const { golden, path } of project.goldens.all) {
    const { input } = splitSource(golden.source);
    const orphan = /\.\w+$/.test(input) && !existsSync(resolve(project.root, input));
    if (orphan)
      report({
        type: 'notice',
        message: `The input of ${shown(path)} is gone (${input}). Delete the golden if it is no longer wanted`,
      });
  }
  if (!options.errors) {
    followGoldens(project, report);
    return resultOf(project, goldens, notices, doubted);
  }
  const sources = named ? new Set(flows.map(({ source }) => source)) : undefined;
  const { recordings, summary } = await recordErrors(project, sources, options, report);
  const probed = storeRecordings(project, recordings);
  followGoldens(project, report);
  const thin = summary.answered === 0 || summary.unverified.length > 0;
  return { ...resultOf(project, [...goldens, ...probed], notices, doubted || thin), probes: summary };
}

/** Writes A's behaviour as goldens. A golden that A no longer matches is replaced only with `update`. */
export async function record(options: RecordOptions = {}): Promise<RecordResult> {
  const project = await Project.open(options);
  const result = await recordIn(project, options);
  await project.finish(result.verdict);
  return result;
}

export function resultOf(
  project: Project,
  goldens: readonly Stored[],
  notices: string[],
  doubted = false,
): RecordResult {
  const written = goldens.flatMap(({ source }) => project.goldens.of(source)?.golden ?? []);
  const rebuffed = doubtOfRebuffs(
    written.filter((golden) => !isProbing(golden)).map(({ cases }) => cases),
    project.endpoints,
  );
  const thin =
    doubted ||
    rebuffed !== undefined ||
    goldens.length === 0 ||
    goldens.some(({ unverified }) => unverified.length > 0);
  return {
    verdict: goldens.some(({ status }) => status === 'changed') ? 'fail' : thin ? 'unproven' : 'pass',
    goldens: goldens.map(({ departures: _, ...golden }) => golden),
    drift: driftOf(goldens),
    personal: findPersonalData(written, project.endpoints),
    notices: [...distinct(notices), ...(rebuffed ? [rebuffed] : []), ...unredacted(project)],
  };
}
