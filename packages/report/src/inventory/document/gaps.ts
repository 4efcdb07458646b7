import { GAP_TITLES, groupBy } from '#core';
import { blocks, bullets, code, heading, text } from '../../markdown.js';
import type { Gap } from '../model.js';
import { type Page, UNVERIFIED } from './page.js';

const MOST_OF_A_COMMAND = 200;

function sourceWords({ knownFrom: from }: Gap, page: Page): string | undefined {
  if (from?.source === 'spec') return `${UNVERIFIED} from ${page.file(from.file, from.line)}`;
  const words = {
    routes: `${UNVERIFIED} from the config's routes`,
    traffic: 'seen in shadow traffic',
    probe: 'reached only by a wrong method, which A took',
  };
  return from && words[from.source];
}

function gapLine(gap: Gap, page: Page): string {
  const { endpoint, detail, shownBy } = gap;
  const subject = page.endpoint(endpoint) + (detail ? `: ${text(detail)}` : '');
  return [subject, sourceWords(gap, page), shownBy && `(${page.cite({ shownBy })})`].filter(Boolean).join(' ');
}

function renderKind(gaps: readonly Gap[], page: Page): string[] {
  return [...groupBy(gaps, ({ first, command }) => `${first} ${command}`).values()].map((own) => {
    const { first, command } = own[0] as Gap;
    const rest = own.length > MOST_OF_A_COMMAND ? [`and ${own.length - MOST_OF_A_COMMAND} more`] : [];
    return blocks(
      `To close: ${first ? `${first}, and run ` : ''}${code(command)}`,
      bullets([...own.slice(0, MOST_OF_A_COMMAND).map((gap) => gapLine(gap, page)), ...rest]),
    );
  });
}

export function renderGaps(page: Page): string {
  const { gaps, counts } = page.inventory;
  const byKind = groupBy(gaps, ({ kind }): string => kind);
  return blocks(
    heading(2, 'Gaps'),
    gaps.length === 0 &&
      (counts.goldens > 0
        ? 'Each known endpoint has a success and an error, and every case was answered.'
        : 'There are none.'),
    gaps.some(({ command }) => command.includes('--writes-a')) &&
      '`--writes-a` sends A real writes: use it only on a copy that can be thrown away.',
    ...Object.entries(GAP_TITLES).map(([kind, title]) => {
      const own = byKind.get(kind);
      return own && [heading(3, title), ...renderKind(own, page)].join('\n\n');
    }),
  );
}
