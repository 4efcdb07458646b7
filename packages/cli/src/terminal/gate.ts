import { clip, plural } from '#core';
import { type Criterion, type GateResult, headlineOf, progressOf, subjectOf } from '#report';
import { renderFindings, renderNotices, SIGNS, verdictLine } from './finding.js';
import { paint } from './print.js';

export { junitOf, markdownOf } from '#report';

const MOST_GROUPS = 20;
const MARGIN = ' '.repeat(12);

function renderCriterion({ name, verdict, detail, command, unexamined, waivers = [] }: Criterion): string[] {
  const [first = '', ...rest] = detail.split(/\n|; /);
  const head = `${name.padEnd(9)} ${first}`;
  return [
    unexamined ? paint('dim', `- ${head}`) : `${SIGNS[verdict]} ${head}`,
    ...rest.map((line) => MARGIN + line),
    ...waivers.map(({ text }) => MARGIN + paint('yellow', text)),
    ...(command ? [`${MARGIN}Run: ${paint('bold', command)}`] : []),
  ];
}

/** Those that hold the gate come first. */
function renderGroups({ groups }: GateResult): string[] {
  if (groups.length < 2) return [];
  const rows = groups
    .toSorted((one, other) => Number(one.verdict === 'pass') - Number(other.verdict === 'pass'))
    .slice(0, MOST_GROUPS)
    .map((group) => ({ ...progressOf(group), name: clip(group.name, 30), sign: SIGNS[group.verdict] }));
  const widest = (column: 'name' | 'suite' | 'shadow'): number => Math.max(...rows.map((row) => row[column].length));
  const lines = rows.map(({ sign, name, suite, shadow, waiting }) => {
    const cells = [name.padEnd(widest('name')), suite.padStart(widest('suite')), shadow.padStart(widest('shadow'))];
    return `${sign} ${[...cells.filter(Boolean), waiting && paint('dim', `waits for ${waiting}`)].join('   ')}`.trimEnd();
  });
  const more = groups.length - rows.length;
  return [
    '',
    paint('bold', 'Groups'),
    ...lines,
    ...(more > 0 ? [`… and ${plural(more, 'more group')}, which --json lists`] : []),
  ];
}

/** `files` are those that the report was also written to. */
export function renderGate(result: GateResult, files: readonly (string | undefined)[]): string[] {
  const { verdict, criteria, confidence, findings, notices } = result;
  const written = files.filter(Boolean).map((file) => `Wrote ${file}`);
  return [
    paint('dim', subjectOf(result)),
    ...renderFindings(findings),
    ...renderNotices(notices),
    ...renderGroups(result),
    '',
    ...criteria.flatMap(renderCriterion),
    ...(confidence.statements.length > 0 ? ['', ...confidence.statements.map((line) => paint('dim', line))] : []),
    ...(written.length > 0 ? ['', ...written] : []),
    '',
    verdictLine(verdict, headlineOf(result)),
  ];
}
