import { freeName, nounOf } from '#core';

export interface EndpointParts {
  method: string;
  /** With a name of its own for each parameter: `/users/{userId}/posts/{id}`. */
  template: string;
  /** Of GraphQL. */
  operation?: string;
}

export function partsOf(endpoint: string): EndpointParts {
  const [method = '', path = '', ...operation] = endpoint.split(' ');
  const taken = new Set<string>();
  const template = path.replace(/\{[^{}/]+\}|\*+/g, (written, at: number) => {
    const parent = nounOf(path.slice(0, at).split('/').at(-2) ?? '');
    const plain = written.startsWith('*') ? 'path' : written.slice(1, -1);
    const wanted = plain === 'id' && parent && path.includes(written, at + 1) ? `${parent}Id` : plain;
    const name = freeName(wanted, (it) => taken.has(it), '');
    taken.add(name);
    return `{${name}}`;
  });
  return { method, template, ...(operation.length > 0 && { operation: operation.join(' ') }) };
}

export const parametersOf = (template: string): string[] => template.match(/(?<=\{)[^{}]+(?=\})/g) ?? [];
