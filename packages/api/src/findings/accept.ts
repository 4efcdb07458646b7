import { type Acceptance, coverOf, type Finding, MOST_ACCEPTED_VALUES, shellWord, UserError } from '#core';
import { type FindingEvidence, findingsOf, lookUp, runsAbout, type Standing } from '#report';
import { change, isDay, ledgerPath, MANY_VALUES, readLedger, shown, writeLedger } from '#store';
import { Project, type ProjectOptions } from '../project/project.js';
import { standingIn } from './standing.js';

export interface AcceptOptions extends ProjectOptions {
  /** Ids, or the starts of them. */
  findings: string[];
  reason: string;
  /** The last day on which it holds, as `YYYY-MM-DD`. Default: no end. */
  until?: string;
  /** The priority case for which to accept it too. It takes one finding. */
  case?: string;
}

export interface AcceptResult {
  path: string;
  accepted: Acceptance[];
  /** Findings that an accepted status or media type stood for, and that are now open. */
  revealed: Finding[];
  /** Those that stay open for a priority case. */
  remaining: Finding[];
}

/** The sightings that an acceptance is to cover: those of no priority case, and of the one that it names. */
function sightingsFor({ finding: { id, priority = [] }, sightings }: FindingEvidence, name?: string): Standing[] {
  const shows = ({ divergence }: Standing): boolean => divergence.witnesses.some((it) => it.case === name);
  if (name !== undefined && !sightings.some(shows)) throw new UserError(`the case "${name}" does not show ${id}`);
  const own = sightings.filter((it) => it.priority === undefined || it.priority === name);
  if (own.length > 0) return own;
  throw new UserError(`${id} is a finding of a priority case, which needs an acceptance of its own`, {
    detail: priority.map((it) => `equiv accept ${id} ${shellWord(`--case=${it}`)} --reason TEXT`).join('\n'),
  });
}

function coverFor(evidence: FindingEvidence, name?: string): ReturnType<typeof coverOf> {
  const { finding } = evidence;
  if (finding.kind === 'no-answer')
    throw new UserError(`${finding.id} cannot be accepted: B gave no answer, so nothing was compared`);
  const cover = coverOf(
    sightingsFor(evidence, name).flatMap(({ divergence, open }) =>
      open.map((difference) => ({ endpoint: divergence.endpoint, difference })),
    ),
  );
  const values = Object.keys(cover.values ?? {});
  if (values.length <= MOST_ACCEPTED_VALUES && !values.includes(MANY_VALUES)) return cover;
  throw new UserError(`${finding.id} has too many unrelated values to accept one by one`, {
    detail: `If they are all intended, write a rule for ${finding.at} in the config`,
  });
}

/** Records that findings are intended, or that A is wrong. It holds for the evidence so far, with no rerun. */
export async function accept({
  findings,
  reason,
  until,
  case: name,
  ...options
}: AcceptOptions): Promise<AcceptResult> {
  const today = new Date().toISOString().slice(0, 10);
  if (!reason?.trim()) throw new UserError('an acceptance needs a reason', { detail: 'Give it with --reason' });
  if (until !== undefined && !isDay(until)) throw new UserError(`"${until}" is not a day such as 2030-06-30`);
  if (until !== undefined && until < today) throw new UserError(`${until} has already passed`);
  const project = await Project.open(options);
  if (name !== undefined && !project.ledger().priority.has(name))
    throw new UserError(`"${name}" is not a priority case`, { detail: 'Leave out --case' });
  if (name !== undefined && findings.length > 1)
    throw new UserError('the findings of a priority case are accepted one at a time');
  const { folder } = project.goldens;
  const { runs } = await project.readEvidence();
  const before = standingIn(project, runs);
  const accepted = findings.map((id): Acceptance => {
    const evidence = lookUp(id, runs, before);
    const [finding, { summary, ...cover }] = [evidence.finding.id, coverFor(evidence, name)];
    const beyondSuite = !evidence.sightings.some(({ run }) => /^(?:test|diff|contract|data)$/.test(run.head.mode));
    return {
      finding,
      summary,
      reason,
      date: today,
      ...(until && { until }),
      ...(name && { case: name }),
      ...cover,
      ...(beyondSuite && { beyondSuite }),
    };
  });
  const coverage = ({ change: kind, places, endpoints, values = {}, case: own }: Acceptance): string =>
    JSON.stringify([kind, places, endpoints, Object.keys(values).sort(), own]);
  change(project.root, (draft) =>
    writeLedger(draft, folder, [
      ...new Map([...readLedger(folder), ...accepted].map((entry) => [coverage(entry), entry])).values(),
    ]),
  );
  const known = new Set(findingsOf(before).map(({ digest }) => digest));
  const after = findingsOf(standingIn(project, runs));
  const revealed = after.filter(({ digest }) => !known.has(digest));
  const remaining = after.filter(
    ({ digest, priority }) => priority && accepted.some(({ finding }) => digest.startsWith(finding)),
  );
  return { path: shown(ledgerPath(folder)), accepted, revealed, remaining };
}

/** The open findings of the B that was last run. */
export async function openFindings(options: ProjectOptions = {}): Promise<Finding[]> {
  const project = await Project.open(options);
  const a = project.sides.identityOf('a');
  const { runs } = runsAbout((await project.readEvidence()).runs, { a }, project.config.gate?.environments);
  return findingsOf(standingIn(project, runs));
}
