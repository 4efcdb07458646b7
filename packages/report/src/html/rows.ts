import {
  childrenOf,
  clip,
  type Difference,
  descend,
  groupBy,
  isFields,
  itemsAt,
  type Key,
  type NoiseRule,
  PlaceTree,
  pairChildren,
  pairItems,
  parsePlace,
  REPRESENTATION_HEADERS,
  stringifyJson,
  tryJson,
  type Value,
} from '#core';
import type { SampleRecord, ShownAnswer, ShownBody, ShownObservation } from '#store';

/** Why two lines are unlike: the finding on show, what A varies by itself, or anything else. */
export type Cause = 'finding' | 'noise' | 'other';

/** A line of each answer. A side is absent where only the other has the line. */
export interface Row {
  a?: string;
  b?: string;
  /** Absent where the sides are alike. */
  cause?: Cause;
}

/** The status with the headers, the body, or a further part of what a call gave. */
export interface Block {
  title: string;
  rows: Row[];
}

type Cursor = readonly PlaceTree<Cause>[] | undefined;

/** A point in the walk of two answers, with the cause that holds at and below it. */
interface Spot {
  cursor: Cursor;
  cause: Cause;
}

const DEEPEST = 40;
const LONG_LINE = 160;

function step({ cursor, cause }: Spot, key: Key, value?: Value): Spot {
  // A finding's place writes `[*]` for any index or data key, and the tree matches that.
  const next = descend(cursor, key, value);
  const causes = [cause, ...itemsAt(next)];
  return { cursor: next, cause: causes.includes('finding') ? 'finding' : causes.includes('noise') ? 'noise' : 'other' };
}

function placesOf(differences: readonly Difference[], noise: readonly NoiseRule[]): Spot {
  const tree = new PlaceTree<Cause>();
  const add = (at: string, cause: Cause): void => {
    try {
      tree.add(parsePlace(at), cause);
    } catch {
      // A place that cannot be read back marks nothing, and the lines still show as unlike.
    }
  };
  for (const { at } of differences) add(at, 'finding');
  for (const { at } of noise) add(at, 'noise');
  for (const name of REPRESENTATION_HEADERS) add(`header:${name}`, 'noise');
  return { cursor: [tree], cause: 'other' };
}

const row = (a: string | undefined, b: string | undefined, cause: Cause): Row => (a === b ? { a, b } : { a, b, cause });

const isTree = (value: Value | undefined): boolean => Array.isArray(value) || isFields(value);
const labelOf = (key: Key): string => (typeof key === 'string' ? `${JSON.stringify(key)}: ` : '');

/** A value as indented lines, with no commas: they would differ where the values do not. */
function linesOf(value: Value | undefined, label: string, depth: number): string[] {
  if (value === undefined) return [];
  const indent = '  '.repeat(depth);
  const children = depth < DEEPEST ? [...childrenOf(value)] : [];
  if (children.length === 0) return [indent + label + stringifyJson(value)];
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  const inner = children.flatMap(([key, child]) => linesOf(child, labelOf(key), depth + 1));
  return [indent + label + open, ...inner, indent + close];
}

function jsonRows(a: Value | undefined, b: Value | undefined, spot: Spot, label = '', depth = 0): Row[] {
  const children = depth < DEEPEST ? pairChildren(a, b) : undefined;
  if (!children?.length) {
    const [ours, theirs] = [linesOf(a, label, depth), linesOf(b, label, depth)];
    const longer = ours.length > theirs.length ? ours : theirs;
    return longer.map((_, at) => row(ours[at], theirs[at], spot.cause));
  }
  const [open, close] = Array.isArray(a) ? '[]' : '{}';
  const shared = (text: string): Row => ({ a: '  '.repeat(depth) + text, b: '  '.repeat(depth) + text });
  const inner = children.flatMap((child) => {
    // What holds for an array, such as a new order or length, says nothing of the values inside its paired items.
    const from: Spot = isTree(child.a) && isTree(child.b) ? { ...spot, cause: 'other' } : spot;
    return jsonRows(child.a, child.b, step(from, child.key, child.a ?? child.b), labelOf(child.key), depth + 1);
  });
  return [shared(label + open), ...inner, shared(close as string)];
}

/** A long line is broken between tags and members, so that minified text lines up too. */
const textLines = (text: string): string[] =>
  text === ''
    ? []
    : text.split('\n').flatMap((line) => (line.length > LONG_LINE ? line.split(/(?<=>)(?=<)|(?<=,)(?=["{])/) : line));

function textRows(a: string, b: string, { cause }: Spot): Row[] {
  const plain = a.includes('\r\n') && b.includes('\r\n') ? (it: string) => it.replaceAll('\r\n', '\n') : String;
  const [ours, theirs] = [textLines(plain(a)), textLines(plain(b))];
  const rows = pairItems(ours, theirs).map(([one = -1, other = -1]) => row(ours[one], theirs[other], cause));
  return rows.at(-1)?.a === '' && rows.at(-1)?.b === '' ? rows.slice(0, -1) : rows;
}

function bytesOf(body: string): string {
  const pairs = Buffer.from(body, 'base64').toString('hex').replace(/../g, '$& ');
  return pairs.replace(/(.{47}) /g, '$1\n');
}

function bodyRows(a: ShownBody | undefined, b: ShownBody | undefined, spot: Spot): Row[] {
  const [ours, theirs] = [a, b].map((it) => (it?.binary ? bytesOf(it.body) : (it?.body ?? ''))) as [string, string];
  const [one, other] = [tryJson(ours), tryJson(theirs)];
  if (one === undefined || other === undefined) {
    const spread = (text: string, value?: Value): string => (isTree(value) ? linesOf(value, '', 0).join('\n') : text);
    return textRows(spread(ours, one), spread(theirs, other), spot);
  }
  const rows = jsonRows(one, other, spot);
  // Where the values are the same and a strict rule objects, the spelling is what there is to see.
  return spot.cause === 'finding' && !rows.some(({ cause }) => cause) ? textRows(ours, theirs, spot) : rows;
}

function statusOf(side: ShownObservation): string {
  if (side.kind !== 'answer') return `no answer: ${side.reason}`;
  return side.ending ? `${side.ending.at}: ${side.ending.text}` : `status: ${side.status}`;
}

function headerRows(sides: (ShownAnswer | undefined)[], root: Spot): Row[] {
  const [ours, theirs] = sides.map((side) =>
    groupBy(side && !side.ending ? side.headers : [], ([name, value]) =>
      name === 'set-cookie' ? `cookie:${value.split('=')[0]}` : `header:${name}`,
    ),
  );
  const places = [...new Set([...(ours?.keys() ?? []), ...(theirs?.keys() ?? [])])].sort();
  return places.map((place) => {
    const [a, b] = [ours, theirs].map((it) => it?.get(place)?.map(([name, value]) => `${name}: ${value}`));
    return row(a?.join('\n'), b?.join('\n'), step(root, place).cause);
  });
}

/** Text has no places, so the lines of the finding are told by the values that it quotes, or else are all that differ. */
function markQuoted(rows: readonly Row[], differences: readonly Difference[]): void {
  const gist = (value: string): string => clip(value.replace(/^[…"]+|[…"]+$/g, ''), 40).replace(/…$/, '');
  const quotes = (line: string | undefined, value: string): boolean => !!gist(value) && !!line?.includes(gist(value));
  const unlike = rows.filter(({ cause }) => cause === 'other' || cause === 'finding');
  const count = (it: Row): number =>
    Math.max(...differences.map(({ a, b }) => Number(quotes(it.a, a)) + Number(quotes(it.b, b))));
  const best = unlike.reduce((most, it) => Math.max(most, count(it)), 0);
  for (const it of unlike) if (count(it) === best) it.cause = 'finding';
}

/** A sample's two answers line by line, with the lines of a finding's differences marked. */
export function blocksOf({ a, b, noise }: SampleRecord, differences: readonly Difference[]): Block[] {
  const root = placesOf(differences, noise);
  const [ours, theirs] = [a, b].map((side) => (side.kind === 'answer' ? side : undefined));
  const ending = (ours ?? theirs)?.ending?.at;
  const status = row(statusOf(a), statusOf(b), step(root, 'status').cause);
  const names = new Set([ours, theirs].flatMap((side) => side?.parts?.map(({ name }) => name) ?? []));
  const partOf = (side: ShownAnswer | undefined, name: string) => side?.parts?.find((part) => part.name === name);
  const bodies: Block[] = [
    {
      title: ending
        ? { stored: 'Definition', exit: 'stdout', outcome: 'Returned value', result: 'Rows' }[ending]
        : 'Body',
      rows: bodyRows(ours, theirs, step(root, 'body')),
    },
    ...[...names].map((name) => ({
      title: name,
      rows: bodyRows(partOf(ours, name), partOf(theirs, name), step(root, name)),
    })),
  ];
  const head = { title: ending ? 'Ending' : 'Status and headers', rows: [status, ...headerRows([ours, theirs], root)] };
  const blocks = [head, ...bodies].filter(({ rows }) => rows.length > 0);
  if (!blocks.some(({ rows }) => rows.some(({ cause }) => cause === 'finding')))
    markQuoted(
      bodies.flatMap(({ rows }) => rows),
      differences,
    );
  return blocks;
}
