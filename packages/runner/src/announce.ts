import {
  type CaseEvent,
  type ContractChecker,
  type Difference,
  dateOf,
  doubtOfRebuffs,
  endingOf,
  type Golden,
  headerOf,
  inputOf,
  isProbing,
  isTableEndpoint,
  type Ledger,
  listed,
  type Observation,
  outcomeOf,
  plural,
  rebuffOf,
  shellWord,
  timingOf,
  View,
} from '#core';
import type { Judged, Setup } from '#player';
import type { Selected } from './replay.js';

export interface RunSetup extends Setup {
  ledger: Ledger;
  /** Whether A has `start` or `reset`. */
  restartsA?: boolean;
  /** The file or folder of a golden that no input file stands behind, as the user would name it. */
  pathOf?(source: string): string | undefined;
  /** Set where the flows are the goldens' own. */
  contract?: ContractChecker;
  /** The whole suite, where the run is one shard of it. */
  amid?: readonly Golden[];
}

/** The classes of error for a statement that never got as far as the data. */
const UNFIT = /^an? (?:syntax|unknown)|permission/;

const mayBeRandom = ({ kind, a, b, ofContract }: Difference): boolean =>
  kind === 'value' &&
  !ofContract &&
  [a, b].every((text) => /(?<![\w-])(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{6}|\d{5}/.test(text));

const tookOf = (observation: Observation): number | undefined =>
  observation.kind === 'answer' ? observation.took : undefined;

function eventOf(
  { step, endpoint, b, judgement }: Judged,
  origin: CaseEvent['origin'],
  { ledger, buildHeader }: RunSetup,
): CaseEvent {
  const { name, request, observation: a, noise } = step;
  const open = ledger.open(endpoint, judgement.differences, name);
  const outcome = outcomeOf(open.length, judgement.differences.length, judgement.unverified !== undefined);
  return {
    type: 'case',
    name,
    endpoint,
    origin,
    ...(ledger.priority.has(name) && { priority: true }),
    outcome,
    reason: outcome === 'unverified' ? judgement.unverified : undefined,
    judgement,
    open,
    status: a.kind === 'answer' ? a.status : undefined,
    rebuff: rebuffOf(a, endpoint),
    build: buildHeader && b.kind === 'answer' ? headerOf(b.headers, buildHeader) : undefined,
    date: dateOf(b),
    took: { a: tookOf(a), b: tookOf(b) },
    timing: timingOf(a, b),
    input: () => inputOf(request),
    sample: () => ({ request, a, b, noise }),
  };
}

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

/** Says so if A refused most of the selected cases, or could not be run in them. A probe is meant to be refused. */
function refusalsIn(
  flows: readonly Pick<Selected, 'golden' | 'selected'>[],
  { endpoints }: RunSetup,
): string | undefined {
  const steps = flows
    .filter(({ golden }) => !isProbing(golden))
    .map(({ golden, selected }) => golden.cases.filter(({ probe }, index) => !probe && (selected?.[index] ?? true)));
  const endings = steps
    .flat()
    .flatMap(({ observation }) => (observation.kind === 'answer' ? endingOf(observation) : []));
  const mostly = (these: RegExp): string | undefined => {
    const count = endings.filter((ending) => these.test(`${ending}`)).length;
    return count * 2 > endings.length ? `${count} of ${plural(endings.length, 'case')}` : undefined;
  };
  const [unfit, unrun] = [mostly(UNFIT), mostly(/^12[67]$/)];
  if (unfit)
    return `A could not run the statement in ${unfit}, for its syntax, an unknown name or a lack of rights, so the run shows little. Check that it is the right database`;
  if (unrun)
    return `A exited with 126 or 127 in ${unrun}, as when a shell cannot run a program, so the run shows little`;
  return doubtOfRebuffs(steps, endpoints);
}

export function tellOfExpired({ ledger, report }: RunSetup): void {
  for (const { finding, until } of ledger.expired)
    report({ type: 'notice', message: `The acceptance of ${finding} expired on ${until}` });
}

/** Reports each selected case's outcome, and then what the run as a whole leaves in doubt or shows to be stale. */
export function announce(flows: readonly (Selected & { judged: Judged[] })[], setup: RunSetup, whole: boolean): void {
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
