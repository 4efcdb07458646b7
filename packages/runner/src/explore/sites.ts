import { childrenOf, type Fields, isFields, isSecretName, type Key, type Value } from '#core';
import type { Draft } from './draft.js';
import { hasToken } from './draft-text.js';

/** What may be done to a draft. */
export interface Licence {
  kind: 'http' | 'graphql' | 'command' | 'function';
  /** Whether a command's arguments, and texts that name paths, may change. */
  mutateArgs: boolean;
}

/** A place in a draft's tree that may change. */
export interface Site {
  path: Key[];
  value: Value;
  /** The name of the field or parameter that it is, or is an item of. */
  name: string;
  droppable: boolean;
  replaceable: boolean;
  /** Whether what it holds may be edited, and added to. */
  open: boolean;
}

const MOST_SITES = 2000;
/** Such a parameter may choose what a request does, and could make a write of a read. */
export const VERB = /^(?:_?method|action|cmd|command|do|op|operation(?:name)?)(?:\[.*)?$/i;
/** A piece of an address is another address, which a service might call. */
const ADDRESS = /:\/\/|\S@\S/;
const OUTWARD = {
  command: /(?:^|[\s"'=:(<>|;,])(?:\/[^\s/]|\/\s*$|~|\$[\w{(]|\.\.(?:\/|\s|$))|`/,
  function: /^(?:[/~]|\.\.?(?:\/|$))/,
};

/** Whether a text could name something outside a case's folder. */
export function leadsOut(text: string, { kind, mutateArgs }: Licence): boolean {
  return (kind === 'command' || kind === 'function') && !mutateArgs && OUTWARD[kind].test(text);
}

/** A function's argument of a kind that JSON lacks, such as a date. */
const isTagged = (value: Value): boolean => isFields(value) && Object.keys(value).some((name) => name.startsWith('$'));

export function sitesIn(tree: Fields, { isSecret }: Draft, licence: Licence): Site[] {
  const { kind, mutateArgs } = licence;
  const overHttp = kind === 'http' || kind === 'graphql';
  const sites: Site[] = [];

  function isFixed(value: Value, path: Key[], name: string): boolean {
    if (typeof value === 'string' && (isSecret(value) || leadsOut(value, licence))) return true;
    if (kind === 'command' && path[0] === 'args') return !mutateArgs;
    if (!overHttp || path.length === 1) return false;
    return isSecretName(name) || (path.length === 2 && (VERB.test(name) || (kind === 'graphql' && name === 'query')));
  }

  /** Says whether nothing in the value is fixed. */
  function visit(value: Value, path: Key[], name: string): boolean {
    if (sites.length >= MOST_SITES || isFixed(value, path, name)) return false;
    const [root] = path;
    const whole =
      typeof value === 'string' ? hasToken(value) || ADDRESS.test(value) : kind === 'function' && isTagged(value);
    const keyed = root === 'path' || root === 'files';
    const site = { path, value, name, droppable: false, replaceable: false, open: false };
    sites.push(site);
    let free = true;
    for (const [key, child] of whole ? [] : childrenOf(value))
      free = visit(child, [...path, key], typeof key === 'string' ? key : name) && free;
    site.droppable = free && path.length > (keyed ? 2 : 1);
    site.replaceable = free && (path.length > 1 || root === 'body' || root === 'stdin');
    site.open = !whole && !(keyed && path.length === 1);
    return free;
  }

  for (const [root, value] of Object.entries(tree)) visit(value, [root], '');
  return sites.filter(({ open, replaceable }) => open || replaceable);
}

/** A copy with another value at a path or, with none, without that field or item. */
export function withValue<Tree extends Value>(tree: Tree, [key, ...rest]: readonly Key[], value?: Value): Tree {
  const inner = rest.length > 0 ? withValue((tree as Fields)[key as string] as Value, rest, value) : value;
  if (Array.isArray(tree))
    return (inner === undefined ? tree.toSpliced(key as number, 1) : tree.with(key as number, inner)) as Tree;
  const entries = Object.entries({ ...(tree as Fields), [key as string]: inner });
  return Object.fromEntries(entries.filter(([, it]) => it !== undefined)) as Tree;
}
