import { escapeRegExp } from '../support/text.js';
import { UserError } from '../vocabulary/error.js';
import { readCss } from './css.js';
import { readJsonPath } from './json-path.js';
import type { Segment } from './segment.js';
import { readXPath } from './xpath.js';

const FORMS =
  'A place is status, body, header:NAME, cookie:NAME, cookie:NAME;ATTRIBUTE, a JSONPath such as $.items[*].id, ' +
  'an XPath such as //order/@id, or a selector such as css:.banner. ' +
  'For a command it is also exit, stdout, stderr or file:PATH, for a function outcome, error or mutated-args, and for a query result or error. ' +
  'For stored data it is table:NAME. A place inside one of those follows it, as in "table:orders $.total"';

const ROOTS: Partial<Record<string, string>> = {
  status: 'status',
  exit: 'status',
  outcome: 'status',
  result: 'status',
  body: 'body',
  stdout: 'body',
};
const IN_PART = /^(stdout|stderr|error|mutated-args|(?:file|table|call):.+?)(?: (\$(?:[.[].*)?|\/.*|css:.*))?$/s;

function partNamed(name: string): Segment {
  if (!name.includes('*')) return { type: 'key', key: name };
  const pattern = new RegExp(`^${name.split('*').map(escapeRegExp).join('.*')}$`);
  return { type: 'test', test: (key) => pattern.test(`${key}`) };
}

function inBody(place: string): Segment[] | undefined {
  if (place.startsWith('$')) return readJsonPath(place);
  if (place.startsWith('/')) return readXPath(place);
  return place.startsWith('css:') ? readCss(place.slice('css:'.length)) : undefined;
}

/** The steps that lead from the parts of an observation to a place. */
export function parsePlace(place: string): Segment[] {
  const root = /^[a-z]+$/i.test(place) && Object.hasOwn(ROOTS, place.toLowerCase()) && ROOTS[place.toLowerCase()];
  if (root) return [{ type: 'key', key: root }];
  const [, other, inner] = IN_PART.exec(place) ?? [];
  if (other) return [partNamed(other === 'stdout' ? 'body' : other), ...(inner ? parsePlace(inner).slice(1) : [])];
  const [, part, name, attribute] = /^(header|cookie):\s*([^;]*)(?:;\s*(.+))?$/is.exec(place) ?? [];
  if (name !== undefined && part?.toLowerCase() === 'header') {
    return [partNamed(name.toLowerCase() === 'set-cookie' ? 'cookie:*' : `header:${name.toLowerCase()}`)];
  }
  if (name !== undefined) {
    const cookie = partNamed(`cookie:${name}`);
    return attribute ? [cookie, { type: 'key', key: attribute.toLowerCase() }] : [cookie];
  }
  const segments = inBody(place);
  if (!segments) throw new UserError(`${JSON.stringify(place)} is not a place that equiv can read`, { detail: FORMS });
  return [{ type: 'key', key: 'body' }, ...segments];
}
