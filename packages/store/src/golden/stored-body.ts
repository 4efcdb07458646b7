import { isUtf8 } from 'node:buffer';
import { tryJson } from '#core';
import { LAYOUTS, type Layout, layOut } from './json-layout.js';

/** Nobody reads a larger body, and indenting could multiply it. */
const LARGEST_LAID_OUT = 4 * 1024 * 1024;

/** Text that goes into a golden as it is. */
export class Verbatim {
  constructor(readonly json: string) {}
}

/** A body in the most readable form from which its bytes come back exactly. */
export interface StoredBody {
  json?: unknown;
  /** How the JSON was spaced. Default: compact. */
  layout?: Layout;
  /** What followed the JSON. */
  end?: string;
  /** Set where JSON.parse would respell it: long numbers, escapes, repeated or numeric keys. */
  verbatim?: true;
  text?: string;
  lines?: string[];
  base64?: string;
}

function storeJson(text: string): StoredBody | undefined {
  const json = text.trimEnd();
  if (!/^[[{]/.test(json) || tryJson(json) === undefined) return undefined;
  const respelled = JSON.stringify(JSON.parse(json));
  const layout = respelled === json ? 'compact' : LAYOUTS.find((it) => layOut(json, it) === json);
  if (!layout) return undefined;
  const verbatim = respelled !== json && layOut(json, 'compact') !== respelled;
  const end = text.slice(json.length);
  return {
    ...(layout !== 'compact' && { layout }),
    ...(end && { end }),
    ...(verbatim && { verbatim }),
    json: new Verbatim(json),
  };
}

export function storeBody(body: Buffer): StoredBody {
  if (body.length === 0) return {};
  if (!isUtf8(body)) return { base64: body.toString('base64') };
  const text = body.toString();
  if (body.length > LARGEST_LAID_OUT) return { text };
  return storeJson(text) ?? (text.includes('\n') ? { lines: text.split('\n') } : { text });
}

/** `written` gives the text of the `json` field in the golden's file. */
export function restoreBody(
  { json, layout = 'compact', end = '', verbatim, text = '', lines, base64 }: StoredBody,
  written: () => string,
): Buffer {
  if (base64 !== undefined) return Buffer.from(base64, 'base64');
  if (json === undefined) return Buffer.from(lines?.join('\n') ?? text);
  const tokens = verbatim ? written() : JSON.stringify(json);
  return Buffer.from((verbatim || layout !== 'compact' ? layOut(tokens, layout) : tokens) + end);
}
