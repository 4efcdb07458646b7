import { type CaseEvent, type Difference, isTableEndpoint, listed, plural, shellWord, View } from '#core';
import { eventOf } from './case-event.js';
import { refusalsIn } from './refusals.js';
import type { JudgedFlow } from './replay.js';
import type { RunSetup } from './setup.js';

const mayBeRandom = ({ kind, a, b, ofContract }: Difference): boolean =>
  kind === 'value' &&
  !ofContract &&
  [a, b].every((text) => /(?<![\w-])(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{6}|\d{5}/.test(text));

function wordingNote(events: readonly CaseEvent[]): string {
  const [{ name, judgement }] = events as [CaseEvent];
  const [a, b] = [judgement.wording?.a, judgement.wording?.b].map((text) => JSON.stringify(text));
  return `stderr is worded otherwise on B in ${plural(events.length, 'case')}, which counts only with { "at": "stderr", "strict": true }. In ${name}:\n  A  ${a}\n  B  ${b}`;
}

/** Traffic has no input file, so its golden has to be named. */
function howToAskTwice(sources: readonly string[], { restartsA, pathOf }: RunSetup): string {
  const paths = sources.flatMap((source) => pathOf?.(source) ?? []).map(shellWord);
  return `${restartsA ? '' : 'give A "start" or "reset" and '}run: ${['equiv record', ...paths].join(' ')}`;
}

export function tellOfExpired({ ledger, report }: RunSetup): void {
  for (const { finding, until } of ledger.expired)
    report({ type: 'notice', message: `The acceptance of ${finding} expired on ${until}` });
}

/** Reports each selected case's outcome, and then what the run as a whole leaves in doubt or shows to be stale. */
export function announce(flows: readonly JudgedFlow[], setup: RunSetup, whole: boolean): void {
  const { report, rules, ledger } = setup;
  let unreached = false;
  const guessed: string[] = [];
  const sources = new Set<string>();
  const reworded: CaseEvent[] = [];
  for (const { golden, judged, selected } of flows) {
    for (const [index, item] of judged.entries()) {
      if (selected && !selected[index]) continue;
      const event = eventOf(item, { source: golden.source, index }, setup);
      report(event);
      for (const side of [item.step.observation, item.b])
        if (side.kind === 'answer' && rules.waiting) rules.meet(item.endpoint, new View(side, item.step.request.url));
      unreached ||= item.b.kind !== 'answer' || event.open.some(({ kind }) => kind === 'status');
      if (item.step.once && event.open.some(mayBeRandom)) {
        guessed.push(event.name);
        sources.add(golden.source);
      }
      if (event.judgement.wording && event.open.length === 0) reworded.push(event);
    }
  }
  const doubt = refusalsIn(setup.amid?.map((golden) => ({ golden })) ?? flows, setup);
  if (doubt) report({ type: 'notice', doubt: true, message: doubt });
  if (guessed.length > 0) {
    const message = `A got each write once, so equiv could not see whether it makes the values in ${listed(guessed)} anew each time. If it does, write a "format" rule, or ${howToAskTwice([...sources], setup)}`;
    report({ type: 'notice', message });
  }
  if (reworded.length > 0) report({ type: 'notice', message: wordingNote(reworded) });
  tellOfExpired(setup);
  if (!whole) return;
  for (const { at, endpoint } of rules.matchedNothing)
    report({ type: 'notice', message: `The rule at ${at}${endpoint ? ` for ${endpoint}` : ''} matched nothing` });
  for (const { finding, summary, endpoints } of ledger.unused) {
    if (endpoints?.every(isTableEndpoint)) continue;
    report({
      type: 'notice',
      message: `The accepted finding ${finding} ${unreached ? 'did not occur in this run' : 'no longer occurs'}: ${summary}`,
    });
  }
}
