import { distinct, type Flow, type Golden, groupBy, type HttpRequest, inputOf, splitSource } from '#core';
import type { Playable } from '#player';
import type { FindingEvidence, Standing } from '#report';
import { type Run, recordsOf, type Witness } from '#store';
import { type InputOptions, inputFlows, NoRequestError } from '../cases/flows.js';
import { statsOf } from '../cases/input-cache.js';
import { withSecrets } from '../cases/stored-flows.js';
import { filledGoldens } from '../goldens/filled-goldens.js';
import type { Project } from '../project/project.js';

/** A flow that can be played again. */
export interface Stage extends Playable {
  /** Set where A is to be taken from the golden, as it was when the finding showed. */
  golden?: Golden;
  /** Set where the flow is a generated one, which the evidence holds. */
  explored?: Flow;
  /** Set where it is one request, out of the traffic that it came in. */
  lone?: true;
}

/** One input on which a finding showed. */
export interface Probe {
  witness: Witness;
  sighting: Standing;
  /** How many times to send it. */
  times: number;
  /** Where it is played. Absent where the evidence does not hold enough to send it. */
  at?: { stage: Stage; indexes: number[] };
  /** Whether the evidence kept a sample of it. */
  sampled: boolean;
}

/** A fault that showed on this share of requests is to be missed by chance once in a hundred times at most. */
const timesFor = (share: number): number => (share >= 1 ? 1 : Math.ceil(Math.log(0.01) / Math.log(1 - share)));
const TIMES = { leastLive: 3, mostLive: 300, mostWrites: 10, flow: 5 };

/** The share of an endpoint's compared traffic that showed a finding, in the run where that was lowest. It is never taken as certain. */
function shareOf(sightings: readonly Standing[]): number {
  const shares = [...groupBy(sightings, ({ run }) => run)].map(([run, own]) => {
    const totals = recordsOf(run, 'endpoint').find(([, it]) => it.endpoint === own[0]?.divergence.endpoint)?.[1];
    return own.reduce((sum, { divergence }) => sum + divergence.count, 0) / ((totals?.compared ?? 0) + 1);
  });
  return Math.min(...shares);
}

/** The flows that a project can play, by their sources. */
async function stagesFor(project: Project, sightings: readonly Standing[], options: InputOptions) {
  const goldens = new Map((await filledGoldens(project, options)).map((it) => [it.golden.source, it]));
  const files = sightings.flatMap(({ run, key }) =>
    recordsOf(run, 'flow').flatMap(([, { source, golden, explored, cases }]) =>
      !golden && !explored && cases.some(({ divergence }) => divergence === key) ? splitSource(source).input : [],
    ),
  );
  const written = new Map<string, Flow>();
  for (const input of distinct(files).filter((it) => statsOf(project, it))) {
    const flows = await inputFlows(project, { ...options, inputs: [`${project.root}/${input}`] }, () => {}).catch(
      (error) => (error instanceof NoRequestError ? [] : Promise.reject(error)),
    );
    for (const flow of flows) written.set(flow.source, flow);
  }
  const stages = new Map<string, Stage | undefined>();
  return ({ head }: Run, source: string, ofGolden: boolean, explored: Flow | undefined): Stage | undefined => {
    const [filled, flow] = [goldens.get(source), ofGolden ? undefined : written.get(source)];
    const recorded = filled && head.a === undefined ? filled.golden : undefined;
    const key = `${ofGolden} ${recorded !== undefined} ${source}`;
    if (!stages.has(key))
      stages.set(
        key,
        explored
          ? { ...withSecrets(project, explored), explored }
          : flow
            ? { flow }
            : filled && { flow: filled.golden, secrets: filled.secrets, golden: recorded },
      );
    return stages.get(key);
  };
}

/** By the key of a divergence and an input: where in a run's flows it showed. */
function rowsOf(run: Run) {
  return groupBy(
    recordsOf(run, 'flow').flatMap(([, flow]) => flow.cases.flatMap((row) => (row.divergence ? [{ flow, row }] : []))),
    ({ row }) => `${row.divergence} ${row.input}`,
  );
}

/** Whether a case has also been seen to match, or failed in a way that comes and goes. */
function mayBeIntermittent({ sighting: { open }, witness }: Probe, matched: ReadonlySet<string>): boolean {
  return (
    matched.has(witness.input) || open.some(({ kind, b }) => kind === 'no-answer' || (kind === 'status' && +b >= 500))
  );
}

/** A witness's request: a sample's, or one made from its line. The digest tells whether it is the whole of it. */
function requestOf({ input, request }: Witness, samples: readonly HttpRequest[]): HttpRequest | undefined {
  const [method = '', url = ''] = request.split(' ');
  const made = [[], ...samples.slice(0, 5).map(({ headers }) => headers)].map((headers) => ({ method, url, headers }));
  return [...samples, ...made].find((it) => inputOf(it) === input);
}

/** Each input on which a finding still stands, with the way to play it again. */
export async function probesOf(
  project: Project,
  { sightings, samples }: FindingEvidence,
  runs: readonly Run[],
  options: InputOptions,
): Promise<Probe[]> {
  const stageOf = await stagesFor(project, sightings, options);
  const requests = samples.map(({ request }) => request);
  const names = new Set(samples.map((sample) => sample.case));
  const rows = new Map(distinct(sightings.map(({ run }) => run)).map((run) => [run, rowsOf(run)]));
  const matched = new Set(
    runs
      .flatMap((run) => recordsOf(run, 'flow').flatMap(([, { cases }]) => cases))
      .flatMap(({ input, divergence, unverified }) => (divergence || unverified ? [] : input)),
  );
  const probes = new Map<string, Probe>();
  const lone = new Map<Probe, HttpRequest>();
  for (const sighting of sightings.toReversed())
    for (const witness of sighting.divergence.witnesses) {
      const { run, key } = sighting;
      const probe: Probe = { witness, sighting, times: 1, sampled: names.has(witness.case) };
      const places = (rows.get(run)?.get(`${key} ${witness.input}`) ?? []).flatMap(({ flow, row }) => {
        const stage = stageOf(run, flow.source, flow.golden !== undefined, flow.explored);
        const cases = stage?.flow.cases ?? [];
        const index =
          cases[row.index]?.name === witness.case ? row.index : cases.findIndex((it) => it.name === witness.case);
        return stage && index >= 0 ? [{ stage, indexes: [index] }] : [];
      });
      for (const at of places) {
        const times = mayBeIntermittent(probe, matched) ? TIMES.flow : 1;
        probes.set(`${at.stage.flow.source} ${!at.stage.golden} ${at.indexes}`, { ...probe, at, times, sampled: true });
      }
      if (places.length > 0 || probes.has(witness.input)) continue;
      probes.set(witness.input, probe);
      const request = requestOf(witness, requests);
      if (request) lone.set(probe, request);
    }

  const live = groupBy(
    sightings.filter(({ run }) => run.head.mode === 'shadow'),
    ({ divergence }) => divergence.endpoint,
  );
  for (const [endpoint, own] of groupBy(lone, ([{ sighting }]) => sighting.divergence.endpoint)) {
    const needed = Math.ceil(Math.min(TIMES.mostLive, timesFor(shareOf(live.get(endpoint) ?? []))) / own.length);
    for (const [probe, request] of own) {
      const { read } = project.endpoints.of(request);
      const length = read ? Math.max(needed, TIMES.leastLive) : Math.min(needed, TIMES.mostWrites);
      const cases = Array.from({ length }, () => ({
        name: probe.witness.case,
        named: false,
        request,
        ownCookies: true as const,
      }));
      const stage: Stage = { ...withSecrets(project, { source: `sample ${probe.witness.input}`, cases }), lone: true };
      probe.at = { stage, indexes: [...cases.keys()] };
    }
  }
  return [...probes.values()];
}
