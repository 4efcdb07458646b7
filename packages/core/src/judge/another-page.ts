import { overlapOf } from '../compare/columns.js';
import type { Comparison } from '../compare/comparison.js';
import { blankBoth } from '../compare/rulings.js';
import { select } from '../places/place-tree.js';
import { digest } from '../support/digest.js';
import { eachText, type Value } from '../values/value.js';

const MOST_FINDINGS = 3;
const LEAST_SHARED = 1 / 3;

/** Each text and attribute with the elements that lead to it. */
function contentsOf(page: Value): string[] {
  const contents: string[] = [];
  eachText(page, (text, path) => contents.push(`${path.filter((key) => typeof key === 'string').slice(-3)} ${text}`));
  return contents;
}

function shareInCommon(a: Value, b: Value): number {
  const [ours, theirs] = [contentsOf(a), contentsOf(b)];
  const [fewer, more] = [Math.min(ours.length, theirs.length), Math.max(ours.length, theirs.length)];
  return fewer === 0 ? 0 : (overlapOf(ours, theirs).share * fewer) / more;
}

function headingOf(body: Value): Value {
  return select({ body }, '//title/text()')[0] ?? select({ body }, '//text()')[0] ?? '';
}

/**
 * Where two pages have little in common, puts one difference in place of those from `first` on. It names all of them
 * in its values, so that accepting it covers no other page.
 */
export function mergeIfAnotherPage(comparison: Comparison, a: Value, b: Value, first: number): void {
  const { differences } = comparison;
  const findings = new Set(differences.slice(first).map(({ finding }) => finding));
  // A table whose cells all changed has little in common too, but keeps its structure.
  const restructured = differences.slice(first).filter(({ kind }) => kind === 'items').length > 1;
  if (findings.size <= MOST_FINDINGS || !restructured || shareInCommon(a, b) >= LEAST_SHARED) return;
  const all = differences.splice(first).map(({ change, at, values }) => `${change} ${at} ${values}`);
  const headings = blankBoth(comparison, headingOf(a), headingOf(b), undefined);
  const merged = comparison.differ('value', () => headings, 'is another page on B');
  if (merged) merged.values = digest(all.sort().join('\0'), 16);
}
