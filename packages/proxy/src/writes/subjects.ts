import { nounOf } from '#core';

/** Words that say nothing of what a request is about. */
const PLAIN = new Set(
  'api rest v graphql gql query mutation variable operation input data name item typename string'.split(' '),
);

/** The things that a path, a place or a GraphQL document names, each as a singular in lower case. */
export function subjectsOf(text: string): string[] {
  const words = text.slice(0, 2000).match(/[A-Z]?[a-z]{2,30}/g) ?? [];
  return words.map(nounOf).filter((noun) => noun.length > 2 && !PLAIN.has(noun));
}

/** A path, and each path above it, from the top. */
export function ancestorsOf(path: string): string[] {
  const segments = path.replace(/\/$/, '').split('/').slice(0, 20);
  return segments.map((_, index) => segments.slice(0, index + 1).join('/')).slice(1);
}

/** The path in an endpoint's name, and for GraphQL its operation. */
export function partsOf(endpoint: string): { path: string; operation: string } {
  const [, path = '', ...operation] = endpoint.split(' ');
  return { path: path.replace(/\{[^}]*\}/g, '{}').replace(/(?<=.)\/$/, ''), operation: operation.join(' ') };
}

/** A test of whether a difference at a place of an endpoint could show one of the things that were written elsewhere. */
export function showing(endpoint: string, isWritten: (subject: string) => boolean): (at: string) => boolean {
  const { path, operation } = partsOf(endpoint);
  if (operation) return (at) => subjectsOf(at).some(isWritten);
  // `/users/5/orders` lists orders. At `/orders/5` the path already tells which order it is.
  const nested = path.includes('{}/') && subjectsOf(path.slice(path.lastIndexOf('/'))).some(isWritten);
  const own = subjectsOf(path);
  return (at) => nested || subjectsOf(at).some((subject) => !own.includes(subject) && isWritten(subject));
}
