import { type OperationLink, printPlace } from '#core';
import { type Entries, entriesIn, textIn } from '../loose.js';
import { type Located, pointerKey, type References } from './references.js';

/** A field's or an item's step in a JSONPath. */
export const pathStep = (key: string): string =>
  printPlace(['body', /^\d+$/.test(key) ? Number(key) : key], false).slice(1);

/** The place that a runtime expression names, if it is one in the response. */
function placeOf(expression: unknown): string | undefined {
  const [, header, pointer] = /^\{?\$response\.(?:header\.([\w-]+)|body#\/(.+?))\}?$/.exec(`${expression}`) ?? [];
  if (header) return `header:${header.toLowerCase()}`;
  return pointer && `$${pointer.split('/').map(pointerKey).map(pathStep).join('')}`;
}

/** A response's links. One that names its operation by reference has the method and the path as its `to`. */
export function linksOf({ value, document }: Located<Entries>, references: References): OperationLink[] {
  return Object.values(entriesIn(value.links)).flatMap((entry) => {
    const link = references.follow(entry, document)?.value ?? {};
    const [, path, method] = /^#\/paths\/([^/]+)\/(\w+)$/.exec(`${link.operationRef}`) ?? [];
    const to = textIn(link.operationId) ?? (path && `${method?.toUpperCase()} ${pointerKey(path)}`);
    const parameters = Object.entries(entriesIn(link.parameters)).flatMap(([name, expression]) => {
      const at = placeOf(expression);
      return at ? [[name.replace(/^(?:path|query|header|cookie)\./, ''), at]] : [];
    });
    return to ? [{ to, parameters: Object.fromEntries(parameters) }] : [];
  });
}
