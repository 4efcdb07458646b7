import { entryOf, groupBy, type Key, observe, printPlace, type Shape, select, type ValueSample } from '#core';
import { type Answered, endOf, statusOf, succeeded } from './exchanges.js';
import { fieldFacts, type Node, nodesOf, placeOf, type Reader } from './fields.js';
import type { Leeways } from './leeway.js';
import { type BodyFacts, endedAs, type FieldFacts } from './model.js';

const MOST_FIELDS = 200;

/** The answers of one endpoint, status and media type, where they hold JSON. */
interface Kind {
  exchanges: readonly Answered[];
  samples: ValueSample[];
  shape: Shape;
  /** Told the name of its body, once that is known. */
  named(name: string): void;
}

/** The deepest place of a shape that lies on a path. */
function shapeAt(root: Shape, path: readonly Key[]): Shape {
  return path.reduce(
    (shape, key) => (typeof key === 'number' ? shape.items : (shape.fields.get(key) ?? shape.entries)) ?? shape,
    root,
  );
}

/** Equal for shapes with the same fields, types and nulls. */
const signatureOf = (shape: Shape): string =>
  nodesOf(shape)
    .map(({ path, shape }) => `${placeOf(path)} ${[...shape.types.keys()].sort()} ${!shape.absent}`)
    .sort()
    .join('\n');

/** Gathers the JSON of answers. Those with the same fields are described once. */
export class Bodies {
  private readonly kinds: Kind[] = [];

  constructor(
    private readonly reader: Reader,
    private readonly leeways: Leeways,
  ) {}

  add(all: readonly Answered[], named: Kind['named']): void {
    // A that takes a spoilt request often gives the fault back, which is no part of its usual data.
    const usual = all.filter((it) => !(it.step.probe && succeeded(it)));
    const exchanges = usual.length > 0 ? usual : all;
    const samples = exchanges.flatMap(({ view, citation }) => {
      const { format, value } = view.body;
      return format === 'json' || format === 'json-lines' ? [{ value, shownBy: citation }] : [];
    });
    if (samples.length === 0) {
      for (const exchange of exchanges) this.leeways.each(exchange, () => {});
    } else this.kinds.push({ exchanges, samples, shape: observe(samples), named });
  }

  private secretAt({ path, shape }: Node): FieldFacts['secret'] {
    const [seen] = shape.types.values();
    const view = shape.marked > 0 && seen ? this.reader.recording.at(seen.shownBy).view : undefined;
    const mark =
      view &&
      select(view.parts, printPlace(['body', ...path], false)).find(
        (it) => typeof it === 'string' && it.startsWith('REDACTED-'),
      );
    if (typeof mark !== 'string') return undefined;
    return mark.startsWith('REDACTED-jwt') ? { claims: mark.match(/(?<=!)[\w%.-]+(?==)/g)?.slice(1) ?? [] } : {};
  }

  private factsOf(kinds: readonly Kind[]): BodyFacts {
    const [first] = kinds as [Kind];
    const shape = kinds.length === 1 ? first.shape : observe(kinds.flatMap(({ samples }) => samples));
    const leeway = new Map<Shape, Set<string>>();
    for (const exchange of kinds.flatMap(({ exchanges }) => exchanges))
      this.leeways.each(exchange, ([part, ...path], words) => {
        if (part === 'body') entryOf(leeway, shapeAt(shape, path), () => new Set()).add(words);
      });
    // That a plain object or array is one shows in what it holds.
    const nodes = nodesOf(shape).filter(
      ({ shape }) =>
        (shape.fields.size === 0 && !shape.items) || shape.types.size > 1 || shape.absent || leeway.has(shape),
    );
    const answers = kinds.map(({ exchanges: [one] }) => ({
      endpoint: one?.endpoint as string,
      ...endOf(one as Answered),
    }));
    return {
      name: `${answers[0]?.endpoint} ${answers[0] && endedAs(answers[0])}`,
      answers,
      fields: nodes.slice(0, MOST_FIELDS).map((node) => ({
        ...fieldFacts(node, this.reader),
        secret: this.secretAt(node),
        leeway: [...(leeway.get(node.shape) ?? [])],
      })),
      more: Math.max(0, nodes.length - MOST_FIELDS),
    };
  }

  /** Those of successes first. */
  describe(): BodyFacts[] {
    const isError = ({ exchanges }: Kind): boolean => statusOf(exchanges[0] as Answered) >= 400;
    const sorted = this.kinds.toSorted((one, other) => Number(isError(one)) - Number(isError(other)));
    const taken = new Map<string, number>();
    return [...groupBy(sorted, (kind) => `${isError(kind)} ${signatureOf(kind.shape)}`).values()].map((kinds) => {
      const facts = this.factsOf(kinds);
      const count = (taken.get(facts.name) ?? 0) + 1;
      taken.set(facts.name, count);
      const name = count > 1 ? `${facts.name} (${count})` : facts.name;
      for (const kind of kinds) kind.named(name);
      return { ...facts, name };
    });
  }
}
