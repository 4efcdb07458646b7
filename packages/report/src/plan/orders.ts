import { distinct, entryOf } from '#core';
import type { PlanOrder } from './model.js';
import type { Block } from './outline.js';
import type { Part, Sheet } from './sheet.js';

export const QUESTION = '[QUESTION]';
export const OWNS_QUESTION = `${QUESTION} Which of B's files? Give paths or globs in backticks.`;

/** What stands in for an answer that is yet to come. */
export const isPutOff = (words: string): boolean =>
  /^(?:(?:answer|a)\s*:)?\W*(?:(?:tbd|tbc|tba|todo|fixme)\b.*|question\W*)?$/iu.test(words) &&
  !/\p{L}/u.test(words.replace(/[a-z]/gi, ''));

export interface Field {
  line: number;
  values: string[];
  /** Set where it has no value, or still holds a question. */
  open: boolean;
}

/** A work order or a checkpoint, as the plan's text has it. People's own are those with an `owns:` or a `needs:`. */
export interface Order {
  name: string;
  kind: PlanOrder['kind'];
  /** The group, or the id of the check. */
  subject?: string;
  part: Part;
  line: number;
  owns?: Field;
  needs?: Field;
  exclusive?: Field;
  /** The blocks that hold those three. */
  fields: Set<Block>;
  gate?: string;
  criteria: Block[];
}

const FIELD = /(?:^|\s)[*_`]*(owns|needs|exclusive)[*_`]*:(?:[*_]+(?=\s|$)|`(?=\s|$))?/i;
const NOTHING = /^(?:none|nothing|no|false|n\/a|[-–—]|\[\])(?:$|[\s.,:;])/i;

/** Those in backticks if there are any, so that a remark may follow. Else all words. */
function valuesOf(source: string): string[] {
  const plain = source
    .replace(/\s+/g, ' ')
    .replace(/\\(?=[^\w\s])/g, '')
    .replace(OWNS_QUESTION, '')
    .trim();
  if (NOTHING.test(plain)) return [];
  const quoted = [...plain.matchAll(/`([^`]+)`/g)].map(([, value = '']) => value.trim());
  const rest = plain.replace(/`[^`]+`|\s\([^()]*\)|\s[-–—]\s.*/g, ' ').replace(/^\[(.*)\]$/, '$1');
  const words = (rest.match(/(?:\{[^{}]*\}|[^\s,;"'])+/g) ?? []).map((it) => it.replace(/(?<=\w)\.$/, ''));
  const isListed =
    quoted.length === 0 || /^[\s,;]*(?:[^\s,;]+\s*(?:[,;][\s,;]*|$))*$/.test(rest.replace(/\band\b/g, ','));
  return [...quoted, ...words.filter((it) => (isListed ? !/^(?:and|\.)$/.test(it) : /[/*]/.test(it)))];
}

function fieldsOf(blocks: readonly Block[]): Pick<Order, 'owns' | 'needs' | 'exclusive' | 'fields'> {
  const found: ReturnType<typeof fieldsOf> = { fields: new Set() };
  for (const [index, block] of blocks.entries()) {
    const [before, ...pairs] = block.kind === 'code' ? ['code'] : block.source.split(FIELD);
    if (before !== '' || pairs.length === 0) continue;
    const nested = blocks.slice(index + 1).filter(({ from, kind }) => from < block.end && kind === 'item');
    found.fields.add(block);
    for (let at = 0; at < pairs.length; at += 2) {
      const name = pairs[at]?.toLowerCase() as 'owns';
      const own = pairs[at + 1] ?? '';
      // Under a field that has its value, a nested item is a remark.
      const listed = valuesOf(own).length > 0 || NOTHING.test(own.trim()) ? [] : nested;
      for (const item of listed) found.fields.add(item);
      const sources = [own, ...listed.map(({ source }) => source)];
      const values = sources.flatMap(valuesOf);
      const open =
        values.length === 0
          ? !NOTHING.test(own.trim())
          : isPutOff(values.join(' ')) || values.includes('QUESTION') || values.includes(QUESTION);
      const earlier = found[name]?.open === false ? found[name] : undefined;
      found[name] = open
        ? (earlier ?? { line: block.from + 1, values: [], open })
        : { line: earlier?.line ?? block.from + 1, values: distinct([...(earlier?.values ?? []), ...values]), open };
    }
  }
  return found;
}

const nameOf = ({ codes, words }: Block): string =>
  codes[0] ?? words.replace(/^(?:(?:work )?order|checkpoint|task)\b:?\s*/i, '');

const ORDER_KEY = /^(group|data|checkpoint|cutover)(?::(.*))?$/s;

export function ordersOf({ parts }: Sheet): Order[] {
  const opensWithFields = ({ blocks }: Part): boolean => {
    const next = blocks.findIndex(({ kind }) => kind === 'heading');
    const { owns, needs } = fieldsOf(next < 0 ? blocks : blocks.slice(0, next));
    return (owns ?? needs) !== undefined;
  };
  // A heading that was put between an order's own and its fields starts no other.
  const split = parts.filter((part) => ORDER_KEY.test(part.key ?? '') && !opensWithFields(part));
  const own = parts.filter(
    (part) => !part.key && opensWithFields(part) && !split.some(({ from, to }) => from < part.from && part.from < to),
  );
  return parts.flatMap((part): Order[] => {
    const [, kind = 'own', subject] = ORDER_KEY.exec(part.key ?? '') ?? [];
    if (kind === 'own' && !own.includes(part)) return [];
    const end = own.find(({ from }) => from > part.from)?.from ?? Infinity;
    const blocks = part.blocks.filter(({ from }) => from < end);
    const inline = blocks.find(({ words, codes }) => /^gate:/i.test(words) && codes.length > 0)?.codes[0];
    const { heading } = part;
    return [
      {
        name: heading.codes[0] ?? subject ?? (kind === 'own' ? nameOf(heading) : kind),
        kind: kind as Order['kind'],
        subject,
        part,
        line: part.from + 1,
        ...fieldsOf(blocks),
        gate:
          inline ??
          (
            blocks.find((it) => it.kind === 'code' && /\bequiv /.test(it.source)) ??
            blocks.find((it) => it.kind === 'code')
          )?.source.trim(),
        criteria: blocks.filter(({ words, kind }) => kind !== 'code' && /\bshall\b/i.test(words)),
      },
    ];
  });
}

/** Which orders wait for which. */
export class Precedence {
  private readonly needs = new Map<string, string[]>();
  private readonly reached = new Map<string, Set<string>>();

  constructor(orders: readonly Order[]) {
    const names = new Map(orders.flatMap(({ name }) => [[name.toLowerCase(), name] as const]));
    for (const { name } of orders) names.set(name, name);
    const named = (it: string): string => names.get(it) ?? names.get(it.toLowerCase()) ?? it;
    for (const { name, needs } of orders) this.needs.set(name, needs?.values.map(named) ?? []);
  }

  of(name: string): string[] {
    return this.needs.get(name) ?? [];
  }

  /** All that an order waits for, directly or not. */
  before(name: string): Set<string> {
    return entryOf(this.reached, name, () => {
      const found = new Set(this.of(name));
      for (const other of found) for (const next of this.of(other)) found.add(next);
      return found;
    });
  }

  /** The shortest way from an order back to itself. */
  cycle(name: string): string[] | undefined {
    const ways = new Map(this.of(name).map((it) => [it, [name, it]]));
    for (const [other, way] of ways)
      for (const next of this.of(other)) if (!ways.has(next)) ways.set(next, [...way, next]);
    return ways.get(name);
  }

  /** Each wave needs only earlier ones. Orders that wait on a cycle are in none. */
  get waves(): string[][] {
    const waves: string[][] = [];
    const left = new Set(this.needs.keys());
    for (;;) {
      const wave = [...left].filter((name) => !this.of(name).some((it) => left.has(it)));
      if (wave.length === 0) return waves;
      waves.push(wave);
      for (const name of wave) left.delete(name);
    }
  }
}
