import { jsonc, lineAt } from '#core';

/** What is wrong with a config, and the keys that lead there. */
export interface Fault {
  path: (string | number)[];
  title: string;
  detail?: string;
}

export const written = (path: Fault['path']): string =>
  path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`))
    .join('')
    .slice(1) || 'the config';

export function lineInJson(text: string, { path }: Fault): number | undefined {
  const tree = jsonc().parseTree(text);
  const node = tree && jsonc().findNodeAtLocation(tree, path);
  return node && lineAt(text, node.offset);
}

const keysIn = (json: string): number => json.split(/"\s*:/).length;

/** JSON keeps the last of two equal keys, so a second `redact` that is pasted in would undo the first. */
export function repeatedKey(text: string, parsed: unknown): { key: string; line: number } | undefined {
  if (keysIn(text) === keysIn(JSON.stringify(parsed))) return undefined;
  const seen = new Set<string>();
  let repeated: ReturnType<typeof repeatedKey>;
  jsonc().visit(text, {
    onObjectProperty(name, offset, _length, _line, _column, pathOf) {
      const key = written([...pathOf(), name]);
      if (seen.has(key)) repeated ??= { key, line: lineAt(text, offset) };
      seen.add(key);
    },
  });
  return repeated;
}

const firstText = (value: unknown): string | undefined =>
  typeof value === 'string' ? value : Object.values(value ?? {}).find((it) => typeof it === 'string');

/** Code may compute its config, so this looks for each key in turn, and for an entry of a list by a text that it holds. */
export function lineInCode(text: string, { path }: Fault, config: unknown): number | undefined {
  let [offset, value] = [0, config];
  for (const key of path) {
    value = (value as Record<string, unknown> | undefined)?.[key];
    const rest = text.slice(offset);
    if (typeof key === 'number') {
      const mark = firstText(value);
      const opening = mark ? rest.search(new RegExp(`(?:\\{[^{}]*)?["'\`]${mark.replace(/\W/g, '.')}["'\`]`)) : -1;
      offset += Math.max(0, opening);
      continue;
    }
    const found = rest.search(new RegExp(`(?<![\\w$])${key.replace(/\W/g, '.')}["']?\\s*[:(]`));
    if (found < 0) return undefined;
    offset += found;
  }
  return path.length > 0 ? lineAt(text, offset) : undefined;
}
