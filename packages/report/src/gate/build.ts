import { distinct, listed } from '#core';
import { recordsOf } from '#store';
import type { Criterion, Facts } from './facts.js';

/** B, asked now, serves the build that the evidence names. */
export function build({ build: asked, buildOfA, runs, isA, version, isCommand }: Facts): Criterion {
  const criterion = (verdict: Criterion['verdict'], detail: string): Criterion => ({ name: 'build', verdict, detail });
  if (isA) return criterion('unproven', 'B is A itself, so the evidence says nothing of a replacement');
  if (asked.kind === 'unconfigured') {
    if (version && !isCommand) return criterion('pass', 'only runs of the code that B now has count');
    const known = version
      ? "equiv notices a change in the programs and scripts that B's command names, and not in what they load"
      : 'equiv cannot tell which build of B the evidence is about';
    return { ...criterion('pass', `${known}. Set b.build in the config`), unexamined: true };
  }
  if (asked.kind === 'unknown') return criterion('unproven', asked.reason);
  if (asked.build === buildOfA)
    return criterion('unproven', `A names the build ${buildOfA} too, so a gateway may have fallen back to A`);
  const flows = runs.filter(({ head }) => head.mode !== 'contract').flatMap((run) => recordsOf(run, 'flow'));
  const named = distinct(flows.flatMap(([, { builds }]) => (builds.length === 1 ? builds : [])));
  if (named.includes(asked.build)) return criterion('pass', `B serves build ${asked.build}, which the evidence names`);
  return {
    ...criterion(
      'unproven',
      `B serves build ${asked.build}, and the suite ran on ${listed(named.reverse()) || 'none'}`,
    ),
    command: 'equiv test',
  };
}
