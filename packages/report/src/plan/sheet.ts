import { percentDecode, UserError } from '#core';
import { type Block, type Lines, outlineOf } from './outline.js';

/** Stands in every plan. A file without it is never changed. */
export const PLAN_MARK = '<!-- equiv plan, format 1. Write anywhere: running it again keeps your text. -->';
export const PLAN_FORMAT = /^\s*<!-- equiv plan, format (\d+)/m;

/** Under each of equiv's headings: the part's key, and the prints of the heading and of the blocks that equiv wrote. */
export const RECEIPT = /<!-- equiv ([\w%.:~-]+)((?: [\da-f]{8}(?::[\da-f]{6})?)+) -->/;

/** A block that equiv wrote. `id` is what stays the same when it is written otherwise. */
export interface Written {
  print: string;
  id: string;
}

export function receiptOf(key: string, written: readonly Written[]): string {
  const name = key.replace(/[^\w.:-]/gu, (sign) => Buffer.from(sign).toString('hex').replace(/../g, '%$&'));
  return `<!-- equiv ${name} ${written.map(({ print, id }) => (id === print ? print : `${print}:${id}`)).join(' ')} -->`;
}

/** A heading and what stands under it, up to the next of equiv's headings or of its own rank. */
export interface Part extends Lines {
  heading: Block;
  /** Absent for a heading of people's own. */
  key?: string;
  receipt?: Block;
  headingPrint?: string;
  written: Written[];
  blocks: Block[];
  /** The blocks that are as equiv wrote them, by their id. All others are people's. */
  untouched: Map<string, Block>;
}

/** A plan as it is on disk. */
export interface Sheet {
  file: string;
  lines: string[];
  blocks: Block[];
  parts: Part[];
  byKey: Map<string, Part>;
}

const titleOf = (words: string): string => words.replace(/^\d+\.?\s+/, '').toLowerCase();

/** The blocks of a part that people wrote or changed. */
export function peoplesBlocks({ blocks, untouched }: Part): Block[] {
  const own = new Set(untouched.values());
  return blocks.filter((block) => !own.has(block));
}

function headed(blocks: readonly Block[], titles: ReadonlyMap<string, string>): Map<Block, Part> {
  const parts = new Map<Block, Part>();
  let last: Part | undefined;
  for (const block of blocks) {
    const [, key, prints = ''] = (block.kind === 'html' && block.level === 0 && RECEIPT.exec(block.source)) || [];
    if (block.kind === 'heading' && block.level < 7) {
      last = { heading: block, from: block.from, to: block.to, written: [], blocks: [], untouched: new Map() };
      parts.set(block, last);
    } else if (key && last && !last.receipt) {
      const [head, ...written] = prints
        .trim()
        .split(' ')
        .map((it) => it.split(':') as [string, string?]);
      last.key = percentDecode(key);
      last.receipt = block;
      last.headingPrint = head?.[0];
      last.written = written.map(([print, id = print]) => ({ print, id }));
    }
  }
  // A part that was copied to start another is people's. One that lost its receipt is known by its title.
  const taken = new Set<string>();
  const isRetitled = ({ heading, headingPrint }: Part): number => Number(heading.print !== headingPrint);
  const all = [...parts.values()];
  for (const part of all.filter(({ key }) => key).sort((one, other) => isRetitled(one) - isRetitled(other))) {
    if (taken.has(part.key as string)) Object.assign(part, { key: undefined, receipt: undefined, written: [] });
    else taken.add(part.key as string);
  }
  for (const part of all) {
    const key = titles.get(titleOf(part.heading.words));
    if (part.key || key === undefined || taken.has(key)) continue;
    part.key = key;
    taken.add(key);
  }
  return parts;
}

/** `titles` has the keys of the parts that equiv writes, by their titles. */
export function readSheet(text: string, file: string, titles: ReadonlyMap<string, string>): Sheet {
  const lines = text.trim() === '' ? [] : text.replace(/(?:\r\n|\r|\n)$/, '').split(/\r\n|\r|\n/);
  const conflict = lines.findIndex((line) => /^(?:<{7}|>{7})(?: |$)/.test(line));
  if (conflict >= 0)
    throw new UserError('the file holds a merge conflict', {
      place: `${file}:${conflict + 1}`,
      detail: 'Resolve it first',
    });
  const blocks = outlineOf(lines);
  const headings = headed(blocks, titles);
  let open: Part[] = [];
  for (const block of blocks) {
    const part = headings.get(block);
    if (part) open = open.filter(({ heading }) => !part.key && heading.level < block.level);
    for (const holder of open) if (block !== holder.receipt) holder.blocks.push(block);
    if (part) open.push(part);
    for (const holder of open) holder.to = Math.max(holder.to, block.end);
  }
  const parts = [...headings.values()];
  for (const { written, blocks: own, untouched } of parts) {
    const byPrint = new Map(own.toReversed().map((block) => [block.print, block]));
    for (const { print, id } of written) if (byPrint.has(print)) untouched.set(id, byPrint.get(print) as Block);
  }
  const byKey = new Map(parts.flatMap((part) => (part.key ? [[part.key, part] as const] : [])));
  const swallowing = blocks.find(({ kind, source }) => {
    const [hidden, key] = ((kind === 'code' || kind === 'html') && RECEIPT.exec(source)) || [];
    return hidden && /^#+ /m.test(source.slice(0, source.indexOf(hidden))) && !byKey.has(percentDecode(key as string));
  });
  if (swallowing)
    throw new UserError(
      `the ${swallowing.kind === 'code' ? 'code block' : 'comment'} that starts here hides a part of the plan`,
      {
        place: `${file}:${swallowing.from + 1}`,
        detail: 'Close it before the next heading',
      },
    );
  return { file, lines, blocks, parts, byKey };
}
