import type { Comparison } from '../compare/comparison.js';
import { plainBody } from '../formats/body.js';
import { parseJson, stringifyJson, tryJson } from '../formats/json.js';
import { readCookies } from '../http/cookies.js';
import type { View } from '../http/view.js';
import { eachAt } from '../places/place-tree.js';
import { canonical } from '../values/canonical.js';
import { type Fields, type Key, noFields, type Value } from '../values/value.js';
import { headerOf } from '../vocabulary/observation.js';
import type { Rule } from '../vocabulary/rule.js';

interface Spelling {
  path: Key[];
  text: Value;
}

/** An answer as it was written: every header, and the body as its bytes or with its numbers' spelling. */
function asWritten(view: View, place: string): Fields {
  const { headers, body } = view.answer;
  const parts = noFields();
  for (const [name, value] of headers) {
    if (name !== 'set-cookie') parts[`header:${name}`] = headerOf(headers, name) as string;
    else parts[`cookie:${readCookies([value])[0]?.[0]}`] = value;
  }
  if (/^(?:body|stdout|\$)$/i.test(place)) parts.body = plainBody(body).value;
  else if (place.startsWith('$') && view.body.format === 'json')
    parts.body = parseJson(Buffer.from(body.toString().trimStart()), true);
  return parts;
}

function spellings(view: View, { at }: Rule): Map<string, Spelling> {
  const found = new Map<string, Spelling>();
  eachAt(asWritten(view, at), at, (value, path) => {
    found.set(JSON.stringify(path), { path: [...path], text: path.length > 1 ? stringifyJson(value) : value });
  });
  return found;
}

/** Whether the walk has had its say on two spellings, since they differ in meaning too. */
function differsInMeaning(comparison: Comparison, a: Value | undefined, b: Value | undefined): boolean {
  const { path, differences, place } = comparison;
  if (path[0] !== 'body') return differences.some(({ at }) => at === place);
  if (path.length === 1) return differences.some(({ at }) => /^(?:[$/]|body|stdout)/.test(at));
  return a === undefined || b === undefined || canonical(tryJson(`${a}`)) !== canonical(tryJson(`${b}`));
}

/** Reports what is only representation, where a rule makes it strict. */
export function compareStrictly(comparison: Comparison, a: View, b: View, rules: readonly Rule[]): void {
  for (const rule of rules) {
    const [ours, theirs] = [spellings(a, rule), spellings(b, rule)];
    for (const [key, { path }] of new Map([...theirs, ...ours])) {
      const [left, right] = [ours.get(key)?.text, theirs.get(key)?.text];
      comparison.path.splice(0, Infinity, ...path);
      if (canonical(left) !== canonical(right) && !differsInMeaning(comparison, left, right))
        comparison.differ('value', () => [left, right], 'is written otherwise on B, and is strict');
    }
  }
  comparison.path.length = 0;
}
