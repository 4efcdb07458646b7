/** A value in a module, with the object that it is a member of. */
export interface Member {
  value: unknown;
  owner?: unknown;
}

const hasMembers = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'function' || (typeof value === 'object' && value !== null);

/** What every object has, such as `toString`, is not the module's. */
const has = (owner: unknown, key: string): owner is Record<string, unknown> =>
  hasMembers(owner) &&
  key in owner &&
  ![Object.prototype, Function.prototype].some((it) => Reflect.get(it, key) === owner[key]);

/** A value, and the default exports in it. CommonJS has all of its exports there, and compiled ESM is wrapped once more. */
export function withDefaults(value: unknown): unknown[] {
  const layers = [value];
  for (let inner = value; has(inner, 'default') && !layers.includes(inner.default); inner = inner.default)
    layers.push(inner.default);
  return layers;
}

/** Follows keys from a module or an object. Throws, with the names that there are, if one leads nowhere. */
export function memberAt(start: Member, keys: readonly string[]): Member {
  return keys.reduce((member, key): Member => {
    const layers = withDefaults(member.value);
    // The innermost is the real object, which a method needs as `this`.
    const holders = layers.filter((layer) => has(layer, key));
    const [first] = holders;
    const owner = holders.findLast((layer) => layer[key] === first?.[key]);
    if (owner) return { value: owner[key], owner };
    if (key === 'default') return member;
    throw new Error(`it has no export or method "${key}"${offersOf(member.value, ', only')}`);
  }, start);
}

/** Ends a sentence with `lead` and the names that a module or an object offers, if it has any. */
export function offersOf(value: unknown, lead: string): string {
  const names = new Set(withDefaults(value).flatMap((layer) => (hasMembers(layer) ? Object.keys(layer) : [])));
  for (const name of ['default', '__esModule', 'module.exports']) names.delete(name);
  return names.size === 0 ? '' : `${lead} ${[...names].slice(0, 8).join(', ')}${names.size > 8 ? ' and more' : ''}`;
}
