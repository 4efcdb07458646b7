import type { At, Comparison } from '../compare/comparison.js';
import { isIgnored } from '../compare/comparison.js';
import { blankBoth } from '../compare/rulings.js';
import { compareValues } from '../compare/walk.js';
import { formatOf, hasBom, plainBody } from '../formats/body.js';
import type { Body } from '../formats/format.js';
import { essenceOf, mediaTypeOf } from '../formats/media-type.js';
import { bodyTypeOf, TRANSCODED } from '../formats/plugged.js';
import { lacksDecoder } from '../http/decode.js';
import type { View } from '../http/view.js';
import { descend, itemsAt } from '../places/place-tree.js';
import { headerOf } from '../vocabulary/observation.js';
import { mergeIfAnotherPage } from './another-page.js';
import { compareSkimming } from './json-shortcut.js';

const contentTypeOf = ({ answer }: View): string | undefined => bodyTypeOf(answer.headers);
const boundaryOf = (view: View): string | undefined => mediaTypeOf(contentTypeOf(view)).parameters.get('boundary');
const isTree = ({ format }: Body): boolean => format !== 'text' && format !== 'bytes';

function compareParsed(comparison: Comparison, a: View, b: View, root: At): void {
  const [ours, theirs] = [a.answer.body, b.answer.body];
  const readAlike = a.body.format === b.body.format;
  // Bodies that were not read alike can only be compared as they stand.
  const [left, right] = readAlike ? [a.body, b.body] : [plainBody(ours), plainBody(theirs)];
  const at = descend(root, comparison.setting.part ?? 'body', left.value);
  Object.assign(comparison.setting, { markup: left.markup, tree: isTree(left) });
  // As text, they can be seen to be the same. What differs there may be only their spelling.
  if (left.pastLimit && right.pastLimit) {
    if (!comparison.trial(() => compareValues(comparison, left.value, right.value, at), true))
      comparison.cannotJudge(`its body ${left.pastLimit}, and differs as text`);
    return;
  }
  const declared = formatOf(contentTypeOf(a));
  const oneIsBroken =
    declared?.name !== 'html' &&
    declared === formatOf(contentTypeOf(b)) &&
    isTree(a.body) !== isTree(b.body) &&
    ours.length * theirs.length > 0;
  // A rule for the body as a whole still has its say.
  if (oneIsBroken && itemsAt(at).length === 0) {
    const fault = a.body.pastLimit ?? b.body.pastLimit ?? `is not valid ${declared?.title}`;
    const words = `${fault} on ${isTree(a.body) ? 'B' : 'A'}`;
    comparison.differ('value', () => blankBoth(comparison, left.value, right.value, at), words);
    return;
  }
  const first = comparison.differences.length;
  compareValues(comparison, left.value, right.value, at);
  if (left.format === 'html') mergeIfAnotherPage(comparison, left.value, right.value, first);
  // Only XML and HTML parsers are sure to pass over one.
  if (isTree(left) && !left.markup && hasBom(ours) !== hasBom(theirs) && !isIgnored(at))
    comparison.differ('format', () => [hasBom(ours), hasBom(theirs)], 'starts with a byte order mark on one side only');
}

function isSkimmed(comparison: Comparison, a: View, b: View, root: At): boolean {
  if (comparison.setting.transforms || [a, b].some((it) => formatOf(contentTypeOf(it))?.name !== 'json')) return false;
  Object.assign(comparison.setting, { markup: false, tree: true });
  return compareSkimming(
    comparison,
    a.answer.body,
    b.answer.body,
    descend(root, comparison.setting.part ?? 'body', undefined),
  );
}

/** How many differences have been reported or put down to something other than representation. */
function explained({ differences, masked }: Comparison): number {
  return differences.length + masked.noise + masked.madeValues + masked.rules;
}

/** Why two bodies of one media type cannot be compared: a plugin has read one of them only. */
function readUnlike(a: View, b: View): string | undefined {
  const [ours, theirs] = [a, b].map(({ answer }) => headerOf(answer.headers, TRANSCODED));
  if (ours === theirs || a.answer.body.length * b.answer.body.length === 0) return undefined;
  if (essenceOf(a.answer) !== essenceOf(b.answer)) return undefined;
  return ours
    ? `it was recorded with the format "${ours}", which none of the config's plugins has`
    : `it was recorded without the format "${theirs}". Run: equiv record --update`;
}

export function compareBodies(comparison: Comparison, a: View, b: View, root: At): void {
  const identical = a.answer.body.equals(b.answer.body) && boundaryOf(a) === boundaryOf(b);
  if (identical && !comparison.setting.transforms) return;
  if (!identical && (lacksDecoder(a.answer) || lacksDecoder(b.answer))) {
    comparison.cannotJudge('its body is compressed with zstd, which takes Node 22.15 or later');
    return;
  }
  const unlike = readUnlike(a, b);
  if (unlike) {
    comparison.cannotJudge(unlike);
    return;
  }
  const before = explained(comparison);
  comparison.path.push('body');
  if (!isSkimmed(comparison, a, b, root)) compareParsed(comparison, a, b, root);
  comparison.path.pop();
  if (!identical && explained(comparison) === before) comparison.masked.representation++;
}
