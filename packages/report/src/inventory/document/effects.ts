import { isCallPart, plural } from '#core';
import { blocks, code, table } from '../../markdown.js';
import { watchWords } from '../../watched.js';
import type { Effect, EndpointFacts } from '../model.js';
import type { Page } from './page.js';

const MOST_EFFECTS = 30;
const VERBS: Record<string, [string, string]> = {
  inserted: ['insert', 'into'],
  updated: ['update', 'in'],
  deleted: ['delete', 'from'],
};

/** An effect as what B has to do, such as "insert 1 row into `orders`". */
export function effectWords({ at, what, times: [least, most] }: Effect): string {
  const name = code(at.slice(at.indexOf(':') + 1));
  const count = (noun: string): string => (least === most ? '' : `${least} to `) + plural(most, noun);
  if (isCallPart(at)) return `call ${code(what)} of ${name} ${most === 1 ? 'once' : count('time')}`;
  const [verb, preposition] = VERBS[what] as [string, string];
  return `${verb} ${count('row')} ${preposition} ${name}`;
}

export function renderEffects({ effects, read }: EndpointFacts, page: Page): string {
  if (!effects) return '';
  const { seen, unseen } = watchWords(effects.watched, code);
  if (!seen) return 'Its side effects were [not watched](#gaps).';
  const rows = effects.seen
    .slice(0, MOST_EFFECTS)
    .map((it) => [effectWords(it), `${it.status}`, `${it.cases} of ${it.of}`, page.cite(it)]);
  const more = effects.seen.length - rows.length;
  return blocks(
    table(['Side effect', 'Status', 'Cases', 'Golden'], rows),
    more > 0 && `And ${plural(more, 'more side effect')}.`,
    rows.length === 0 && `It had no side effect among ${seen}.`,
    !read && unseen && `Not watched: ${unseen}.`,
  );
}
