import { distinct, type Finding, listed, UserError } from '#core';
import { type Run, recordsOf, type SampleRecord } from '#store';
import { findingsOf, idsIn, type Standing } from './open-findings.js';

const MOST_LISTED = 8;

export interface FindingEvidence {
  finding: Finding;
  sightings: Standing[];
  /** Newest first. */
  samples: SampleRecord[];
}

/** All that the evidence holds on a finding, by its id or the start of it. `standing` are preferred to closed sightings. */
export function lookUp(id: string, runs: readonly Run[], standing: readonly Standing[]): FindingEvidence {
  const wanted = id.trim().toLowerCase();
  const narrowed = (all: readonly Standing[]): Standing[] =>
    all
      .map((it) => ({ ...it, open: it.open.filter(({ finding }) => wanted !== '' && finding.startsWith(wanted)) }))
      .filter(({ open }) => open.length > 0);
  const seen = runs.flatMap((run) =>
    recordsOf(run, 'divergence').map(([key, divergence]) => ({ run, key, divergence, open: divergence.differences })),
  );
  const [ever, idOf] = [narrowed(seen), idsIn(seen)];
  const named = new Map(ever.flatMap(({ open }) => open.map(({ finding, summary }) => [idOf(finding), summary])));
  if (named.size > 1)
    throw new UserError(`several findings start with ${id}: ${listed([...named.keys()], MOST_LISTED)}`, {
      detail: [...named]
        .slice(0, MOST_LISTED)
        .map((it) => it.join('  '))
        .join('\n'),
    });
  if (named.size === 0)
    throw new UserError(`the evidence has no finding ${id}`, { detail: 'List the open ones with: equiv report' });
  const open = narrowed(standing);
  const sightings = open.length > 0 ? open : ever.filter(({ run }) => run === ever.at(-1)?.run);
  const samplesOf = (all: readonly Standing[]): SampleRecord[] =>
    all
      .toReversed()
      .flatMap(({ run, key }) =>
        recordsOf(run, 'sample').flatMap(([, sample]) => (sample.divergence === key ? [sample] : [])),
      );
  const finding = findingsOf(sightings)[0] as Finding;
  const samples = distinct([...samplesOf(sightings), ...samplesOf(ever)]);
  const worst = samples.filter((sample) => sample.case === finding.example.case);
  return { finding: { ...finding, id: idOf(finding.digest) }, sightings, samples: distinct([...worst, ...samples]) };
}
