import { canonical, distinct, entryOf, groupBy } from '#core';
import { fit, hasBlank, NO_FIT, type Rate } from './fit.js';
import type { Recorded } from './recorded.js';
import { type Shape, segmentsOf, shapeOf } from './shape.js';

/** Headers without which a recorded answer makes no sense. */
const CONDITIONAL = /^(?:if-|range$)/;
const WISH = /^accept(?:-|$)/;

const keyOf = (method: string, path: readonly string[]): string =>
  `${method} ${path.some(hasBlank) ? path.length : path.join('/')}`;

/** The items with the highest score, unless nothing fits. */
function best<Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item[] {
  const scores = items.map(scoreOf);
  const top = scores.reduce((most, score) => Math.max(most, score), NO_FIT);
  return top === NO_FIT ? [] : items.filter((_, at) => scores[at] === top);
}

function fitHeader(name: string, recorded: string | undefined, sent: string | undefined, rate: Rate): number {
  if (recorded === undefined && sent === undefined) return 0;
  if (recorded === undefined) return WISH.test(name) || CONDITIONAL.test(name) ? -2 : NO_FIT;
  if (!WISH.test(name)) return fit(recorded, sent, rate);
  if (recorded === sent) return 0;
  if (sent?.includes(recorded)) return -1;
  return (sent ?? '*').includes('*') ? -3 : NO_FIT;
}

/** Chooses the case that answers each request, and follows how far each flow has come. */
export class Replay {
  private readonly byPath: Map<string, Recorded[]>;
  private readonly byContent = new Map<string, Map<string | undefined, Recorded[]>>();
  private readonly shapes = new Map<Recorded, Shape>();
  private readonly secrets: Set<string>;
  private readonly used = new Set<Recorded>();
  /** The place of each flow's last write, and when that came. */
  private readonly written = new Map<string, { index: number; turn: number }>();
  private turn = 0;

  constructor(cases: readonly Recorded[]) {
    this.byPath = groupBy(cases, ({ request }) => keyOf(request.method, segmentsOf(request.url)));
    this.secrets = new Set(cases.flatMap(({ blanks }) => blanks.flatMap((it) => (it.secret ? it.known : []))));
  }

  private shape(recorded: Recorded): Shape {
    return entryOf(this.shapes, recorded, () => shapeOf(recorded.request));
  }

  /** The cases at a path that have just this content, or blanks in theirs. A path's bodies are read when it is first asked for. */
  private candidates(key: string, content: string): Recorded[] {
    const cases = this.byPath.get(key);
    if (!cases) return [];
    const contentOf = (recorded: Recorded): string | undefined => {
      const text = canonical(this.shape(recorded).content);
      return hasBlank(text) ? undefined : text;
    };
    const groups = entryOf(this.byContent, key, () => groupBy(cases, contentOf));
    return [...(groups.get(content) ?? []), ...(groups.get(undefined) ?? [])];
  }

  /** A blank takes any value, but for the secret of someone else. */
  private rater({ blanks }: Recorded): Rate {
    return (index, text) => {
      if (blanks[index]?.known.includes(text)) return 0;
      return blanks[index]?.secret && this.secrets.has(text) ? NO_FIT : -1;
    };
  }

  /** The cases that a request could be, best by their content and then by the headers in which they differ. */
  fitting(sent: Shape): Recorded[] {
    const { method, path, content, headers } = sent;
    const keys = distinct([keyOf(method, path), `${method} ${path.length}`]);
    const alike = best(
      keys.flatMap((key) => this.candidates(key, canonical(content))),
      (it) => fit(this.shape(it).content, content, this.rater(it)) + fit(this.shape(it).path, path, this.rater(it)),
    );
    const [first] = alike;
    if (!first) return [];
    const names = distinct(alike.flatMap((it) => [...this.shape(it).headers.keys()]));
    const telling = new Set(
      names.filter((name) =>
        alike.some((it) => this.shape(it).headers.get(name) !== this.shape(first).headers.get(name)),
      ),
    );
    const agree = alike.every(
      ({ answer }) => answer.status === first.answer.status && answer.body.equals(first.answer.body),
    );
    return best(alike, (it) =>
      names.reduce((sum, name) => {
        const [own, given] = [this.shape(it).headers.get(name), headers.get(name)];
        const score = fitHeader(name, own, given, this.rater(it));
        const isCredential = own !== undefined && hasBlank(own);
        if (it.spoilt || CONDITIONAL.test(name)) return sum + score;
        // Cases in which credentials differ still have the same blank, and are told apart by its rate.
        if (isCredential) return sum + (given === undefined && (agree || !telling.has(name)) ? -2 : score);
        return telling.has(name) ? sum + (agree ? Math.max(score, -2) : score) : sum;
      }, 0),
    );
  }

  /** Answers with one of the cases that fit: of a real flow, of the one last written to, and the next in its order. */
  take(fitting: readonly Recorded[]): Recorded {
    const real = best(fitting, ({ probing }) => -Number(probing));
    const [{ flow }] = best(real, (it) => this.written.get(it.flow)?.turn ?? -it.after - 1) as [Recorded];
    const own = real.filter((it) => it.flow === flow).sort((one, other) => one.index - other.index);
    const reached = this.written.get(flow)?.index ?? -1;
    const next = own.find(({ index }) => index > reached);
    // A read stays as it is until a write has come between.
    const due = next ? own.filter(({ after }) => after === next.after) : own.slice(-1);
    const taken = due.find((it) => !this.used.has(it)) ?? (due.at(-1) as Recorded);
    this.used.add(taken);
    if (taken.write) this.written.set(flow, { index: Math.max(reached, taken.index), turn: ++this.turn });
    return taken;
  }

  startOver(): void {
    this.used.clear();
    this.written.clear();
  }
}
