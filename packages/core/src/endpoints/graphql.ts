import { tryJson } from '../formats/json.js';
import { lazy } from '../support/lazy.js';
import { isFields, type Value } from '../values/value.js';
import type { HttpRequest } from '../vocabulary/flow.js';
import { LIMITS } from '../vocabulary/limits.js';
import { headerOf } from '../vocabulary/observation.js';

const parser = lazy<typeof import('graphql/language/parser.js')>('graphql/language/parser.js');
const ENVELOPE = new Set(['query', 'variables', 'operationName', 'extensions']);

export interface Operation {
  name: string;
  /** False if the request holds anything that could write, whichever operation it selects. */
  read: boolean;
}

function readDocument(query: string, selected: Value | undefined): Operation | undefined {
  try {
    const { definitions } = parser().parse(query, { noLocation: true, maxTokens: LIMITS.graphqlTokens });
    const operations = definitions.filter((definition) => definition.kind === 'OperationDefinition');
    const chosen = selected ? operations.filter(({ name }) => name?.value === selected) : operations;
    const [first] = chosen;
    if (!first) return undefined;
    const fields = first.selectionSet.selections.map((field) => (field.kind === 'Field' ? field.name.value : '…'));
    const read = chosen.every(({ operation }) => operation === 'query');
    return { name: `${first.operation} ${first.name?.value ?? `{${fields.join(',')}}`}`, read };
  } catch {
    return undefined;
  }
}

function readEnvelope(envelope: Value | undefined): Operation | undefined {
  if (!isFields(envelope) || typeof envelope.query !== 'string') return undefined;
  if (Object.keys(envelope).some((name) => !ENVELOPE.has(name))) return undefined;
  return readDocument(envelope.query, envelope.operationName);
}

/** The operation in a request to a GraphQL path. Undefined where that is not certain. */
export function graphqlOperation({ method, url, headers, body = '' }: HttpRequest): Operation | undefined {
  const parameters = new URLSearchParams(/\?(.*)/s.exec(url)?.[1]);
  const inUrl = parameters.get('query');
  if (method === 'GET') return inUrl ? readDocument(inUrl, parameters.get('operationName')) : undefined;
  if (method !== 'POST' || inUrl || parameters.has('operationName')) return undefined;
  if (/^application\/graphql\s*(?:;|$)/i.test(headerOf(headers, 'content-type') ?? '')) return readDocument(body, null);
  // A placeholder outside quotes is not JSON yet.
  const envelope = tryJson(body) ?? tryJson(body.replace(/(:\s*)\{\{[^{}"]+\}\}/g, '$1null'));
  if (!Array.isArray(envelope)) return readEnvelope(envelope);
  const batch = envelope.map(readEnvelope);
  return { name: 'batch', read: batch.length > 0 && batch.every((operation) => operation?.read) };
}
