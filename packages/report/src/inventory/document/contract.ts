import { groupBy, isCallEndpoint, listed, plural } from '#core';
import { blocks, code, heading, table, text } from '../../markdown.js';
import { type BodyFacts, endedAs, hasEffects, type Leeway } from '../model.js';
import type { Page } from './page.js';
import { renderStored } from './stored.js';
import { typeWords, valueWords } from './values.js';

const PRESERVED =
  'B has to preserve exactly the status, the media type, each header and cookie, and the name, type and value of each ' +
  'field, with every digit and with arrays in their order. Null, absent and empty are three things. Key order, white ' +
  'space, compression, and headers such as `Date` and `Server` are free.';
const PRESERVED_OF_CALLS =
  'Of a command, B has to preserve the exit status, the output, the files written and whether anything goes to standard ' +
  'error. Of a function, it has to preserve what it returns or throws, and what it does to its arguments. Of a ' +
  'query, it has to preserve the columns, the rows, their order under ORDER BY, the count of rows written and the class of an error.';

const PRESERVED_OF_EFFECTS =
  'B has to have the side effects that each endpoint lists and no others: the same calls, in any order, and the same changes to rows.';

const READING =
  'A field was present and not null in every sample unless its row says otherwise. Samples are distinct records. Values ' +
  'in **bold** are limits that enough samples support. The others are only what was seen.';

function leewayRow({ by, at, allows, reason, endpoints, finding, until, shownBy }: Leeway, page: Page): string[] {
  const ground = by === 'accepted' ? `accepted finding ${code(finding ?? '')}${until ? `, until ${until}` : ''}` : by;
  const isOfTable = at?.startsWith('table:');
  return [
    at === undefined ? '' : code(at),
    by === 'accepted' ? code(allows) : text(allows),
    isOfTable ? 'stored data' : page.where(endpoints),
    ground + (reason ? `: ${text(reason)}` : ''),
    shownBy ? page.cite({ shownBy }) : at === undefined || by === 'accepted' || isOfTable ? '' : 'in no golden',
  ];
}

function renderBody({ name, answers, fields, more }: BodyFacts, page: Page): string {
  const sharing = [...groupBy(answers, ({ endpoint }) => endpoint)].map(
    ([endpoint, own]) => `${page.endpoint(endpoint)} ${own.map(endedAs).map(text).join('/')}`,
  );
  const rows = fields.map((field) => [
    code(field.at),
    typeWords(field, page) + (field.absent ? `, ${page.cite(field.absent, 'may be absent')}` : ''),
    // One value of noise is no guide to the next.
    field.leeway.some((words) => /^(?:any (?:UUID|token|hex)|a time)/.test(words)) && field.format
      ? ''
      : valueWords(field),
    field.leeway.map(text).join('; '),
    `${field.samples}`,
    page.cite(field),
  ]);
  return blocks(
    heading(4, code(name), page.anchor('body', name)),
    answers.length > 1 && `The body of ${listed(sharing, 12)}.`,
    table(['Field', 'Type', 'Values', 'B may differ', 'Samples', 'Golden'], rows),
    more > 0 && `And ${plural(more, 'more field')}, which the goldens show.`,
  );
}

export function renderContract(page: Page): string {
  const { bodies, leeway, noise, handovers, stored } = page.inventory;
  const exceptions = [
    noise.length > 0 && '[Learned noise](#learned-noise) may vary.',
    handovers.some(({ random }) => random) &&
      'Where A makes a value at random for other endpoints, B may make its own, and has to give and take that one wherever A used its own.',
    leeway.length > 0 && 'The config and the accepted findings allow these differences:',
  ].filter(Boolean);
  const overHttp = page.inventory.groups.flatMap(({ endpoints }) =>
    endpoints.map((it) => !isCallEndpoint(it.endpoint)),
  );
  return blocks(
    heading(2, 'Data contract'),
    overHttp.length + exceptions.length > 0 && heading(3, 'Preserved and transformed'),
    overHttp.includes(true) && PRESERVED,
    hasEffects(page.inventory) && PRESERVED_OF_EFFECTS,
    overHttp.includes(false) && PRESERVED_OF_CALLS,
    exceptions.length > 0 ? exceptions.join(' ') : overHttp.length > 0 && 'Nothing else may differ.',
    table(
      ['Place', 'On B', 'Where', 'Allowed by', 'Golden'],
      leeway.map((it) => leewayRow(it, page)),
    ),
    bodies.length > 0 && heading(3, 'Fields'),
    bodies.length > 0 && READING,
    bodies.map((body) => renderBody(body, page)).join('\n\n'),
    stored && renderStored(stored),
  );
}
