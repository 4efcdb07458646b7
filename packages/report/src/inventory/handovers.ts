import { canonical, withoutIndexes } from '#core';
import { type Exchange, isPlain, type Recording } from './exchanges.js';
import { leavesOf } from './leaves.js';
import type { Handover } from './model.js';

/** Each text of a request that could hold a placeholder, by its place. */
function textsOf(exchange: Exchange): [at: string, text: string][] {
  const { request, ask } = exchange;
  if (request.url.startsWith('{{')) return [['the URL', request.url]];
  return [
    ...[...leavesOf(exchange)].map(([at, value]): [string, string] => [withoutIndexes(at), canonical(value)]),
    ...[...ask.credentials].map(([carrier, value]): [string, string] => [carrier.replace(/ ([^:]*).*/, ':$1'), value]),
    ['body', ask.body?.value === undefined ? (request.body ?? '') : ''],
  ];
}

/** The made values that endpoints pass to each other. */
export function handoversOf(exchanges: readonly Exchange[], recording: Recording): Handover[] {
  const found = new Map<string, Handover>();
  for (const exchange of exchanges) {
    const { request, endpoint, cited } = exchange;
    if (!isPlain(exchange) || !`${request.url}${request.headers}${request.body}`.includes('{{')) continue;
    for (const [at, text] of textsOf(exchange))
      for (const { maker } of recording.placeholdersIn(text)) {
        if (!maker) continue;
        const from = { endpoint: maker.exchange.endpoint, at: withoutIndexes(maker.at), shownBy: maker.exchange.cited };
        const key = JSON.stringify([from.endpoint, from.at, endpoint, at]);
        if (!found.has(key)) found.set(key, { from, to: { endpoint, at }, random: maker.random, shownBy: cited });
      }
  }
  return [...found.values()];
}
