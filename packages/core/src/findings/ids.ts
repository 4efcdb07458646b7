import { groupBy } from '../support/collections.js';
import { digest } from '../support/digest.js';

const ID_LENGTH = 6;

/** What tells one finding from another. Only its start, the id, is shown, and nothing is decided by that. */
export const findingDigest = (cause: string): string => digest(cause, 16);

/** Gives a finding's id: the start of its digest, and more of it only where one of `others` starts alike. */
export function idsAmong(others: Iterable<string> = []): (finding: string) => string {
  const alike = groupBy(new Set(others), (it) => it.slice(0, ID_LENGTH));
  return (finding) => {
    let id = finding.slice(0, ID_LENGTH);
    for (const other of alike.get(id) ?? [])
      while (other.startsWith(id) && other !== finding && id !== finding) id = finding.slice(0, id.length + 1);
    return id;
  };
}
