import { fieldOf, isFields, textOf, type Value } from '../values/value.js';
import { type Segment, scan } from './segment.js';

const QUOTED = String.raw`"(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"|'(?:[^'\\]|\\.)*'`;
const FILTER = String.raw`\?\(?\s*@(?<field>(?:\.[\w-]+)*)\s*(?<operator>===?|!==?)\s*(?<literal>${QUOTED}|[\w.+-]+)\s*\)?`;
const STEP = new RegExp(
  String.raw`(?<dots>\.\.?)?\[\s*(?:(?<index>\d+)|(?<quoted>${QUOTED})|${FILTER}|\*)\s*\]|(?<nameDots>\.\.?)(?<name>[^.[\]\s]+)`,
  'y',
);

function unquote(text: string): string {
  if (text.startsWith('"')) return JSON.parse(text);
  return text.startsWith("'") ? text.slice(1, -1).replace(/\\(.)/g, '$1') : text;
}

function filter(field: string, operator: string, literal: string): Segment {
  const names = field.split('.').slice(1);
  const wanted = unquote(literal);
  const test = (_: unknown, item: Value | undefined): boolean => {
    const value = names.reduce((parent, name) => (isFields(parent) ? fieldOf(parent, name) : undefined), item);
    return ((textOf(value) ?? `${value}`) === wanted) === operator.startsWith('=');
  };
  return { type: 'test', test };
}

/** The part of JSONPath that names places: names, indexes, `*`, `..`, and filters that compare one field. */
export function readJsonPath(path: string): Segment[] | undefined {
  return scan(path, STEP, 1)?.flatMap(({ groups = {} }): Segment[] => {
    const { dots, nameDots, name, index, quoted, field = '', operator, literal } = groups;
    const lead: Segment[] = (dots ?? nameDots) === '..' ? [{ type: 'deep' }] : [];
    if (operator && literal) return [...lead, filter(field, operator, literal)];
    if (index) return [...lead, { type: 'key', key: Number(index) }];
    const key = quoted ? unquote(quoted) : name === '*' ? undefined : name;
    return [...lead, key === undefined ? { type: 'any' } : { type: 'key', key }];
  });
}
