import { distinct, groupBy, isCall, isCallPart, isEffect, isVerb, listsIn } from '#core';
import type { Display } from './display.js';
import { type Answered, statusOf } from './exchanges.js';
import type { Effect, EndpointFacts } from './model.js';

/** Each call of a case by its endpoint, and each kind of change by its table, with how many there were. */
function effectsIn(exchange: Answered) {
  const { answer } = exchange.view;
  const parts = (answer.parts ?? []).map(({ name }) => name).filter(isEffect);
  return parts.flatMap((at) =>
    Object.entries(listsIn(answer, at))
      .filter(([what, list]) => (isCallPart(at) || isVerb(what)) && list.length > 0)
      .map(([what, { length }]) => ({ exchange, at, what, count: length })),
  );
}

/** What the cases of one endpoint did besides answering. Undefined where nothing can be said of a read, and for a call. */
export function effectsOf(exchanges: readonly Answered[], display: Display): EndpointFacts['effects'] {
  const { read, request } = exchanges[0] as Answered;
  if (isCall(request)) return undefined;
  const kinds = groupBy(
    exchanges.flatMap(effectsIn),
    ({ exchange, at, what }) => `${statusOf(exchange)} ${at} ${what}`,
  );
  const byStatus = groupBy(exchanges, statusOf);
  const seen = [...kinds.keys()].sort().map((kind): Effect => {
    const own = kinds.get(kind) as ReturnType<typeof effectsIn>;
    const [{ exchange, at, what }] = own as [(typeof own)[number]];
    const counts = distinct(own.map(({ count }) => count));
    const status = statusOf(exchange);
    return {
      at,
      what: display.answered(what),
      status,
      times: [Math.min(...counts), Math.max(...counts)],
      cases: own.length,
      of: byStatus.get(status)?.length ?? 0,
      shownBy: exchange.cited,
    };
  });
  return read && seen.length === 0 ? undefined : { watched: distinct(exchanges.flatMap((it) => it.watched)), seen };
}
