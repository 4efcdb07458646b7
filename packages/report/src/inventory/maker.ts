import { canonical, readSource, type Source, withoutIndexes } from '#core';
import type { Exchange, Recording } from './exchanges.js';
import { leavesOf } from './leaves.js';

/** Where a made value comes from. */
export interface Maker {
  exchange: Exchange;
  at: string;
  /** What it was on A. */
  value: string | undefined;
  /** A makes it anew each time, so that B need not give the same. */
  random: boolean;
}

/** The answer that first held a value, and its plainest place there. A golden may name a later one that repeats it. */
export function makerOf(exchange: Exchange, source: Source, recording: Recording): Maker {
  const { view, step } = exchange;
  const value = view && readSource(view, source);
  const sent = recording.placeholdersIn(canonical(leavesOf(exchange).get(source.at)));
  const earlier = sent.find(({ maker }) => maker && maker.value === value)?.maker;
  if (earlier) return earlier;
  const isId = view && value !== undefined && source.after !== undefined && readSource(view, { at: '$.id' }) === value;
  const at = isId ? '$.id' : source.at;
  const general = withoutIndexes(at);
  return { exchange, at, value, random: step.noise.some((rule) => rule.at === at || rule.at === general) };
}
