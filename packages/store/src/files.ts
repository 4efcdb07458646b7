import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { ParseError } from 'jsonc-parser';
import { jsonc, lineAt, messageOf, textOfFile, UserError, withinLimits } from '#core';

/** A path as messages show it. */
export const shown = (path: string): string => relative(process.cwd(), path) || '.';

/** Whether Windows keeps a name for a device, whatever extension follows it. */
export const isDeviceName = (name: string): boolean => /^(?:con|prn|aux|nul|com\d|lpt\d)$/i.test(name);

export function readText(path: string): string {
  try {
    return textOfFile(readFileSync(path), () => shown(path));
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`the file cannot be read: ${messageOf(error)}`, { place: shown(path) });
  }
}

/** Parses a JSON file that people may have edited or merged. Comments and trailing commas are allowed. */
export function parseJsonFile(text: string, path: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const conflict = text.search(/^<{7}( |\r?$)/m);
    if (conflict >= 0)
      throw new UserError('the file holds a merge conflict', {
        place: `${shown(path)}:${lineAt(text, conflict)}`,
        detail: 'Resolve it, or take one side whole',
      });
    const errors: ParseError[] = [];
    const value = withinLimits(shown(path), () => jsonc().parse(text, errors, { allowTrailingComma: true }));
    const [first] = errors;
    if (!first) return value;
    const words = jsonc()
      .printParseErrorCode(first.error)
      .replace(/(?<=.)[A-Z]/g, ' $&')
      .toLowerCase();
    throw new UserError(`the file is not valid JSON: ${words}`, {
      place: `${shown(path)}:${lineAt(text, first.offset)}`,
    });
  }
}

/** Refuses a stored document of a format that this release does not know. */
export function checkFormat(document: unknown, known: number, path: string): void {
  const format = (document as { format?: unknown } | null)?.format;
  if (format === known) return;
  const place = shown(path);
  if (typeof format !== 'number')
    throw new UserError('the file has no format version, so equiv did not write it', { place });
  throw new UserError(`the file has format version ${format}, and this equiv reads version ${known}`, {
    place,
    detail: 'Upgrade equiv',
  });
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A stored JSON document of a known format, or undefined where there is no file. */
export function readDocument<Document = Record<string, unknown>>(path: string, format: number): Document | undefined {
  if (!existsSync(path)) return undefined;
  const document = parseJsonFile(readText(path), path);
  checkFormat(document, format, path);
  return document as Document;
}

export const localFolder = (root: string): string => join(root, '.equiv');

/** Makes `.equiv/`, which keeps itself out of git. */
export function makeLocalFolder(root: string): void {
  const ignore = join(localFolder(root), '.gitignore');
  // A full disk may have left it empty.
  if (statSync(ignore, { throwIfNoEntry: false })?.size) return;
  mkdirSync(localFolder(root), { recursive: true });
  writeFileSync(ignore, '*\n');
}
