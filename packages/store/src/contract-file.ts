import { join } from 'node:path';
import { type Contract, type Responses, sumOf, UserError } from '#core';
import type { Draft } from './disk/change.js';
import { isObject, readDocument, shown } from './files.js';
import { OneLine, printJson } from './golden/print.js';

const FORMAT = 1;

export interface FrozenContract {
  /** The digest of each golden that it was inferred from, by source. */
  goldens: ReadonlyMap<string, string>;
  /** The OpenAPI files that were part of it, from the project's folder. */
  openapi: string[];
  /** Without the endpoints that were edited. */
  contract: Contract;
  /** The endpoints whose schemas are not the ones that equiv wrote. */
  edited: string[];
}

export const contractPath = (goldenFolder: string): string => join(goldenFolder, 'contract.json');

/** Undefined where there is no file. Throws where it is damaged. */
export function readContract(goldenFolder: string): FrozenContract | undefined {
  const path = contractPath(goldenFolder);
  const document = readDocument(path, FORMAT);
  if (!document) return undefined;
  const { goldens, endpoints, openapi } = document;
  if (!isObject(goldens) || !isObject(endpoints))
    throw new UserError('the file lacks its "goldens" or its "endpoints"', { place: shown(path) });
  const contract = new Map<string, Responses>();
  const edited: string[] = [];
  for (const [endpoint, entry] of Object.entries(endpoints)) {
    const { sum, ...responses } = isObject(entry) ? entry : { sum: undefined };
    if (sum === sumOf(responses as Responses)) contract.set(endpoint, responses as Responses);
    else edited.push(endpoint);
  }
  return {
    goldens: new Map(Object.entries(goldens as Record<string, string>)),
    openapi: Array.isArray(openapi) ? openapi.map(String) : [],
    contract,
    edited,
  };
}

/** A schema with each field that has no fields of its own on one line, so that a change to one is one line of a diff. */
function laidOut(schema: unknown): unknown {
  if (!isObject(schema)) return Array.isArray(schema) ? new OneLine(schema) : schema;
  const isFlat = (it: unknown): boolean =>
    !isObject(it) || (!it.properties && isFlat(it.items) && isFlat(it.additionalProperties));
  if (isFlat(schema)) return new OneLine(schema);
  return mapValues(schema, (value, keyword) =>
    keyword === 'properties' ? mapValues(value as object, laidOut) : laidOut(value),
  );
}

function mapValues<Item>(object: Record<string, Item> | object, map: (value: Item, name: string) => unknown): object {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [name, map(value, name)]));
}

export function writeContract(
  draft: Draft,
  goldenFolder: string,
  { goldens, openapi, contract }: Omit<FrozenContract, 'edited'>,
): void {
  const endpoints = mapValues(Object.fromEntries(contract), (responses: Responses) => ({
    ...mapValues(responses, (content: object) => mapValues(content, laidOut)),
    sum: sumOf(responses),
  }));
  const document = {
    format: FORMAT,
    endpoints,
    goldens: Object.fromEntries(goldens),
    ...(openapi.length > 0 && { openapi }),
  };
  draft.write(contractPath(goldenFolder), `${printJson(document)}\n`);
}
