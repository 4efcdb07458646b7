/** Pieces of GitHub-flavoured Markdown. `text`, `code` and `codeBlock` take any text. The others take Markdown. */
import { harmless } from '#core';

const SPECIAL = /[\\`*[\]<>|~$#]|&(?=#?\w+;)|(?<![\p{L}\d])_|_(?![\p{L}\d])|^[-+=]|(?<=^\d{1,9})[.)](?= |$)/gu;
/** What a renderer would make a link or a mention of. */
const ADDRESS = /((?:(?:https?|ftp):\/\/|www\.)(?:[^\s|`]*[^\s|`,.;])?|[\w.+-]{1,64}@[\w-]+\.[\w.-]+|(?<!\w)@[\w/-]+)/i;

function fenceFor(raw: string, shortest: number): string {
  return '`'.repeat((raw.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), shortest));
}

/** Prose on one line, safe in a paragraph, a heading, a cell or a link. */
export function text(raw: string): string {
  return harmless(raw.replace(/\s+/g, ' ').trim())
    .split(ADDRESS)
    .map((part, index) => (index % 2 === 1 ? code(part) : part.replace(SPECIAL, '\\$&')))
    .join('');
}

/** Code on one line, safe wherever `text` is. */
export function code(raw: string): string {
  const line = harmless(raw.replaceAll('\r', '\\r').replaceAll('\n', '\\n')) || ' ';
  // Renderers disagree on how a bar is escaped inside backticks in a table.
  if (line.includes('|')) return `<code>${line.replace(/[^\p{L}\d ]/gu, (sign) => `&#${sign.codePointAt(0)};`)}</code>`;
  const [fence, gap] = [fenceFor(line, 1), /^[ `]|[ `]$/.test(line) && line.trim() ? ' ' : ''];
  return fence + gap + line + gap + fence;
}

export function codeBlock(raw: string, language = ''): string {
  const fence = fenceFor(raw, 3);
  return `${fence}${language}\n${harmless(raw.replaceAll('\r\n', '\n'))}\n${fence}`;
}

/** `path` is relative, with forward slashes, and empty for a place in the same document. */
export function link(label: string, path: string, fragment?: string): string {
  const target = encodeURI(path).replace(/[()#?:&]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
  return `[${label}](${target}${fragment === undefined ? '' : `#${fragment}`})`;
}

/** `anchor` is made of letters, digits and hyphens, and is what links to it give as their fragment. */
export function heading(level: number, title: string, anchor?: string): string {
  return `${'#'.repeat(level)} ${anchor === undefined ? '' : `<a id="${anchor}"></a>`}${title}`;
}

/** A column with nothing in it is left out, and so is a table with no rows. */
export function table(titles: readonly string[], rows: readonly (readonly string[])[]): string {
  const filled = titles.map((_, column) => rows.some((row) => row[column]));
  const line = (cells: readonly string[]): string => `| ${cells.filter((_, column) => filled[column]).join(' | ')} |`;
  return rows.length === 0 ? '' : [titles, titles.map(() => '---'), ...rows].map(line).join('\n');
}

export const bullets = (items: readonly string[]): string => items.map((item) => `- ${item}`).join('\n');

/** Blocks one after another, without the empty ones. */
export const blocks = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n\n');
