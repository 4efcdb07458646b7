import { fieldOf, isEqual, isFields, type Value } from '../values/value.js';

/**
 * Puts a model's own parts in the place of a value's equal ones, and gives the model if all of it is equal. Many samples of
 * a large answer then take little more memory than one, and what they share is known to be equal at a glance.
 */
export function withCommonParts(model: Value | undefined, value: Value): Value {
  if (model === value) return model;
  if (Array.isArray(model) && Array.isArray(value)) {
    for (let at = 0; at < value.length; at++) value[at] = withCommonParts(model[at], value[at] as Value);
    return model.length === value.length && value.every((item, at) => item === model[at]) ? model : value;
  }
  if (!isFields(model) || !isFields(value)) return isEqual(model, value) ? (model as Value) : value;
  const names = Object.keys(value);
  for (const name of names) value[name] = withCommonParts(fieldOf(model, name), value[name] as Value);
  return names.length === Object.keys(model).length && names.every((name) => value[name] === fieldOf(model, name))
    ? model
    : value;
}
