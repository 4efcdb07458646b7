import type { GateResult } from '../gate/result.js';

/** The verdict in words, with the criteria that decide it. */
export function headlineOf({ verdict, criteria, group }: GateResult): string {
  const deciding = criteria.filter((criterion) => criterion.verdict === verdict).map(({ name }) => name);
  const scope = group === undefined ? '' : ` for the group ${group}`;
  if (verdict === 'pass') return `the evidence shows that A can be switched off${scope}`;
  const words = verdict === 'fail' ? 'keep A running' : 'the evidence is too thin to switch A off';
  return `${words}${scope}${deciding.length > 0 ? `: ${deciding.join(', ')}` : ''}`;
}

/** What the evidence is about. */
export function subjectOf({ target, build }: GateResult): string {
  if (target === undefined) return 'There is no evidence yet';
  const where = /^(?:command|function|app) /.test(target) ? `, the ${target}` : ` at ${target}`;
  return `The evidence on B${where}${build === undefined ? '' : `, which serves build ${build}`}`;
}
