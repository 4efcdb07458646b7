import { digest, entryOf } from '#core';
import { type Block, blockOf } from './outline.js';
import { type Part, PLAN_MARK, peoplesBlocks, RECEIPT, receiptOf, type Sheet, type Written } from './sheet.js';

/** One block of Markdown. With a `name`, it stays the same block when its text changes. */
export type Piece = string | { name: string; source: string };

/** A part of the plan as equiv would write it now. */
export interface Draft {
  key: string;
  heading: string;
  pieces: Piece[];
}

interface Wanted extends Written {
  source: string;
  isItem: boolean;
}

function wantedOf({ pieces }: Draft): Wanted[] {
  const all = pieces.filter(Boolean).map((piece): Wanted => {
    const source = typeof piece === 'string' ? piece : piece.source;
    const { print, kind } = blockOf(source);
    return { source, print, id: typeof piece === 'string' ? print : digest(piece.name, 6), isItem: kind === 'item' };
  });
  return [...new Map(all.map((it) => [it.id, it])).values()];
}

/** Changes to some lines. Nothing but `drop` and `replace` can lose one. */
class Edits {
  private readonly added = new Map<number, { source: string; isItem: boolean }[]>();
  private readonly changed = new Map<number, string | undefined>();
  private readonly itemLines = new Set<number>();

  constructor(private readonly sheet: Sheet) {
    for (const { kind, from, end } of sheet.blocks)
      for (let line = from; kind === 'item' && line < end; line++) this.itemLines.add(line);
  }

  add(line: number, source: string, isItem = false): void {
    entryOf(this.added, line, () => []).push({ source, isItem });
  }

  drop({ from, to }: { from: number; to: number }): void {
    for (let line = from; line < to; line++) this.changed.set(line, undefined);
  }

  replace(span: { from: number; to: number }, source: string): void {
    this.drop(span);
    this.changed.set(span.from, source);
  }

  /** With a blank line on each side of what came or went, except within a list. */
  get lines(): string[] {
    const out: string[] = [];
    let [isSeam, wasItem] = [false, false];
    const put = (source: string, isItem: boolean): void => {
      if (isSeam && source.trim() && out.at(-1)?.trim() && !(isItem && wasItem)) out.push('');
      out.push(source);
      [isSeam, wasItem] = [false, isItem];
    };
    for (let line = 0; line <= this.sheet.lines.length; line++) {
      for (const { source, isItem } of this.added.get(line) ?? []) {
        isSeam = true;
        put(source, isItem);
        isSeam = true;
      }
      const source = this.changed.has(line) ? this.changed.get(line) : this.sheet.lines[line];
      if (source === undefined) isSeam = true;
      else if (source.trim() || !isSeam || out.at(-1)?.trim()) put(source, this.itemLines.has(line) || !source.trim());
    }
    while (out.length > 0 && !out.at(-1)?.trim()) out.pop();
    return out;
  }
}

/** A box that was ticked, and a note that is nested in an item, need the item's words. */
const isAnnotated = ({ ticked, to, end }: Block): boolean => ticked || end > to;

/** With the bullet and the box that the block had. */
function restyled(source: string, { kind, from, ticked }: Block, { lines }: Sheet): string {
  if (kind !== 'item') return source;
  const bullet = /^\s*(?:[-+*]|\d+[.)])\s+/.exec(lines[from] ?? '')?.[0] ?? '- ';
  return bullet + (ticked ? `[x] ${source.replace(/^- (?:\[ \] )?/, '')}` : source.slice(2));
}

function mergePart(edits: Edits, sheet: Sheet, part: Part, draft: Draft): void {
  const wanted = wantedOf(draft);
  // What people changed or deleted is theirs from then on. A part that they emptied is written anew.
  const had = new Set(part.blocks.length > 0 ? part.written.map(({ id }) => id) : []);
  const theirs = new Map(
    peoplesBlocks(part)
      .toReversed()
      .map((block) => [block.print, block]),
  );
  const prints = new Map(part.written.map(({ id, print }) => [id, print]));
  const places = wanted.map(({ id, print }) => part.untouched.get(id) ?? theirs.get(print));
  const written = wanted.map(({ id, print }, index) => ({
    id,
    print: !places[index] && had.has(id) ? (prints.get(id) as string) : print,
  }));
  const ids = new Set(wanted.map(({ id }) => id));
  for (const [id, block] of part.untouched) {
    if (ids.has(id) || places.includes(block)) continue;
    if (!isAnnotated(block)) edits.drop(block);
  }
  const receipt = receiptOf(draft.key, [headOf(draft), ...written]);
  let at = part.receipt?.to ?? part.heading.to;
  if (!part.receipt) edits.add(at, receipt);
  else edits.replace(part.receipt, sheet.lines.slice(part.receipt.from, at).join('\n').replace(RECEIPT, receipt));
  for (const [index, { id, print, source, isItem }] of wanted.entries()) {
    const block = places[index];
    if (block) {
      if (block.print !== print) edits.replace(block, restyled(source, block, sheet));
      at = block.end;
    } else if (!had.has(id)) edits.add(at, source, isItem);
  }
}

function headOf({ heading }: Draft): Written {
  const { print } = blockOf(heading);
  return { print, id: print };
}

/** Whether people have left a part as equiv wrote it. Lines that are no block, such as a link's definition, are theirs too. */
function isUntouched(part: Part, { lines }: Sheet): boolean {
  const { heading, headingPrint, receipt, blocks, from, to } = part;
  const filled = (span: { from: number; to: number }): number =>
    lines.slice(span.from, span.to).filter((it) => it.trim()).length;
  return (
    heading.print === headingPrint &&
    receipt?.source.replace(RECEIPT, '').trim() === '' &&
    peoplesBlocks(part).length === 0 &&
    !blocks.some(isAnnotated) &&
    filled({ from, to }) === [heading, receipt, ...blocks].reduce((sum, block) => sum + filled(block), 0)
  );
}

/** The plan with equiv's own blocks brought up to date. No other line is changed or moved. */
export function merge(sheet: Sheet, drafts: readonly Draft[]): string {
  const edits = new Edits(sheet);
  if (sheet.lines.length === 0) edits.add(0, PLAN_MARK);
  let last: Part | undefined;
  for (const draft of drafts) {
    const part = sheet.byKey.get(draft.key);
    if (part) {
      mergePart(edits, sheet, part, draft);
      last = part;
      continue;
    }
    const { level } = blockOf(draft.heading);
    const next = sheet.parts.find(
      ({ from, key, heading }) => from >= (last?.to ?? 0) && (key || (last && heading.level <= level)),
    );
    const [at, wanted] = [next?.from ?? sheet.lines.length, wantedOf(draft)];
    edits.add(at, draft.heading);
    edits.add(at, receiptOf(draft.key, [headOf(draft), ...wanted]));
    for (const { source, isItem } of wanted) edits.add(at, source, isItem);
  }
  const keys = new Set(drafts.map(({ key }) => key));
  for (const [key, part] of sheet.byKey) if (!keys.has(key) && isUntouched(part, sheet)) edits.drop(part);
  return `${edits.lines.join('\n')}\n`;
}
