import { collectionOf, nounOf } from '../made/names.js';
import { entryOf } from '../support/collections.js';
import type { Field, Shape } from './observe.js';
import type { ObservedResponse } from './responses.js';
import { ENOUGH } from './supported.js';

/** Names of fields that hold what the endpoint is about. */
const ENVELOPE = /^(?:data|item|result|record|row|value|content|entry|edge|node|attribute|payload|embedded|)$/;
const FEWEST_SHARED = 3;
const MOST_DONORS = 8;

const recordsIn = ({ types }: Shape): number => types.get('object')?.count ?? 0;

/** What the objects under a field are, where `outer` is what their holder is. */
export const nounAt = (name: string, outer: string): string => (ENVELOPE.test(nounOf(name)) ? outer : nounOf(name));
export const nounOfEndpoint = (endpoint: string): string => collectionOf(endpoint.split(' ')[1] ?? '');

function gather(shape: Shape, noun: string, objects: Map<string, Shape[]>): void {
  if (shape.fields.size >= FEWEST_SHARED) entryOf(objects, noun, () => []).push(shape);
  for (const [name, field] of shape.fields) gather(field, nounAt(name, noun), objects);
  for (const inner of [shape.items, shape.entries]) if (inner) gather(inner, noun, objects);
}

function areKin(one: Shape, other: Shape): boolean {
  const shared = [...one.fields.keys()].filter((name) => other.fields.has(name)).length;
  return shared >= FEWEST_SHARED && shared >= 0.7 * Math.min(one.fields.size, other.fields.size);
}

/** Copies, so that what is lent is never changed later and holds no cycle. */
function learnFrom(own: Field, kin: Field): void {
  own.absent ??= kin.absent;
  own.fraction ??= kin.fraction;
  const isNull = kin.types.get('null');
  const onlyNull = ({ types }: Shape): boolean => types.size === 1 && types.has('null');
  if (onlyNull(own) && !onlyNull(kin)) {
    const nulls = [...own.types];
    Object.assign(own, structuredClone(kin), { absent: own.absent });
    own.types = new Map([...own.types, ...nulls]);
  } else if (isNull && !own.types.has('null')) own.types.set('null', isNull);
  if (own.types.has('array') && !own.items) own.items = structuredClone(kin.items);
  if (kin.lengths.size > 0 && kin.format !== own.format) own.format = undefined;
}

/**
 * One order says little of orders, and a list of them may say that a field can be null or absent. So a place with few
 * records learns how its fields vary from other places that hold the same kind of record. Changes the shapes.
 */
export function learnFromKin(responses: readonly ObservedResponse[]): void {
  const objects = new Map<string, Shape[]>();
  for (const { endpoint, status, body } of responses)
    if (body && status < 300) gather(body, nounOfEndpoint(endpoint), objects);
  for (const shapes of objects.values()) {
    const donors = shapes.toSorted((one, other) => recordsIn(other) - recordsIn(one)).slice(0, MOST_DONORS);
    for (const shape of shapes.filter((it) => recordsIn(it) < ENOUGH)) {
      for (const [name, field] of donors.flatMap((it) => (it !== shape && areKin(shape, it) ? [...it.fields] : []))) {
        const own = shape.fields.get(name);
        if (own) learnFrom(own, field);
        else if (field.absent) shape.fields.set(name, structuredClone(field));
      }
    }
  }
}
