import { type Fields, type HttpRequest, isCall, literal, placeholder } from '#core';
import { callParts } from './call-draft.js';
import { TOKEN } from './draft-text.js';
import { httpParts } from './http-draft.js';

/** A request as a tree of the parts that may change: `path`, `query`, `headers` and `body`, or those of a call. */
export interface Draft {
  tree: Fields;
  /** Whether a text holds a secret's placeholder. */
  isSecret(text: string): boolean;
  /** Undefined if the tree is no request that could be sent. */
  write(tree: Fields): HttpRequest | undefined;
}

export type Parts = Pick<Draft, 'tree' | 'write'>;

function mapTexts(request: HttpRequest, map: (text: string) => string): HttpRequest {
  const { url, headers, body } = request;
  return {
    ...request,
    url: map(url),
    headers: headers.map(([name, value]) => [name, map(value)]),
    ...(body !== undefined && { body: map(body) }),
  };
}

export function draftOf(request: HttpRequest, endpoint: string): Draft {
  const names: string[] = [];
  // A call's own text may hold the signs of a token, which then stand for themselves.
  const plain = mapTexts(request, (text) =>
    text.replace(/\{\{[^{}]+\}\}|[\uE000\uE001]/g, (it) =>
      it === placeholder('$braces') ? '{{' : `\uE000${names.push(it) - 1}\uE001`,
    ),
  );
  const { tree, write } = isCall(request) ? callParts(plain) : httpParts(plain, endpoint);
  return {
    tree,
    isSecret: (text) => [...text.matchAll(TOKEN)].some(([, at]) => names[Number(at)]?.startsWith('{{$secret ')),
    write(edited) {
      const written = write(edited);
      return written && mapTexts(written, (text) => literal(text).replace(TOKEN, (_, at) => names[Number(at)] ?? ''));
    },
  };
}
