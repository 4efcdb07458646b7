import { harmless, plural, type RunEvent } from '#core';
import { canRedraw, columnsOf } from './capabilities.js';
import { paint, print } from './print.js';

/** With no terminal to redraw, a line is printed this often. */
const LOG_EVERY_MS = 5000;
const VERBS = {
  record: 'Recording',
  test: 'Testing',
  contract: 'Checking the contract on',
  diff: 'Comparing',
  explore: 'Exploring',
  data: 'Comparing',
  shadow: 'Shadowing',
  resolve: 'Replaying',
};

/** Says what was loaded, and then how far a long run has come. */
export class Progress {
  private drawn = false;
  private logged = Date.now();

  /** `announce` is false where standard output is kept for JSON. */
  constructor(private readonly announce: boolean) {}

  readonly follow = (event: RunEvent): void => {
    if (event.type === 'loaded' && this.announce) {
      const { mode, cases, flows } = event;
      const what = mode === 'data' ? plural(cases, 'table') : `${plural(cases, 'case')} in ${plural(flows, 'flow')}`;
      print([paint('dim', `${VERBS[mode]} ${what}`)]);
    }
    if (event.type === 'exploring' && this.announce) {
      const search = event.sources > 0 ? [`Exploring with the seed ${event.seed}`] : [];
      const replay = event.open > 0 ? [`Replaying ${plural(event.open, 'input')} of open findings`] : [];
      print([paint('dim', [...search, ...replay].join('. '))]);
    }
    if (event.type !== 'progress') return;
    const line = `${harmless(event.doing)}: ${event.done}${event.total === undefined ? '' : ` of ${event.total}`}`;
    if (canRedraw(process.stderr)) {
      // A line that wrapped could not be drawn over.
      process.stderr.write(`\r${line.slice(0, columnsOf(process.stderr) - 1)}\x1b[K`);
      this.drawn = true;
    } else if (Date.now() - this.logged >= LOG_EVERY_MS) {
      process.stderr.write(`${line}\n`);
      this.logged = Date.now();
    }
  };

  clear(): void {
    if (this.drawn) process.stderr.write('\r\x1b[K');
    this.drawn = false;
  }
}
