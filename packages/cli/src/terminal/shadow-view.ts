import type { ShadowStats } from '#api';
import { clip, idsAmong, plural, type RunEvent } from '#core';
import { canRedraw } from './capabilities.js';
import { renderFinding, renderNotices, SIGNS } from './finding.js';
import { paint, print, printJson, width } from './print.js';
import { countsLine, maskedLine } from './run.js';

const MOST_FINDINGS = 1000;
/** A log that nobody reads is dropped past this many bytes, so that it cannot fill the memory. */
const MOST_BUFFERED = 1 << 20;
const WRAPPING = { off: '\x1b[?7l', on: '\x1b[?7h' };

abstract class View {
  private readonly seen = new Set<string>();
  /** The milliseconds between summaries. */
  abstract readonly every: number;

  follow(event: RunEvent): void {
    if (event.type === 'listening' || event.type === 'notice') this.announce(event);
    if (event.type !== 'case') return;
    for (const { finding: digest, kind, at, summary, a, b } of event.open) {
      if (this.seen.has(digest) || this.seen.size >= MOST_FINDINGS) continue;
      this.seen.add(digest);
      this.found({
        id: idsAmong(this.seen)(digest),
        digest,
        kind,
        at,
        summary,
        count: 1,
        endpoints: [event.endpoint],
        example: { case: event.name, request: event.name, a, b },
      });
    }
  }

  protected abstract announce(event: Extract<RunEvent, { type: 'listening' | 'notice' }>): void;
  protected abstract found(finding: ShadowStats['findings'][number]): void;
  abstract stopping(): void;
  abstract summarise(stats: ShadowStats, last: boolean): void;
}

/** One JSON object on each line: each finding when it is first seen, and a summary every minute. */
export class LogView extends View {
  readonly every = 60_000;

  constructor(private readonly stream: NodeJS.WriteStream) {
    super();
  }

  private log(event: string, fields: object): void {
    if (this.stream.writableLength < MOST_BUFFERED)
      printJson({ time: new Date().toISOString(), event, ...fields }, this.stream);
  }

  protected announce({ type, ...fields }: Extract<RunEvent, { type: 'listening' | 'notice' }>): void {
    this.log(type, fields);
  }

  protected found({ count: _, ...finding }: ShadowStats['findings'][number]): void {
    this.log('finding', finding);
  }

  stopping(): void {
    this.log('stopping', {});
  }

  summarise({ findings, ...stats }: ShadowStats, last: boolean): void {
    this.log(last ? 'stopped' : 'summary', { ...stats, findings: findings.length });
  }
}

/** Findings scroll past, above a summary that is redrawn in place. A dumb terminal gets only the last one. */
export class LiveView extends View {
  readonly every = 500;
  private drawn = 0;

  constructor() {
    super();
    // Node waits for each write to a terminal, so one that is paused or lagging would hold up every client.
    (process.stdout as { _handle?: { setBlocking?(blocking: boolean): void } })._handle?.setBlocking?.(false);
  }

  private show(lines: readonly string[]): void {
    if (this.drawn > 0) process.stdout.write(`\r\x1b[${this.drawn}A\x1b[J`);
    this.drawn = 0;
    print(lines);
  }

  protected announce(event: Extract<RunEvent, { type: 'listening' | 'notice' }>): void {
    if (event.type === 'notice') this.show(renderNotices([event.message]));
    else
      this.show([
        `Shadowing at ${paint('bold', event.url)}${event.admin ? `, with stats at ${event.admin}/stats` : ''}. Ctrl-C stops it.`,
      ]);
  }

  protected found(finding: ShadowStats['findings'][number]): void {
    this.show(['', ...renderFinding(finding), paint('dim', `    equiv show ${finding.id}`)]);
  }

  stopping(): void {
    this.show(renderNotices(['Finishing what is under way. Ctrl-C again stops at once.']));
  }

  summarise({ requests, counts, reasons, findings, masked, canary }: ShadowStats, last: boolean): void {
    if (!last && (!canRedraw(process.stdout) || process.stdout.writableLength > 0)) return;
    const fit = (text: string): string => (last ? text : clip(text.replaceAll('\n', ' '), width() - 3));
    const commonest = Object.entries(reasons)
      .sort(([, one], [, other]) => other - one)
      .slice(0, 3);
    const lines = [
      '',
      ...findings
        .toSorted((one, other) => other.count - one.count)
        .slice(0, 5)
        .map(({ id, summary, count }) => `${SIGNS.fail} ${fit(`${count}×  ${id}  ${summary}`)}`),
      ...commonest.map(([reason, count]) => `${SIGNS.unproven} ${fit(`${count}×  ${reason}`)}`),
      fit(`${plural(requests, 'request')}: ${countsLine(counts)}${canary === undefined ? '' : `. Canary: ${canary}%`}`),
    ];
    if (last) this.show([...lines, maskedLine(masked), 'Next: equiv report']);
    else {
      // A line that wrapped, as one with wide characters may, could not be drawn over.
      process.stdout.write(WRAPPING.off);
      this.show(lines);
      process.stdout.write(WRAPPING.on);
      this.drawn = lines.length;
    }
  }
}
