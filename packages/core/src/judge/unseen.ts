import { type At, type Comparison, isIgnored } from '../compare/comparison.js';
import type { View } from '../http/view.js';
import { descend } from '../places/place-tree.js';
import { childrenOf, isFields, type Value } from '../values/value.js';

export const hasUnseen = ({ body }: { body: Buffer }): boolean => body.includes('"$unseen":');

function findUnseen(comparison: Comparison, value: Value, at: At): void {
  if (typeof value !== 'object' || comparison.unverified || isIgnored(at)) return;
  if (isFields(value) && '$unseen' in value && !isIgnored(descend(at, '$unseen', undefined)))
    comparison.cannotJudge(
      `${value.$unseen} cannot be seen, at ${comparison.place}. Return plain data, or ignore it by a rule`,
    );
  for (const [key, child] of childrenOf(value)) {
    comparison.path.push(key);
    findUnseen(comparison, child, at && descend(at, key, child));
    comparison.path.pop();
  }
}

/** What could not be looked into may differ, however alike its two markers are. */
export function doubtUnseen(comparison: Comparison, view: View, root: At): void {
  for (const [part, own] of [[undefined, view] as const, ...view.others]) {
    if (!hasUnseen(own.answer)) continue;
    Object.assign(comparison.setting, { part, markup: false, tree: true });
    comparison.path.push('body');
    findUnseen(comparison, own.body.value, descend(root, part ?? 'body', own.body.value));
    comparison.path.pop();
  }
  comparison.setting.part = undefined;
}
