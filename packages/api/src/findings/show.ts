import { type Finding, type Flow, type Observation, placeholdersIn, secretNameOf, splitSource, UserError } from '#core';
import { isTaken } from '#recorder';
import { lookUp } from '#report';
import { type Run, recordsOf, type SampleRecord, type ShownBody, type ShownObservation, shown } from '#store';
import { inputFlows } from '../cases/flows.js';
import { withSecrets } from '../cases/stored-flows.js';
import { followGoldens } from '../goldens/contract.js';
import { filledGoldens } from '../goldens/filled-goldens.js';
import { Project, type ProjectOptions } from '../project/project.js';
import type { TargetOptions } from '../project/sides.js';
import { recordInto } from '../record/record.js';
import { addressIn, reproduce } from './reproduce.js';
import { standingIn } from './standing.js';

export interface ShowOptions extends ProjectOptions, Pick<TargetOptions, 'a' | 'writesA'> {
  /** An id, or the start of one. */
  finding: string;
  /** Make its sample a golden. Default: false. */
  keep?: boolean;
}

export interface ShowResult {
  finding: Finding;
  /** Whether it still counts against B. */
  open: boolean;
  /** The worst member first. */
  samples: SampleRecord[];
  /** Shell commands that show it again. */
  reproduce: string[];
  /** The golden that holds it, with `keep`. */
  kept?: string;
}

function restored(observation: ShownObservation): Observation {
  if (observation.kind !== 'answer') return observation;
  const bytesOf = ({ binary, body }: ShownBody): Buffer => Buffer.from(body, binary ? 'base64' : 'utf8');
  const parts = observation.parts?.map((part) => ({ ...part, body: bytesOf(part) }));
  return { ...observation, body: bytesOf(observation), parts };
}

/** Records from A what a sample alone cannot give: a whole flow, or a long answer. */
async function recordAnew(
  options: ShowOptions,
  run: Run,
  flowsOf: (project: Project) => Promise<Flow[]>,
): Promise<string> {
  const configured = (await Project.open(options)).sides.targetConfig('a');
  const project = await Project.open({ ...options, a: configured ? options.a : addressIn(run.head.a) });
  const [golden] = await recordInto(project, await flowsOf(project), false, options.reporter ?? (() => {}));
  if (!golden || !isTaken(golden)) {
    throw new UserError(
      `the finding could not be kept: ${golden?.unverified[0]?.reason ?? 'the golden of its input has changed, and needs equiv record --update'}`,
    );
  }
  return golden.path;
}

async function keep(
  project: Project,
  id: string,
  run: Run,
  sample: SampleRecord,
  options: ShowOptions,
): Promise<string> {
  const { origin, request, noise, cut } = sample;
  const holder = project.goldens.all.find(
    ({ golden }) => golden.source === origin?.source && golden.cases.some(({ name }) => name === sample.case),
  );
  if (holder) return shown(holder.path);
  const explored = recordsOf(run, 'flow').find(([, it]) => it.source === origin?.source)?.[1].explored;
  if (explored)
    return recordAnew(options, run, async (own) => {
      await filledGoldens(own);
      return [{ ...explored, secrets: withSecrets(own, explored).secrets }];
    });
  const alone = project.endpoints.of(request).read && placeholdersIn(request).length === 0 && origin?.index === 0;
  // A sample holds no replies for B's calls.
  const callsOut = Object.keys(project.config.dependencies ?? {}).length > 0;
  if (origin && (cut || !alone || callsOut))
    return recordAnew({ ...options, cwd: project.root }, run, (own) =>
      inputFlows(own, { inputs: [splitSource(origin.source).input] }, () => {}),
    );
  const flow = { source: `finding ${id}`, cases: [{ name: sample.case, named: false, request }] };
  if (cut && (request.body !== undefined || placeholdersIn(request).some(secretNameOf))) {
    throw new UserError('the evidence holds only part of this exchange', {
      detail: 'Write its request in an .http file, and run: equiv record',
    });
  }
  if (cut) return recordAnew(options, run, async () => [flow]);
  const cases = flow.cases.map((item) => ({ ...item, observation: restored(sample.a), noise: [...noise] }));
  const marked = JSON.stringify(sample.a).includes('REDACTED-');
  const golden = { ...flow, cases, keyId: marked ? run.head.keyId : undefined };
  return shown(project.goldens.change((draft) => project.goldens.write(draft, golden)));
}

/** The evidence on a finding, and how to see it again. */
export async function show(options: ShowOptions): Promise<ShowResult> {
  const project = await Project.open(options);
  const { runs } = await project.readEvidence();
  const standing = standingIn(project, runs);
  const { finding, samples } = lookUp(options.finding, runs, standing);
  const [first] = samples;
  const run = runs.find(({ records }) => [...records.values()].includes(first as SampleRecord));
  const open = standing.some((it) => it.open.some((difference) => difference.finding === finding.digest));
  if (options.keep && !(first && run)) throw new UserError(`the evidence holds no sample of ${finding.id} to keep`);
  if (options.keep && run?.head.mode === 'data')
    throw new UserError(`${finding.id} is about stored data, which no golden holds`);
  const kept = options.keep && first && run ? await keep(project, finding.id, run, first, options) : undefined;
  if (kept) followGoldens(await Project.open(options), options.reporter ?? (() => {}));
  return { finding, open, samples, reproduce: first && run ? reproduce(project, run, first) : [], kept };
}
