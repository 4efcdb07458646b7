import { dayOf, idsAmong, plural } from '#core';
import { type ResolutionRecord, type Run, recordsOf } from '#store';
import type { Facts } from './gate/facts.js';
import type { Standing } from './open-findings.js';

/** A finding that `equiv resolve` closed. */
export interface Resolved extends Omit<ResolutionRecord, 'type' | 'closes'> {
  /** Its id. */
  finding: string;
  /** `stated` where some sample could not be replayed, so that it rests on `reason`. */
  how: 'replayed' | 'stated';
  /** Whether it has recurred since, and is open. */
  reopened: boolean;
  /** How it was closed, in words. */
  detail: string;
}

const resolutionsIn = (runs: readonly Run[]): ResolutionRecord[] =>
  runs
    .filter(({ head }) => head.mode === 'resolve')
    .flatMap((run) => recordsOf(run, 'resolution').map(([, record]) => record));

/** Tells whether a finding was resolved in a divergence of a run, and has not shown there since. No clock has a say. */
export function resolvedIn(runs: readonly Run[]): (finding: string, run: Run, key: string, count: number) => boolean {
  const closed = new Set(
    resolutionsIn(runs).flatMap(({ finding, closes }) => closes.map((it) => `${finding} ${it.join(' ')}`)),
  );
  return (finding, run, key, count) => closed.size > 0 && closed.has(`${finding} ${run.id} ${key} ${count}`);
}

export function resolvedBy({ type, closes, ...record }: ResolutionRecord, id: string, reopened: boolean): Resolved {
  const { reason, replays, time } = record;
  const matched = `${plural(replays, 'replay')} matched`;
  const how =
    reason === undefined
      ? `by replay: ${matched}`
      : `on a stated reason: ${reason}${replays > 0 ? ` (${matched})` : ''}`;
  const detail = `closed on ${dayOf(time)} ${how}${reopened ? '. It has recurred since' : ''}`;
  return { ...record, finding: id, how: reason === undefined ? 'replayed' : 'stated', reopened, detail };
}

/** The latest resolution of each finding, newest first. */
export function resolvedFindings(runs: readonly Run[], standing: readonly Standing[]): Resolved[] {
  const digests = new Set(standing.flatMap(({ open }) => open.map(({ finding }) => finding)));
  const idOf = idsAmong(digests);
  return [...new Map(resolutionsIn(runs).map((record) => [record.finding, record])).values()]
    .sort((one, other) => other.time - one.time)
    .map((record) => resolvedBy(record, idOf(record.finding), digests.has(record.finding)));
}

const MOST_TOLD = 5;

/** How the findings of some endpoints were resolved, with those that rest on someone's word first. */
export function resolutionNotes({ runs, standing, inScope }: Pick<Facts, 'runs' | 'standing' | 'inScope'>): string[] {
  const all = resolvedFindings(runs, standing)
    .filter(({ endpoints }) => endpoints.some(inScope))
    .sort((one, other) => Number(other.how === 'stated') - Number(one.how === 'stated'));
  const notes = all.slice(0, MOST_TOLD).map(({ finding, detail }) => `${finding} was ${detail}`);
  return all.length > MOST_TOLD ? [...notes, `${all.length - MOST_TOLD} more were resolved`] : notes;
}
