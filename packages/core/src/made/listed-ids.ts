import type { View } from '../http/view.js';
import { printPlace } from '../places/print.js';
import { digest } from '../support/digest.js';
import { isKind } from '../tokens/kinds.js';
import { looksRandom } from '../tokens/random.js';
import { eachText, type Key } from '../values/value.js';
import type { Source } from '../vocabulary/flow.js';
import { isIdName } from './names.js';

function eachListedId(view: View, visit: (id: string, path: readonly Key[]) => void): void {
  if (view.body.format !== 'json') return;
  eachText({ body: view.body.value }, (text, path) => {
    const listed = path.some((key) => typeof key === 'number') && isIdName(`${path.at(-1)}`);
    if (listed && (isKind('uuid', text) || looksRandom(text))) visit(text, path);
  });
}

/** The random ids in an answer's lists, but for those already met. Nothing shows whether a write made one or it is stored. */
export function listedIds(view: View, isMet: (id: string) => boolean): { value: string; source: Source }[] {
  const found: { value: string; source: Source }[] = [];
  eachListedId(view, (value, path) => {
    if (!isMet(value)) found.push({ value, source: { at: printPlace(path, false), prefer: digest(value) } });
  });
  return found;
}

const byDigest = new WeakMap<View, Map<string, string>>();

/** The listed id with this digest, wherever it stands. */
export function listedId(view: View, wanted: string): string | undefined {
  if (!byDigest.has(view)) {
    const ids = new Map<string, string>();
    eachListedId(view, (id) => ids.set(digest(id), id));
    byDigest.set(view, ids);
  }
  return byDigest.get(view)?.get(wanted);
}
