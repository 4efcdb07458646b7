import { clip, entryOf, freeName, listed, plural } from '#core';
import { code, link, text } from '../../markdown.js';
import type { Claim, Inventory, Phrase } from '../model.js';

export const UNVERIFIED = '[UNVERIFIED]';

export const phrase = (pieces: Phrase): string =>
  pieces.map((piece) => (typeof piece === 'string' ? piece : code(piece.code))).join('');

/** When the goldens were recorded: "on DAY" or "from DAY to DAY". */
export const daysWords = ([from, to]: [string, string]): string =>
  from === to ? `on ${from}` : `from ${from} to ${to}`;

/** The links of one document: to files, and to its own endpoints and bodies. */
export class Page {
  private readonly anchors = new Map<string, string>();
  private readonly taken = new Set<string>();
  private readonly endpoints: Set<string>;

  constructor(
    readonly inventory: Inventory,
    /** Turns a path from the project's root into one from the document. */
    private readonly pathTo: (path: string) => string,
  ) {
    this.endpoints = new Set(inventory.groups.flatMap(({ endpoints }) => endpoints.map(({ endpoint }) => endpoint)));
  }

  anchor(kind: 'endpoint' | 'body', name: string): string {
    return entryOf(this.anchors, `${kind} ${name}`, () => {
      const slug =
        `${kind === 'body' ? 'body ' : ''}${name}`
          .toLowerCase()
          .match(/[a-z\d]+/g)
          ?.join('-') ?? kind;
      const free = freeName(slug, (it) => this.taken.has(it));
      this.taken.add(free);
      return free;
    });
  }

  file(path: string, line: number, label = code(`${path}:${line}`)): string {
    return link(label, this.pathTo(path), `L${line}`);
  }

  /** A link to the case behind a claim, under its name unless given other words. */
  cite({ shownBy: { golden, line, case: name, probe } }: Claim, label?: string): string {
    const place = probe ? 'probe' : `${clip(golden.replace(/^.*\/|\.golden\.json$/g, ''), 30)}:${line}`;
    return this.file(golden, line, label ?? text(name?.trim() ? clip(name, 40) : place));
  }

  endpoint(name: string): string {
    return this.endpoints.has(name) ? link(code(name), '', this.anchor('endpoint', name)) : code(name);
  }

  /** A list of endpoints, or a word for all of them. */
  where(names: readonly string[] | undefined, most = 4): string {
    const { size } = this.endpoints;
    if (!names) return 'everywhere';
    if (size > 2 && names.filter((name) => this.endpoints.has(name)).length === size)
      return `all ${plural(size, 'endpoint')}`;
    return listed(
      names.slice(0, most).map((name) => this.endpoint(name)),
      most,
      names.length,
    );
  }
}
