import { isElement, writeChild } from '../formats/element.js';
import { clip } from '../support/text.js';
import { isFields, type Value } from '../values/value.js';

type Both<Item> = readonly [Item, Item];

const WIDTH = 70;
const LEAD = 20;

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Where two texts first differ, if they are too long to show whole, in words that follow the place. */
export function whereTextsPart(a: string, b: string): string | undefined {
  const shared = a.slice(0, sharedLength(a, b));
  let line = 1;
  for (let at = shared.indexOf('\n'); at >= 0; at = shared.indexOf('\n', at + 1)) line++;
  if (line > 1) return `differs on B from line ${line}`;
  return shared.length > WIDTH ? `differs on B from character ${shared.length + 1}` : undefined;
}

function asMarkup(name: string, value: Value | undefined): string | undefined {
  const items = Array.isArray(value) ? value : [];
  if (items.length === 0 || !items.every((item) => isFields(item) && isElement(item))) return undefined;
  return items.map((item) => writeChild(name, item).replace(/\s+/g, ' ')).join('');
}

/**
 * Each side's value on one line, from a little before the first character in which they differ. `written` has them
 * as JSON. `element` names them where they may be lists of XML or HTML elements.
 */
export function excerptsOf(values: Both<Value | undefined>, written: Both<string>, element?: string): Both<string> {
  const [a = '', b = ''] = values.map((value, side) => {
    const text = (element === undefined ? undefined : asMarkup(element, value)) ?? written[side];
    return text === '[]' && Array.isArray(values[1 - side]) ? '(none)' : text;
  });
  const shared = sharedLength(a, b);
  const from = Math.max(a.length, b.length) > WIDTH && shared > WIDTH / 2 ? shared - LEAD : 0;
  // The copy lets go of the long text that a slice would keep alive, and mends a character that the cut has split.
  const cut = (text: string) => Buffer.from(clip(from ? `…${text.slice(from, from + WIDTH)}` : text, WIDTH)).toString();
  return [cut(a), cut(b)];
}
