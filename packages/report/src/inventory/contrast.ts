import { ANONYMOUS, canonical, entryOf, escapeRegExp, groupBy, type Value } from '#core';
import { parameterName } from './ask.js';
import { type Answered, type Exchange, statusOf } from './exchanges.js';
import { isSame, leavesOf } from './leaves.js';

/** The one thing that sets a failed request apart from a successful one. */
export type Contrast = { success: Answered } & (
  | { kind: 'credentials' | 'no-body' | 'malformed' | 'media-type' }
  | { kind: 'input'; at: string; value: Value | undefined; was: Value | undefined }
  /** The requests are the same, and these writes came between them. The first may be the successful one itself. */
  | { kind: 'after'; writes: Exchange[] }
);

/** How many successes before it, after it and in other flows a failure is held against. */
const MOST_TRIED = 20;
/** More writes than this between two cases point to none of them. */
const MOST_WRITES = 3;

const credentialsOf = ({ step, ask }: Exchange): string =>
  step.identity === ANONYMOUS ? '' : (step.identity ?? `${[...ask.credentials].sort()}`);

const inOneFlow = (one: Exchange, other: Exchange): boolean => one.citation.source === other.citation.source;

/** Whether no write stands between two cases. In two flows, none may come before either, nor be the successful one. */
function onSameData(failure: Exchange, success: Exchange): boolean {
  return inOneFlow(failure, success)
    ? failure.written.count === success.written.count
    : failure.written.count + success.written.count === 0 && success.read;
}

/** Finds contrasts among the answered cases of one endpoint. */
export class Contrasts {
  private readonly leaves = new Map<Exchange, Map<string, Value>>();
  private readonly byFlow: Map<string, Answered[]>;
  /** Each value that has succeeded at a place, and in how many successes the place had one. */
  private readonly fine = new Map<string, { values: Set<string>; count: number }>();
  private readonly fineTypes: Set<string | undefined>;
  private readonly isOpen: boolean;

  constructor(private readonly successes: readonly Answered[]) {
    this.byFlow = groupBy(successes, ({ citation }) => citation.source);
    this.fineTypes = new Set(successes.map(({ ask }) => ask.body?.mediaType));
    this.isOpen = successes.some(
      ({ ask, step }) => ask.credentials.size === 0 && (step.identity ?? ANONYMOUS) === ANONYMOUS,
    );
    for (const success of successes)
      for (const [at, value] of this.leavesOf(success)) {
        const fine = entryOf(this.fine, at, () => ({ values: new Set<string>(), count: 0 }));
        fine.values.add(canonical(value));
        fine.count++;
      }
  }

  private leavesOf(exchange: Exchange): Map<string, Value> {
    return entryOf(this.leaves, exchange, () => leavesOf(exchange));
  }

  /** Placeholders of two flows may well stand for one value. */
  private mayBeSame(failure: Exchange, success: Exchange, ...texts: string[]): boolean {
    return !inOneFlow(failure, success) && texts.every((text) => /\{\{\d|REDACTED-/.test(text));
  }

  /** What the two requests differ in, or undefined if that is more than one thing or cannot be told. */
  private difference(failure: Answered, success: Answered): Contrast | 'none' | undefined {
    const [ours, theirs] = [this.leavesOf(failure), this.leavesOf(success)];
    const [body, other] = [failure.ask.body, success.ask.body];
    const found: Contrast[] = [];
    const strangers = credentialsOf(failure) !== credentialsOf(success);
    if (strangers) {
      const unnamed = failure.step.identity === success.step.identity;
      if (unnamed && this.mayBeSame(failure, success, credentialsOf(failure), credentialsOf(success))) return undefined;
      found.push({ kind: 'credentials', success });
    }
    const parsed = body?.value !== undefined && other?.value !== undefined;
    const retyped = body?.mediaType !== other?.mediaType;
    const rewritten = failure.request.body !== success.request.body;
    if (!body && other) found.push({ kind: 'no-body', success });
    else if (body?.malformed && other?.value !== undefined && !retyped) found.push({ kind: 'malformed', success });
    else if (body && other && retyped && !rewritten) found.push({ kind: 'media-type', success });
    else if (body && (retyped || (rewritten && !parsed))) return undefined;
    for (const at of new Set([...ours.keys(), ...theirs.keys()])) {
      const [value, was] = [ours.get(at), theirs.get(at)];
      // Other cookies come and go with the session.
      const apart = at.startsWith('cookie:') ? strangers : /^(?:\$|body$)/.test(at) && !parsed;
      // An object that has lost its last field is a leaf, and no second difference.
      if (apart || isSame(value, was) || (was === undefined && canonical(value) === '{}')) continue;
      if (found.length > 0 || this.mayBeSame(failure, success, canonical(value), canonical(was))) return undefined;
      found.push({ kind: 'input', at, value, was, success });
    }
    return found.length > 1 ? undefined : (found[0] ?? 'none');
  }

  /** Whether some success has what the failure has, which then cannot be the cause. */
  private isRefuted(failure: Answered, contrast: Contrast): boolean {
    if (contrast.kind === 'input') {
      const fine = this.fine.get(contrast.at);
      if (contrast.value === undefined) return (fine?.count ?? 0) < this.successes.length;
      return fine?.values.has(canonical(contrast.value)) ?? false;
    }
    if (contrast.kind === 'credentials') return this.isOpen && failure.ask.credentials.size === 0;
    return contrast.kind !== 'malformed' && this.fineTypes.has(failure.ask.body?.mediaType);
  }

  /** Whether the answer itself points at the difference, so that it holds even where A's data had changed. */
  private isConfirmed(failure: Answered, contrast: Contrast): boolean {
    const status = statusOf(failure);
    if (contrast.kind === 'credentials') return status === 401 || status === 403;
    if (contrast.kind !== 'input') return status === 400 || status === 415 || status === 422;
    if (contrast.at.startsWith('{')) return status === 404;
    const name = parameterName(contrast.at)
      .replace(/\[\d+\]/g, '')
      .match(/[\w-]+/g)
      ?.at(-1);
    const said = failure.view.answer.body
      .toString('utf8', 0, 2000)
      .replace(/"(?:error|message|status|code|title|type|name|detail)"\s*:/g, '');
    return name !== undefined && new RegExp(`(?<![\\w<-])${escapeRegExp(name)}(?![\\w>-])`, 'i').test(said);
  }

  /** A failure of the target, or one that comes and goes, says nothing of the request. */
  of(failure: Answered): Contrast | undefined {
    if (statusOf(failure) > 501 || failure.step.noise.some(({ at }) => at === 'status')) return undefined;
    const { source, index } = failure.citation;
    const own = this.byFlow.get(source) ?? [];
    const next = own.findLastIndex(({ citation }) => citation.index < index) + 1;
    const before = own.slice(Math.max(0, next - MOST_TRIED), next).reverse();
    const tried = new Set([...before, ...own.slice(next, next + MOST_TRIED), ...this.successes.slice(0, MOST_TRIED)]);
    const differences = [...tried].map((success) => ({ success, difference: this.difference(failure, success) }));
    const twin = differences.find(({ difference }) => difference === 'none')?.success;
    if (twin) {
      const count = inOneFlow(failure, twin) ? failure.written.count - twin.written.count : 0;
      if (count < 1 || count > MOST_WRITES) return undefined;
      const writes: Exchange[] = [];
      while (writes.length < count) writes.unshift((writes[0] ?? failure).written.last as Exchange);
      return { kind: 'after', writes, success: twin };
    }
    for (const { success, difference } of differences) {
      if (typeof difference !== 'object' || this.isRefuted(failure, difference)) continue;
      if (this.isConfirmed(failure, difference) || onSameData(failure, success)) return difference;
    }
    return undefined;
  }
}
