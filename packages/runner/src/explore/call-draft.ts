import { type Fields, type HttpRequest, isFields, type Value } from '#core';
import type { Parts } from './draft.js';
import { asText, readJson, writeJson } from './draft-text.js';

/** A command's input holds JSON as text, which is edited as JSON. */
export function callParts(request: HttpRequest): Parts {
  const { args = [], stdin, files, ...fixed } = (readJson(request.body ?? '') ?? {}) as Fields;
  const json = new Set<string>();
  const open = (name: string, content: Value): Value => {
    const tree = typeof content === 'string' ? readJson(content) : undefined;
    if (tree !== undefined) json.add(name);
    return tree ?? content;
  };
  const close = (name: string, content: Value): Value => (json.has(name) ? writeJson(content) : asText(content));
  const texts = Object.entries(isFields(files) ? files : {}).filter(([, content]) => typeof content === 'string');
  return {
    tree: {
      args,
      ...(typeof stdin === 'string' && { stdin: open('', stdin) }),
      ...(texts.length > 0 && { files: Object.fromEntries(texts.map(([name, it]) => [name, open(name, it)])) }),
    },
    write(tree) {
      const written = texts.map(([name]) => [name, close(name, (tree.files as Fields)[name] as Value)]);
      const input = {
        args: tree.args as Value,
        ...fixed,
        ...(stdin !== undefined && { stdin: tree.stdin === undefined ? stdin : close('', tree.stdin) }),
        ...(isFields(files) && { files: { ...files, ...Object.fromEntries(written) } }),
      };
      return { ...request, body: writeJson(input) };
    },
  };
}
