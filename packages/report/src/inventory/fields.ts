import {
  clip,
  conclude,
  distinct,
  EVERY,
  type Field,
  fieldName,
  type JsonType,
  type Key,
  printPlace,
  type Seen,
  type Shape,
  totalOf,
} from '#core';
import { type Display, unmarked } from './display.js';
import type { Recording } from './exchanges.js';
import type { FieldFacts } from './model.js';

const MOST_VALUES = 5;

export interface Reader {
  recording: Recording;
  display: Display;
}

export interface Node {
  path: Key[];
  shape: Shape & Pick<Field, 'absent'>;
}

/** A shape and all that it holds, parents first. */
export function nodesOf(shape: Shape, path: Key[] = [], nodes: Node[] = []): Node[] {
  nodes.push({ path, shape });
  for (const [name, field] of shape.fields) nodesOf(field, [...path, name], nodes);
  for (const inner of [shape.items, shape.entries]) if (inner) nodesOf(inner, [...path, EVERY], nodes);
  return nodes;
}

export const placeOf = (path: readonly Key[]): string =>
  path.length === 0 ? '$' : clip(unmarked(printPlace(['body', ...path], false)), 200);

function spanOf(numbers: Iterable<number>): [number, number] | undefined {
  let span: [number, number] | undefined;
  for (const number of numbers) span = [Math.min(span?.[0] ?? number, number), Math.max(span?.[1] ?? number, number)];
  return span;
}

/** What the samples show of one place, and what they support. */
export function fieldFacts({ path, shape }: Node, { recording, display }: Reader, at = placeOf(path)): FieldFacts {
  const name = fieldName(path);
  // Only this level's conclusions are wanted.
  const schema = conclude({ ...shape, fields: new Map(), items: undefined, entries: undefined }, name) as {
    type?: JsonType | JsonType[];
    enum?: (string | null)[];
  } & Pick<FieldFacts, 'format' | 'maxLength'>;
  const claim = ({ shownBy }: Pick<Seen, 'shownBy'>) => ({ shownBy: recording.at(shownBy).cited });
  const seen = [...shape.types.values()];
  const nulls = shape.types.get('null');
  const values = [...shape.values.keys()];
  const isHolder = shape.types.has('array') || shape.types.has('object');
  const isText = shape.types.has('string');
  const first = values.slice(0, MOST_VALUES);
  const personal = first.map((value) => display.personalKind(`${value}`, name)).find(Boolean);
  const shown = (value: string | number | boolean): string => clip(display.answered(`${value}`.slice(0, 1000)), 40);
  return {
    at: display.answered(at),
    samples: totalOf(seen, ({ count }) => count),
    types: [schema.type ?? []].flat().filter((type) => type !== 'null'),
    ...claim(seen.find((it) => it !== nulls) ?? (nulls as Seen)),
    null: nulls && claim(nulls),
    absent: shape.absent && claim({ shownBy: shape.absent }),
    format: schema.format,
    enum: personal ? undefined : schema.enum?.filter((value) => value !== null),
    maxLength: schema.maxLength,
    seen: {
      values: personal
        ? []
        : distinct(
            first.map((value) => (typeof value === 'string' && isText ? JSON.stringify(shown(value)) : shown(value))),
          ),
      distinct: values.length,
      lengths: spanOf(shape.lengths.keys()),
      // A number that a double would round is held as its digits.
      range: !personal && values.every((value) => typeof value === 'number') ? spanOf(values) : undefined,
    },
    empty: (isHolder && shape.fields.size === 0 && !shape.items && !shape.entries) || undefined,
    personal,
    leeway: [],
  };
}
