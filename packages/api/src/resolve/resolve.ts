import { distinct, type Finding, groupBy, plural, type Reporter, UserError, type Verdict } from '#core';
import { type FindingEvidence, lookUp, type Resolved, resolvedBy, runsAbout } from '#report';
import { announce, type RunSetup, Tally } from '#runner';
import { EvidenceWriter, type ResolutionRecord } from '#store';
import type { InputOptions } from '../cases/flows.js';
import { addressIn } from '../findings/reproduce.js';
import { standingIn } from '../findings/standing.js';
import { contractFor } from '../goldens/contract.js';
import { Project, type ProjectOptions } from '../project/project.js';
import type { TargetOptions } from '../project/sides.js';
import { type Probe, probesOf } from './probes.js';
import { retry, type Try } from './retry.js';

export interface ResolveOptions extends ProjectOptions, TargetOptions, Pick<InputOptions, 'variables' | 'origin'> {
  /** An id, or the start of one. */
  finding: string;
  /** Why it is fixed. It counts only for samples that cannot be replayed. */
  reason?: string;
}

export interface ResolveResult {
  /** `pass`: it is closed. `fail`: a sample still diverges. `unproven`: a sample could not be replayed. */
  verdict: Verdict;
  finding: Finding;
  /** What became of it, or what to do next. */
  detail: string;
  /** Each input on which it showed, with how many replays of it matched. */
  samples: { case: string; outcome: 'matched' | 'diverged' | 'unverified'; matched: number; reason?: string }[];
  /** What the replay showed. */
  findings: Finding[];
  /** Set where this call closed it. */
  resolved?: Resolved;
  notices: string[];
}

type Tries = ReadonlyMap<Probe, readonly Try[]>;

const NOT_KEPT = 'the evidence does not hold the whole of its request';

/** The project, with a side that it lacks taken from the run that showed the finding. */
async function lookUpIn(options: ResolveOptions) {
  const own = await Project.open(options);
  const all = (await own.readEvidence()).runs;
  const seen = lookUp(options.finding, all, standingIn(own, all));
  const heads = seen.sightings.map(({ run }) => run.head);
  if (heads.some(({ mode }) => mode === 'data'))
    throw new UserError(`${seen.finding.id} is about stored data, and closes once a comparison no longer shows it`, {
      detail: 'Run: equiv data',
    });
  const project = await Project.open({
    ...options,
    a: own.sides.has('a') ? options.a : addressIn(heads.findLast(({ a }) => a)?.a),
    b: own.sides.has('b') ? options.b : addressIn(heads.at(-1)?.target),
  });
  const b = project.sides.target('b');
  const a = project.sides.identityOf('a');
  const { runs } = runsAbout(all, { a, b: b.identity }, project.config.gate?.environments);
  const standing = standingIn(own, runs);
  const open = standing.some((it) => it.open.some(({ finding }) => finding === seen.finding.digest));
  if (!open && !heads.some((head) => runs.some((run) => run.head === head)))
    throw new UserError(`${seen.finding.id} showed on ${heads.at(-1)?.target}, and B is ${b.identity}`, {
      detail: 'A finding closes only on the B that showed it, or in one of "gate.environments"',
    });
  return { project, ofA: a, b, runs, open, evidence: open ? lookUp(seen.finding.id, runs, standing) : seen };
}

/** A read counts as matched if most of its replays did. A write may rightly do something only the first time. */
function samplesIn(project: Project, tries: Tries): ResolveResult['samples'] {
  const all = [...tries].map(([probe, own]) => {
    const matched = own.filter(({ outcome }) => outcome === 'matched').length;
    const request = probe.at?.stage.flow.cases[0]?.request;
    const enough = matched > (request && project.endpoints.of(request).read ? own.length / 2 : 0);
    const reason = own.find((it) => it.outcome === 'unverified')?.reason ?? NOT_KEPT;
    const diverged = own.some(({ outcome }) => outcome === 'diverged');
    const outcome = diverged ? ('diverged' as const) : enough ? ('matched' as const) : ('unverified' as const);
    return {
      probe,
      sample: { case: probe.witness.case, outcome, matched, ...(outcome === 'unverified' && { reason }) },
    };
  });
  // The evidence keeps few samples, and those that it kept speak for the rest of their endpoint.
  const shown = new Set(all.filter(({ probe }) => probe.at).map(({ probe }) => probe.sighting.divergence.endpoint));
  return all
    .filter(({ probe }) => probe.at || probe.sampled || !shown.has(probe.sighting.divergence.endpoint))
    .map(({ sample }) => sample);
}

/** Reports each probe's first replay that diverged, so that `show` has it and the gate counts it. */
function announceDivergences(tries: Tries, setup: RunSetup, report: Reporter): void {
  const firsts = [...tries].flatMap(([{ at }, own]) => {
    const first = own.find((it) => it.outcome === 'diverged');
    return first ? [{ ...first, flow: at?.stage.explored }] : [];
  });
  for (const [played, own] of groupBy(firsts, (it) => it.played)) {
    const indexes = new Set(own.map(({ index }) => index));
    const selected = played.judged.map((_, index) => indexes.has(index));
    const tell: Reporter = (event) => event.type === 'case' && report({ ...event, flow: own[0]?.flow });
    announce([{ ...played, selected }], { ...setup, report: tell }, false);
  }
}

/** Why a stated reason will not do, where samples could not be replayed. */
function whyNoReason({ sightings }: FindingEvidence, tries: Tries): string | undefined {
  const missed = [...tries.values()].flat().filter((it) => it.outcome === 'unverified');
  const obstacle = missed.find(({ first }) => first)?.first;
  if (obstacle) return obstacle;
  return missed.some(({ heldBack }) => heldBack) && sightings.some(({ run }) => run.head.mode === 'resolve')
    ? 'it diverged when it was last replayed, so replay it again with writes allowed'
    : undefined;
}

/** Closes a fixed finding by replaying its samples or, where they cannot be replayed, on a stated reason. */
export async function resolve(options: ResolveOptions): Promise<ResolveResult> {
  const reason = options.reason?.trim();
  if (reason === '') throw new UserError('the reason is empty');
  const { project, ofA, b, runs, open, evidence } = await lookUpIn(options);
  const { finding, sightings } = evidence;
  if (!open) return { verdict: 'pass', finding, detail: 'it is not open', samples: [], findings: [], notices: [] };
  if (sightings.some(({ run }) => run.head.mode === 'contract'))
    throw new UserError(`${finding.id} showed in a check of the contract alone, which also closes it`, {
      detail: 'Run: equiv test --contract',
    });

  const probes = await probesOf(project, evidence, runs, { variables: options.variables, origin: options.origin });
  const a = probes.some(({ at }) => at && !at.stage.golden) ? project.sides.target('a', {}, 'trials') : undefined;
  if ((a?.identity ?? ofA) === b.identity) throw new UserError('B is A itself, so a replay would show nothing');
  const tally = new Tally();
  const report: Reporter = (event) => {
    tally.follow(event);
    options.reporter?.(event);
  };
  const ofContract = sightings.some((it) => it.open.some((difference) => difference.ofContract));
  const setup = { ...project.setup(report), contract: ofContract ? (await contractFor(project)).checker : undefined };
  const tries = await retry(project, probes, { a, b }, setup);

  const samples = samplesIn(project, tries);
  const count = (outcome: string): number => samples.filter((it) => it.outcome === outcome).length;
  const some = (outcome: string): string => `${count(outcome)} of ${plural(samples.length, 'sample')}`;
  const result = (verdict: Verdict, detail: string, resolved?: Resolved): ResolveResult => {
    const { findings, notices } = tally.result;
    return { verdict, finding, detail, samples, findings, resolved, notices: distinct(notices) };
  };
  const unreplayed = count('unverified');
  const obstacle = whyNoReason(evidence, tries);
  if (count('diverged') === 0 && unreplayed > 0 && (obstacle || !reason)) {
    const next = obstacle ?? `if it is fixed, say how you know: equiv resolve ${finding.id} --reason TEXT`;
    return result('unproven', `${some('unverified')} could not be replayed; ${next}`);
  }

  const writer = new EvidenceWriter(await project.openEvidence(), project.runHead('resolve', b, a), report);
  if (count('diverged') > 0) {
    announceDivergences(tries, setup, (event) => {
      writer.log.follow(event);
      report(event);
    });
    await writer.close();
    return result('fail', `${some('diverged')} still diverged${reason ? ', and a reason does not close that' : ''}`);
  }
  const record: ResolutionRecord = {
    type: 'resolution',
    finding: finding.digest,
    summary: finding.summary,
    endpoints: finding.endpoints,
    time: Date.now(),
    replays: samples.reduce((sum, { matched }) => sum + matched, 0),
    ...(unreplayed > 0 && { reason, unreplayed: distinct(samples.flatMap((it) => it.reason ?? [])).slice(0, 5) }),
    closes: sightings.map(({ run, key }) => [run.id, key, (run.records.get(key) as { count: number }).count]),
  };
  writer.log.noteResolution(record);
  await writer.close();
  if (writer.failure) return result('unproven', 'its resolution could not be stored');
  const resolved = resolvedBy(record, finding.id, false);
  return result('pass', resolved.detail, resolved);
}
