import { endingOf } from '../calls/call.js';
import { isReordered } from '../compare/align.js';
import { CHILD_ORDER, isElement, sameChildOrder } from '../formats/element.js';
import { DERIVED_HEADERS } from '../http/headers.js';
import type { View } from '../http/view.js';
import { kindInWords } from '../js/tags.js';
import { printPlace } from '../places/print.js';
import { allSame, distinct } from '../support/collections.js';
import { isIdentifying, kindOf } from '../tokens/kinds.js';
import { fingerprint } from '../values/canonical.js';
import {
  type Fields,
  fieldOf,
  isEqual,
  isFields,
  type Key,
  noFields,
  type Opaque,
  textOf,
  typeOf,
  type Value,
} from '../values/value.js';
import type { NoiseRule, TokenKind } from '../vocabulary/golden.js';
import { LIMITS, whyTooMuch } from '../vocabulary/limits.js';
import { alignSamples } from './align-samples.js';
import { withCommonParts } from './common-parts.js';
import { learnCalls } from './learn-calls.js';
import { learnParts } from './learn-parts.js';
import { learnRows } from './learn-rows.js';
import { learnTokens } from './learn-tokens.js';
import { forItems, type Learned, under } from './learned.js';
import { type LearnOptions, Sampling } from './sampling.js';
import { type Doubt, FEWEST_TELLING, spreadAmong } from './spread.js';

export interface Lesson {
  noise: NoiseRule[];
  doubt?: Doubt;
  /** With `live`, whether some place changed once and then held. */
  written: boolean;
  /** Whether there is no room for another sample. */
  full?: boolean;
}

const here = (rule: Learned['rule']): Learned[] => [{ path: [], rule }];

/** Walks the samples of one answer side by side. */
class Learner {
  constructor(
    private readonly sampling: Sampling,
    private readonly markup: boolean,
  ) {}

  learn(given: readonly (Value | undefined)[]): Learned[] {
    const [first] = given;
    const equal = given.every((sample) => isEqual(first, sample));
    if (equal && !this.sampling.options.guess) return [];
    // As one object, equal samples need no comparing further down.
    const samples = equal ? given.map(() => first) : given;
    const sortOf = this.sampling.answers[0]?.ending?.at === 'outcome' ? kindInWords : typeOf;
    if (!allSame(samples.map(sortOf))) return this.flips(samples);
    if (Array.isArray(first)) return this.items(samples as Value[][]);
    if (isFields(first)) return this.fields(samples as Fields[]);
    if (textOf(first) === undefined) return this.flips(samples);
    return learnTokens(samples.map(textOf) as string[], this.sampling)?.flatMap(here) ?? this.flips(samples);
  }

  private child(key: Key, samples: readonly (Value | undefined)[]): Learned[] {
    this.sampling.path.push(key);
    const learned = this.learn(samples);
    this.sampling.path.pop();
    return learned;
  }

  private flips(samples: readonly (Value | undefined)[]): Learned[] {
    const { values, spread } = this.sampling.spread(
      samples.map((sample) => fingerprint(sample)),
      false,
    );
    if (allSame(values) || !this.sampling.counts(spread)) return [];
    return here(spread.few && values.length > 2 ? { flips: spread.few } : { unstable: true });
  }

  /** Where each sample has one field that the others lack, and the names are ids or times, they are one field. */
  private madeNames(samples: readonly Fields[]): Map<string, { names: string[]; kind: TokenKind }> {
    const made = new Map<string, { names: string[]; kind: TokenKind }>();
    if (allSame(samples)) return made;
    const own = samples.map((fields) =>
      Object.keys(fields).filter((name) => !samples.every((other) => Object.hasOwn(other, name))),
    );
    if (!allSame(own.map((names) => names.length))) return made;
    for (const [index, name] of (own[0] as string[]).entries()) {
      const names = own.map((list) => list[index] as string);
      const kind = kindOf(names);
      if (kind && (kind === 'date' || isIdentifying(kind, name))) made.set(name, { names, kind });
    }
    return made;
  }

  private fields(samples: readonly Fields[]): Learned[] {
    const made = this.madeNames(samples);
    const taken = new Set([...made.values()].flatMap(({ names }) => names));
    const inElement = isElement(samples[0] as Fields);
    const names = distinct(distinct(samples).flatMap((fields) => Object.keys(fields))).filter(
      (name) => !taken.has(name),
    );
    const named = names.flatMap((name) => {
      const values = samples.map((fields) => fieldOf(fields, name));
      if (!inElement || name.startsWith('@')) return under(name, this.child(name, values));
      if (name !== CHILD_ORDER)
        return under(
          name,
          this.child(
            name,
            values.map((list) => list ?? []),
          ),
        );
      const orders = (values as Opaque[]).map(({ text }) => text);
      return orders.every((order) => sameChildOrder(orders[0] as string, order))
        ? []
        : under(name, here({ unordered: true }));
    });
    const renamed = [...made].flatMap(([name, { names, kind }]) => {
      const values = samples.map((fields, index) => fields[names[index] as string]);
      return under(name, [...here({ nameVaries: kind }), ...this.child(name, values)]);
    });
    return [...named, ...renamed];
  }

  private items(samples: readonly Value[][]): Learned[] {
    const first = samples[0] as Value[];
    if (!allSame(samples.map((items) => items.length))) return this.flips(samples);
    const alignments = alignSamples(samples);
    const shuffled = alignments.some((it) => it && isReordered(it));
    const replaced = alignments.some((it) => it && it.onlyA.length > 0);
    // Some items moved and others came or went: a random pick, or a feed that moves on.
    if (shuffled && replaced) return this.flips(samples);
    const itemAt = (index: number) => (items: Value[], sample: number) =>
      items[(shuffled ? alignments[sample]?.pairs[index]?.[1] : undefined) ?? index];
    const learned = forItems(
      first.map((_, index) => this.child(index, samples.map(itemAt(index)))),
      this.markup,
    );
    const wordy = learned.some(
      ({ rule }) => 'unstable' in rule || ('varies' in rule && rule.varies === 'word' && !rule.oneOf),
    );
    // Other items each time leave nothing of them to check.
    const emptied = distinct(learned.map(({ path }) => `${path.slice(1)}`)).length > 2;
    if (replaced && (wordy || emptied)) return this.flips(samples);
    const orders = alignments.map((it) => (it && isReordered(it) ? `${it.pairs}` : ''));
    return shuffled && this.sampling.counts({ changes: spreadAmong(orders, false).changes })
      ? [...here({ unordered: true }), ...learned]
      : learned;
  }
}

function learnAnswers(views: readonly View[], options: LearnOptions): Lesson {
  const first = views[0] as View;
  const statuses = views.map(({ answer }) => `${endingOf(answer)}`);
  if (!allSame(statuses)) {
    if (options.carried) return { noise: [], written: false };
    const written = Boolean(options.live) && spreadAmong(statuses, false).changes === 1;
    return { noise: written ? [] : [{ at: 'status', unstable: true }], written };
  }
  const unlike = views.filter(({ answer }) => !answer.body.equals(first.answer.body));
  const sameBytes = unlike.length === 0;
  const full = views.length >= FEWEST_TELLING && (unlike.length + 1) * first.answer.body.length > LIMITS.samples;
  const withBody = !sameBytes || options.guess !== undefined;
  const bodyOf = (view: View): Value =>
    sameBytes ? first.body.value : withCommonParts(first.body.value, view.body.value);
  const samples = views.map((view) => {
    const parts = Object.assign(noFields(), view.head, withBody ? { body: bodyOf(view) } : {});
    for (const name of DERIVED_HEADERS) if (!sameBytes) delete parts[`header:${name}`];
    return parts;
  });
  const markup = withBody && first.body.markup;
  const sampling = new Sampling(
    views.map(({ answer }) => answer),
    options,
  );
  const noise = new Learner(sampling, markup)
    .learn(samples)
    .map(({ path, rule }) => ({ at: printPlace(path, markup), ...rule }));
  const doubt = full && sampling.doubt === 'samples' ? undefined : sampling.doubt;
  const own = { noise, doubt, written: sampling.written, full };
  if (!views.some(({ answer }) => answer.parts)) return own;
  const lessons = [
    own,
    ...learnParts(views, (parts) => learnNoise(parts, options)),
    ...learnRows(views, (rows) => learnNoise(rows, options)),
    ...learnCalls(sampling.answers, options, learnNoise),
  ];
  return {
    noise: lessons.flatMap((lesson) => lesson.noise).filter((rule) => !(options.carried && 'unstable' in rule)),
    doubt: lessons.find(({ doubt }) => doubt)?.doubt,
    written: lessons.some(({ written }) => written),
    full,
  };
}

/** Learns how A differs from itself. The rules' places are those of the first sample. */
export function learnNoise(views: readonly View[], options: LearnOptions = {}): Lesson {
  try {
    return learnAnswers(views, options);
  } catch (error) {
    whyTooMuch(error);
    return { noise: [{ at: 'body', unstable: true }], written: false, full: true };
  }
}
