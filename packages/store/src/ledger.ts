import { join } from 'node:path';
import { type Acceptance, UserError } from '#core';
import type { Draft } from './disk/change.js';
import { readDocument, shown } from './files.js';

const FORMAT = 1;

export const ledgerPath = (goldenFolder: string): string => join(goldenFolder, 'accepted.json');

export function isDay(text: string): boolean {
  return (
    /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) && new Date(text).toISOString().startsWith(text)
  );
}

function faultOf(entry: Acceptance | null): string | undefined {
  if (typeof entry?.change !== 'string' || !Array.isArray(entry.places)) return 'lacks its "change" or its "places"';
  if (typeof entry.reason !== 'string' || entry.reason.trim() === '') return 'has no "reason"';
  if (entry.endpoints !== undefined && !Array.isArray(entry.endpoints)) return 'has "endpoints" that are not a list';
  if (entry.contract !== undefined && !Array.isArray(entry.contract)) return 'has a "contract" that is not a list';
  if (entry.case !== undefined && typeof entry.case !== 'string') return 'has a "case" that is not a name';
  return entry.until !== undefined && !isDay(entry.until)
    ? 'has an "until" that is not a day such as 2030-06-30'
    : undefined;
}

export function readLedger(goldenFolder: string): Acceptance[] {
  const path = ledgerPath(goldenFolder);
  const document = readDocument<{ accepted?: Acceptance[] }>(path, FORMAT);
  if (!document) return [];
  if (!Array.isArray(document.accepted))
    throw new UserError('the file lacks its "accepted" list', { place: shown(path) });
  for (const [index, entry] of document.accepted.entries()) {
    const fault = faultOf(entry);
    if (fault) throw new UserError(`entry ${index + 1} ${fault}`, { place: shown(path) });
  }
  return document.accepted;
}

export function writeLedger(draft: Draft, goldenFolder: string, entries: readonly Acceptance[]): void {
  // In order of id, so that two branches' additions seldom conflict.
  const accepted = entries.toSorted(
    (one, other) => Number(one.finding > other.finding) - Number(one.finding < other.finding),
  );
  draft.write(ledgerPath(goldenFolder), `${JSON.stringify({ format: FORMAT, accepted }, undefined, 2)}\n`);
}
