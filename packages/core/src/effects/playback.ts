import { DISTINCTIVE_LENGTH } from '../made/made-values.js';
import { MARK } from '../redaction/marks.js';
import { entryOf } from '../support/collections.js';
import { Dictionary } from '../tokens/dictionary.js';
import { readNumber } from '../values/number.js';
import { type Fields, isFields, textOf, type Value } from '../values/value.js';
import type { OutgoingRequest, Reply } from '../vocabulary/effects.js';
import type { Answer, Observation } from '../vocabulary/observation.js';
import { dependencyOf } from '../vocabulary/part-names.js';
import { type Counterpart, counterpartsIn } from './counterparts.js';
import { type Leaves, leavesOf, likeness, mostLikeness } from './likeness.js';
import { endpointOfCall, listsIn } from './parts.js';
import { writeCall } from './write-call.js';
import { readReply } from './write-reply.js';

/** A call with what the dependency answered. */
export interface Recording {
  dependency: string;
  endpoint: string;
  call: Leaves;
  reply: Fields;
}

export function recordingsIn(answer: Answer, when: 'case' | 'startup' = 'case'): Recording[] {
  const prefix = when === 'case' ? 'call:' : 'startup:';
  const names = answer.parts?.map(({ name }) => name).filter((name) => name.startsWith(prefix)) ?? [];
  return names.flatMap((name) => {
    const dependency = dependencyOf(name);
    const replies = listsIn(answer, when === 'case' ? `reply:${dependency}` : name, true);
    return Object.entries(listsIn(answer, name)).flatMap(([endpoint, calls]) =>
      (calls as Fields[]).flatMap(({ reply: _, ...call }, index) => {
        const kept = replies[endpoint]?.[index] as Fields | null | undefined;
        const reply = when === 'case' ? kept : kept?.reply;
        return isFields(reply) ? [{ dependency, endpoint, call: leavesOf(call), reply }] : [];
      }),
    );
  });
}

/** The recordings of one endpoint. */
class Reel {
  private readonly all: Recording[] = [];
  private readonly unused = new Set<Recording>();
  private readonly texts = new Set<string>();

  add(recording: Recording): void {
    this.all.push(recording);
    this.unused.add(recording);
    for (const { text } of recording.call.values()) this.texts.add(text);
  }

  /** Uses up the closest. Of equals, the first is next in turn, and the last is how things ended. */
  take(call: Leaves): Recording {
    const most = mostLikeness(call, this.texts);
    let best = { recording: this.all[0] as Recording, score: -Infinity };
    for (const recording of this.unused.size > 0 ? this.unused : this.all.toReversed()) {
      const score = likeness(recording.call, call);
      if (score > best.score) best = { recording, score };
      if (score === most) break;
    }
    this.unused.delete(best.recording);
    return best.recording;
  }
}

/** Answers calls from what a dependency once answered to their like. */
export class Playback {
  private readonly recordings = new Map<string, Reel>();
  /** The caller's own ids, by the recorded ones that they stand for. */
  private readonly own = new Dictionary<Counterpart>();

  constructor(recorded: readonly Observation[], when: 'case' | 'startup') {
    for (const it of recorded.flatMap((answer) => (answer.kind === 'answer' ? recordingsIn(answer, when) : [])))
      if (!it.reply.tooLong) entryOf(this.recordings, `${it.dependency} ${it.endpoint}`, () => new Reel()).add(it);
  }

  /** A segment that was redacted stands for any. */
  private recordingsAt(endpoint: string): Reel | undefined {
    const segments = endpoint.split('/');
    const fits = (known: readonly string[]): boolean =>
      known.length === segments.length && known.every((it, at) => it === segments[at] || it.includes(MARK));
    return this.recordings.get(endpoint) ?? [...this.recordings].find(([known]) => fits(known.split('/')))?.[1];
  }

  /** Undefined where nothing was recorded at the call's endpoint. */
  answer(dependency: string, request: OutgoingRequest): Reply | undefined {
    const reel = this.recordingsAt(`${dependency} ${endpointOfCall(request)}`);
    if (!reel) return undefined;
    const call = leavesOf(writeCall(request));
    const best = reel.take(call);
    const ids = counterpartsIn(best.call, call).filter(({ isClock }) => !isClock);
    for (const id of ids) if (id.a.length >= DISTINCTIVE_LENGTH) this.own.set(id.a, id);
    return readReply(this.withOwnIds(best.reply, '', ids) as Fields);
  }

  /** A short id counts only as the whole of a field with its name. */
  private withOwnIds(value: Value, field: string, ids: readonly Counterpart[]): Value {
    if (Array.isArray(value)) return value.map((item) => this.withOwnIds(item, field, ids));
    if (isFields(value))
      return Object.fromEntries(Object.entries(value).map(([name, it]) => [name, this.withOwnIds(it, name, ids)]));
    const text = textOf(value);
    if (text === undefined || field === 'base64') return value;
    const own = ids.find(({ name, a }) => name === field && a === text)?.b;
    if (typeof value === 'string') return own ?? this.own.replace(text, ({ b }) => b);
    return own === undefined ? value : /^[1-9]\d*$/.test(own) ? readNumber(own) : own;
  }
}
