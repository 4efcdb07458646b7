import { existsSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { type ApiSpec, entryOf, percentDecode } from '#core';
import { InputText, placeOf } from '../input-text.js';
import { type Entries, entriesIn, isEntries } from '../loose.js';
import { type Document, parseDocument } from './document.js';

export const EXTENSIONS = ['.yaml', '.yml', '.json'];
const LONGEST_CHAIN = 100;

/** A value, and the file that its references start from. */
export interface Located<Value = unknown> {
  value: Value;
  document: Document;
}

/** One step of a JSON pointer in a URL's fragment. */
export const pointerKey = (step: string): string => percentDecode(step).replaceAll('~1', '/').replaceAll('~0', '~');

/** Whether a path lies below a folder, and in no hidden one. */
function isBelow(path: string, folder: string): boolean {
  const rest = relative(folder, path);
  return !isAbsolute(rest) && rest.split(sep).every((name) => !name.startsWith('.'));
}

function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/** The folders that a description may draw on. One that lies outside the project has the folders beside its own too. */
function foldersFor(path: string, root: string): string[] {
  const [project, own] = [realpathSync(root), dirname(realpathSync(path))];
  const outside = relative(project, own).startsWith('..');
  return [project, own, repositoryOf(own) ?? (outside ? dirname(own) : own)];
}

/** Follows `$ref` within a file and to the files near it, and never over the network. */
export class References {
  readonly documents = new Map<string, Document>();
  /** The references that were not followed. */
  readonly broken = new Map<string, ApiSpec['skipped'][number]>();
  private readonly folders: string[];

  constructor(
    main: Document,
    private readonly root: string,
  ) {
    this.documents.set(main.input.path, main);
    this.folders = foldersFor(main.input.path, root);
  }

  private open(address: string, from: Document): Document | string {
    if (address === '') return from;
    if (/^[a-z][a-z\d+.-]*:|^[/\\]{2}/i.test(address)) return 'equiv fetches nothing that a file names';
    const path = resolve(dirname(from.input.path), percentDecode(address));
    const known = this.documents.get(path);
    if (known) return known;
    if (!existsSync(path)) return 'there is no such file';
    const real = realpathSync(path);
    if (!EXTENSIONS.some((extension) => real.toLowerCase().endsWith(extension))) return 'it is no YAML or JSON file';
    if (!this.folders.some((folder) => isBelow(real, folder))) return 'it is hidden, or lies outside the project';
    return entryOf(this.documents, path, () => parseDocument(new InputText(path, placeOf(path, this.root))));
  }

  private lookUp(reference: string, from: Document): Located | string {
    const [address = '', ...fragment] = reference.split('#');
    const document = this.open(address, from);
    if (typeof document === 'string') return document;
    let { value } = document;
    for (const part of fragment.join('#').split('/').filter(Boolean)) {
      const key = pointerKey(part);
      if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return 'nothing is there';
      value = (value as Entries)[key];
    }
    return { value, document };
  }

  private refuse(reference: string, from: Document, why: string): undefined {
    const file = from.input.place;
    entryOf(this.broken, `${file} ${reference}`, () => ({
      file,
      line: from.lineWith(reference),
      reason: `the $ref to ${reference} was not followed: ${why}`,
    }));
  }

  /** What one reference names, which may be another. */
  step(reference: string, from: Document): Located | undefined {
    const found = this.lookUp(reference, from);
    return typeof found === 'string' ? this.refuse(reference, from, found) : found;
  }

  /** The mapping that a value is or refers to. Keys beside a `$ref` win. Undefined if a reference leads nowhere. */
  follow(value: unknown, document: Document, passed: unknown[] = []): Located<Entries> | undefined {
    if (!isEntries(value) || typeof value.$ref !== 'string') return { value: entriesIn(value), document };
    const { $ref, ...beside } = value;
    if (passed.includes(value)) return this.refuse(value.$ref, document, 'it leads back to itself');
    if (passed.length >= LONGEST_CHAIN)
      return this.refuse(value.$ref, document, `it is one of more than ${LONGEST_CHAIN} in a row`);
    const next = this.step(value.$ref, document);
    const end = next && this.follow(next.value, next.document, [...passed, value]);
    return end && { value: { ...end.value, ...beside }, document: end.document };
  }
}
