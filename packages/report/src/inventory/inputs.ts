import {
  canonical,
  conclude,
  groupBy,
  isFields,
  type JsonSchema,
  observe,
  secretNameOf,
  toPlain,
  type Value,
} from '#core';
import { inputPlace, PARAMETER_PARTS } from './ask.js';
import type { Display } from './display.js';
import { type Exchange, isPlain, succeeded } from './exchanges.js';
import { fieldFacts, nodesOf, type Reader } from './fields.js';
import { leavesOf } from './leaves.js';
import type { EndpointFacts, InputFacts } from './model.js';

const MOST_INPUTS = 60;
const LONGEST_EXAMPLE = 2000;
/** What browsers and proxies add to any request. */
const COMMONPLACE =
  /^(?:user-agent|accept-(?:encoding|language)|sec-.*|referer|cache-control|pragma|priority|dnt|te|upgrade-insecure-requests|x-forwarded-.*|forwarded|via|postman-token)$/;

/** The cases that show what an endpoint takes: those that succeeded, if any did, and never a probe. */
function tellingOf(exchanges: readonly Exchange[]): Exchange[] {
  const plain = exchanges.filter(isPlain);
  return plain.some(succeeded) ? plain.filter(succeeded) : plain;
}

function parametersOf(exchanges: readonly Exchange[], reader: Reader): InputFacts[] {
  return PARAMETER_PARTS.flatMap((part) => {
    const sent = exchanges.flatMap((exchange) =>
      Object.entries(exchange.ask[part])
        .filter(([name, value]) => part !== 'header' || !(COMMONPLACE.test(name) || value === '*/*'))
        .map(([name, value]) => ({ name, value, exchange })),
    );
    return [...groupBy(sent, ({ name }) => name)].slice(0, MOST_INPUTS).map(([name, own]) => {
      const values = own.flatMap(({ value, exchange }) =>
        [value].flat().map((one) => ({ value: one, shownBy: exchange.citation })),
      );
      const senders = new Set(own.map(({ exchange }) => exchange));
      const lacking = exchanges.find((exchange) => !senders.has(exchange));
      const shape = { ...observe(values), absent: lacking?.citation };
      const facts = fieldFacts({ path: [name], shape }, reader, inputPlace(part, name));
      const repeated = own.some(({ value }) => Array.isArray(value));
      return { ...facts, in: part, samples: own.length, types: repeated ? ['array'] : facts.types };
    });
  });
}

const bodiesOf = (exchanges: readonly Exchange[]) =>
  exchanges.flatMap(({ ask, citation }) =>
    ask.body?.value === undefined ? [] : [{ value: ask.body.value, shownBy: citation }],
  );

/** The parameters and the fields of the body that an endpoint was sent. */
export function inputsOf(exchanges: readonly Exchange[], reader: Reader): InputFacts[] {
  const telling = tellingOf(exchanges);
  const bodies = bodiesOf(telling);
  const fields = (bodies.length > 0 ? nodesOf(observe(bodies)) : [])
    .filter(({ path, shape }) => path.length > 0 || shape.fields.size === 0)
    .slice(0, MOST_INPUTS)
    .map((node): InputFacts => ({ ...fieldFacts(node, reader), in: 'body', samples: node.shape.occurrences }));
  const leaves = telling.slice(0, 10).map(leavesOf);
  const isSecret = (at: string): boolean =>
    leaves.some((it) => reader.recording.placeholdersIn(canonical(it.get(at))).some(({ name }) => secretNameOf(name)));
  // What cases happened to send says nothing of what else A would take.
  return [...parametersOf(telling, reader), ...fields].map(({ enum: _, maxLength: __, ...input }) =>
    isSecret(input.at) ? { ...input, secret: {} } : input,
  );
}

/** The types alone, for the same reason. */
function loosened(schema: JsonSchema): JsonSchema {
  if (typeof schema === 'boolean') return schema;
  const { type, properties, items, additionalProperties } = schema as Record<string, JsonSchema | undefined>;
  const members = Object.entries(properties ?? {}).map(([name, member]) => [name, loosened(member as JsonSchema)]);
  return {
    ...(type && { type }),
    ...(properties && { properties: Object.fromEntries(members) }),
    ...(items && { items: loosened(items) }),
    ...(additionalProperties && { additionalProperties: loosened(additionalProperties) }),
  };
}

const canStandAlone = ({ request, ask }: Exchange): boolean =>
  (request.body as string).length <= LONGEST_EXAMPLE && !request.body?.includes('{{') && isFields(ask.body?.value);

const withoutPersonalData = (body: Value, { answered }: Display): unknown =>
  JSON.parse(JSON.stringify(toPlain(body)), (name, value) => {
    const shown = typeof value === 'string' || typeof value === 'number' ? answered(`${value}`, name) : undefined;
    if (shown === undefined || shown === `${value}`) return value;
    return typeof value === 'number' ? 0 : shown.replace('<email>', 'user@example.com');
  });

export function requestBodiesOf(exchanges: readonly Exchange[], { display }: Reader): EndpointFacts['requestBodies'] {
  const sending = tellingOf(exchanges).filter(({ ask }) => ask.body);
  return [...groupBy(sending, ({ ask }) => ask.body?.mediaType as string)].map(([mediaType, own]) => {
    const bodies = bodiesOf(own);
    const example = own.find(canStandAlone)?.ask.body?.value;
    return {
      mediaType,
      shownBy: (own[0] as Exchange).cited,
      schema: bodies.length > 0 ? loosened(conclude(observe(bodies))) : undefined,
      example: example && withoutPersonalData(example, display),
    };
  });
}
