import { clip, type Finding, listed, plural, spreadOf, type Verdict } from '#core';
import type { Criterion, GateResult, GroupResult } from '../gate/result.js';
import { blocks, bullets, code, heading, table, text } from '../markdown.js';
import { headlineOf, subjectOf } from './headline.js';
import { progressOf, worstFirst } from './progress.js';

export const MARKDOWN_MARK = '<!-- equiv report -->';

/** GitHub refuses a comment of more than 65,536 characters. */
const LONGEST = 60_000;
const MOST_ROWS = 50;
const SIGNS: Record<Verdict, string> = { pass: '✅', fail: '❌', unproven: '❓' };

function criterionRow(
  { name, verdict, detail, command, unexamined, waivers = [] }: Criterion,
  width: number,
): string[] {
  const lines = [...detail.split(/\n|; /), ...waivers.map((waiver) => waiver.text)];
  return [
    unexamined ? '➖ not examined' : `${SIGNS[verdict]} ${verdict}${waivers.length > 0 ? ', with a waiver' : ''}`,
    text(name),
    lines
      .slice(0, width / 20)
      .map((line) => text(clip(line, width)))
      .join('<br>'),
    command ? code(clip(command, 1000)) : '',
  ];
}

function groupRow(group: GroupResult): string[] {
  const { suite, shadow, waiting } = progressOf(group);
  return [`${SIGNS[group.verdict]} ${group.verdict}`, code(clip(group.name, 100)), suite, shadow, waiting];
}

function findingRow({ id, summary, count, keys, endpoints, example }: Finding): string[] {
  return [
    code(id),
    `${text(summary)}<br>${code(clip(example.request, 120))}`,
    code(clip(example.a, 120)),
    code(clip(example.b, 120)),
    `${spreadOf({ count, keys, endpoints })} at ${endpoints.length > 1 ? plural(endpoints.length, 'endpoint') : code(clip(listed(endpoints), 120))}`,
  ];
}

function page(result: GateResult, most: number): string {
  const { verdict, criteria, confidence, findings, notices, time } = result;
  const groups = worstFirst(result.groups);
  const rest = (items: readonly unknown[], noun: string): string | false =>
    items.length > most &&
    `And ${plural(items.length - most, `more ${noun}`)}, which ${code('equiv report --html')} lists.`;
  return blocks(
    MARKDOWN_MARK,
    heading(2, `${SIGNS[verdict]} ${verdict.toUpperCase()}: ${text(headlineOf(result))}`),
    `${text(subjectOf(result))}, as of ${time.slice(0, 16).replace('T', ' ')} UTC.`,
    table(
      ['Verdict', 'Criterion', 'What was seen', 'To supply it'],
      criteria.map((it) => criterionRow(it, 100 + most * 18)),
    ),
    findings.length > 0 && heading(3, plural(findings.length, 'open finding')),
    table(['Id', 'What differs', 'A', 'B', 'Seen in'], findings.slice(0, most).map(findingRow)),
    rest(findings, 'finding'),
    groups.length > 1 && heading(3, 'Groups'),
    groups.length > 1 &&
      table(['Verdict', 'Group', 'Suite', 'Live traffic', 'Waiting for'], groups.slice(0, most).map(groupRow)),
    rest(groups, 'group'),
    confidence.statements.length > 0 && heading(3, 'What this shows'),
    bullets(confidence.statements.map(text)),
    notices.length > 0 && heading(3, 'Notices'),
    bullets(notices.slice(0, most).map((notice) => text(clip(notice, 500)))),
    rest(notices, 'notice'),
  );
}

/** The gate for a pull request or a CI summary. It lists fewer rows where it would be too long for a comment. */
export function markdownOf(result: GateResult): string {
  for (let most = MOST_ROWS; ; most >>= 1) {
    const whole = page(result, most);
    if (whole.length <= LONGEST || most === 0) return `${whole}\n`;
  }
}
