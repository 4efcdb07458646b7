import { type ApiSpec, clip, distinct, essenceOf, groupBy, type Operation } from '#core';
import { inputPlace } from './ask.js';
import type { Bodies } from './bodies.js';
import { effectsOf } from './effects.js';
import { exampleOf } from './example.js';
import { type Answered, endOf, isPlain, statusOf, succeeded } from './exchanges.js';
import type { Reader } from './fields.js';
import { headOf } from './head.js';
import { inputsOf, requestBodiesOf } from './inputs.js';
import { leavesOf } from './leaves.js';
import { type AccessFacts, type AnswerFacts, type EndpointFacts, endedAs, type InputFacts } from './model.js';

export interface Reading extends Reader {
  bodies: Bodies;
  buildHeader: string | undefined;
  operations: ReadonlyMap<string, { spec: ApiSpec; operation: Operation }>;
}

function answersOf(exchanges: readonly Answered[], { bodies, buildHeader, display }: Reading): AnswerFacts[] {
  const kinds = groupBy(exchanges, (it) => `${endedAs(endOf(it))} ${essenceOf(it.view.answer)}`);
  return [...kinds.keys()].sort().map((kind) => {
    const own = kinds.get(kind) as [Answered, ...Answered[]];
    const parts = distinct(own.flatMap(({ view }) => (view.answer.ending ? [...view.others.keys()] : [])));
    const facts: AnswerFacts = {
      ...endOf(own[0]),
      ...(parts.length > 0 && { parts }),
      mediaType: essenceOf(own[0].view.answer),
      cases: own.length,
      empty: own.every(({ view }) => view.answer.body.length === 0),
      head: headOf(own, buildHeader, display.answered),
      shownBy: own[0].cited,
    };
    bodies.add(own, (name) => {
      facts.body = name;
    });
    return facts;
  });
}

function accessOf(exchanges: readonly Answered[]): AccessFacts[] {
  const all = exchanges.map((exchange) => ({
    credentials: [...exchange.ask.credentials.keys()].sort(),
    identity: exchange.step.identity,
    status: statusOf(exchange),
    shownBy: exchange.cited,
  }));
  const kinds = groupBy(all, ({ credentials, identity, status }) => `${credentials} ${identity} ${status}`);
  return [...kinds.values()].map(([first]) => first as AccessFacts).sort((one, other) => one.status - other.status);
}

function unverifiedOf(
  endpoint: string,
  exchanges: readonly Answered[],
  { operations }: Reading,
): EndpointFacts['unverified'] {
  const { spec, operation } = operations.get(endpoint) ?? {};
  if (!spec || !operation) return undefined;
  const sent = new Set(exchanges.flatMap((exchange) => [...leavesOf(exchange).keys()]));
  const statuses = exchanges.map(statusOf);
  const inputs = operation.parameters.flatMap(({ in: part, name }) =>
    part === 'path' || part === 'querystring' ? [] : [inputPlace(part, part === 'header' ? name.toLowerCase() : name)],
  );
  return {
    source: spec.source,
    line: operation.line,
    summary: operation.summary && clip(operation.summary, 200),
    inputs: inputs.filter((at) => ![...sent].some((place) => place === at || place.startsWith(`${at}[`))),
    statuses: Object.keys(operation.responses).filter(
      (listed) =>
        listed !== 'default' && !statuses.some((status) => `${status}`.startsWith(listed.replace(/X+$/i, ''))),
    ),
  };
}

/** That an input is an object or an array shows in what it holds. */
const isPlainHolder = (input: InputFacts): boolean =>
  input.in === 'body' &&
  /^(?:object|array)$/.test(`${input.types}`) &&
  !(input.empty || input.absent || input.required || input.null);

/** What the answered cases of one endpoint show. `lacking` has, for an input, a case that shows what its absence does. */
export function endpointFacts(
  all: readonly Answered[],
  lacking: ReadonlyMap<string, Answered>,
  reading: Reading,
): EndpointFacts {
  const exchanges = all.filter(({ step }) => step.probe?.kind !== 'wrong method');
  const { endpoint, read } = exchanges.find(isPlain) as Answered;
  const inputs = inputsOf(exchanges, reading).map((input) => {
    const without = input.absent ? undefined : lacking.get(input.at);
    return without ? { ...input, [succeeded(without) ? 'absent' : 'required']: { shownBy: without.cited } } : input;
  });
  return {
    endpoint,
    read,
    cases: exchanges.length,
    access: accessOf(exchanges.filter((it) => isPlain(it) || it.step.probe?.kind.endsWith('credentials'))),
    inputs: inputs.filter((input) => !isPlainHolder(input)),
    requestBodies: requestBodiesOf(exchanges, reading),
    answers: answersOf(exchanges, reading),
    effects: effectsOf(exchanges, reading.display),
    example: exampleOf(exchanges, inputs, reading.display),
    unverified: unverifiedOf(endpoint, exchanges, reading),
  };
}
