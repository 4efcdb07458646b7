import { pathOf } from '../http/route.js';
/** Whether a field's name says that it holds an id. */
export function isIdName(name: string): boolean {
  return /(?:^|[-_@.])(?:id|uuid|guid|pk|key)$/i.test(name) || /[a-z](?:Id|ID|Uuid|Key)$/.test(name);
}

/** A name without its case, separators, id suffix or plural: `order_id`, `orderId` and `orders` all give `order`. */
export function nounOf(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^a-z]/g, '')
    .replace(/ids?$/, '')
    .replace(/ies$/, 'y')
    .replace(/(?<=ss|x|ch|sh)es$|(?<!s)s$/, '');
}

/** What a URL or an endpoint is about: its last path segment that is a word, as a noun. */
export function collectionOf(url: string): string {
  const path = pathOf(url);
  return nounOf(path.split('/').findLast((segment) => /^[A-Za-z][A-Za-z_-]+$/.test(segment)) ?? '');
}

/** The name of the field in which a record holds its own id. */
export const OWN_ID = /^_?(?:id|uuid|guid|pk)$/i;

/** A name without its case and separators: `order_id` and `orderId` give the same. */
export const looseName = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');
