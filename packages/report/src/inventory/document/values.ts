import { listed, plural } from '#core';
import { code, text } from '../../markdown.js';
import type { FieldFacts } from '../model.js';
import type { Page } from './page.js';

const MOST_VALUES = 3;
/** The model lists up to this many values. */
const MOST_SEEN = 5;

const span = ([least, most]: [number, number]): string => (least === most ? `${least}` : `${least} to ${most}`);

export function typeWords({ types, format, null: nullable, empty }: FieldFacts, page: Page): string {
  const names = types.map((type) => {
    if ((type === 'array' || type === 'object') && empty) return `${type}, only seen empty`;
    return type === 'string' && format ? `string (${format})` : type;
  });
  if (nullable) names.push(types.length > 0 ? page.cite(nullable, 'null') : 'only seen null');
  return names.join(' or ');
}

/** The limits that the samples support, in bold, and otherwise a taste of them. */
export function valueWords({ enum: members, maxLength, seen, format, secret, personal }: FieldFacts): string {
  const { values, distinct, lengths, range } = seen;
  const isShort = values.join('').length <= 90;
  if (members) return `**one of** ${members.map((member) => code(JSON.stringify(member))).join(', ')}`;
  if (maxLength !== undefined)
    return `**${lengths?.[0] === maxLength ? 'exactly' : 'at most'} ${plural(maxLength, 'character')}**`;
  if (secret) return secret.claims ? `a JWT with the claims ${listed(secret.claims.map(code), 12)}` : 'a secret';
  if (range && distinct > MOST_VALUES) return span(range);
  const length =
    lengths && !format && (personal || distinct > values.length || !isShort) ? `length ${span(lengths)}` : '';
  if (personal) return [`personal data (${text(personal)})`, length].filter(Boolean).join(', ');
  if (distinct <= MOST_SEEN && isShort) return values.map(code).join(', ');
  return [listed(values.slice(0, isShort ? MOST_VALUES : 1).map(code), MOST_VALUES, distinct), length]
    .filter(Boolean)
    .join('; ');
}
