import { ANONYMOUS, distinct, groupBy, INVALID, isCallEndpoint, listed, plural } from '#core';
import { blocks, bullets, code, codeBlock, heading, link, table, text } from '../../markdown.js';
import {
  type AccessFacts,
  type AnswerFacts,
  type EndpointFacts,
  endedAs,
  type Handover,
  type HeadFacts,
  type InputFacts,
} from '../model.js';
import { renderEffects } from './effects.js';
import { type Page, UNVERIFIED } from './page.js';
import { typeWords, valueWords } from './values.js';

const MOST_HEADERS = 12;
const MOST_ANSWERS = 20;
const MOST_LISTED = 8;
/** The share of all kinds of answer that must have a header for it to be stated once, with its exceptions. */
const USUAL = 0.6;

const keyOf = ({ at, values }: HeadFacts): string => `${at} ${values}`;
const nameOf = (at: string): string => at.replace(/^header:/, '').replace(/^cookie:/, 'set-cookie: ');

function headWords({ at, values, distinct: count }: HeadFacts): string {
  const [first, ...others] = values;
  const lead = `${nameOf(at)}${at.startsWith('cookie:') ? '=' : ': '}${first}`;
  return listed([lead, ...others].map(code), 3, count, ' or ');
}

function usualHeads(answers: readonly AnswerFacts[]): HeadFacts[] {
  const steady = answers.flatMap(({ head, cases }) => head.filter((it) => it.distinct === 1 && it.cases === cases));
  const usual = [...groupBy(steady, keyOf).values()].filter(
    ({ length }) => length >= Math.max(3, USUAL * answers.length),
  );
  return usual.map(([first]) => first as HeadFacts);
}

function answerRow(answer: AnswerFacts, usual: readonly HeadFacts[], page: Page): string[] {
  const { mediaType, empty, body, head, cases, ending, parts = [] } = answer;
  const own = head
    .filter((it) => it.cases < cases || !usual.some((other) => keyOf(other) === keyOf(it)))
    .map((it) => headWords(it) + (it.cases < cases ? ` (${page.cite(it, `in ${it.cases}`)})` : ''));
  const lacking = usual.filter(({ at }) => !head.some((it) => it.at === at)).map(({ at }) => code(nameOf(at)));
  const type = mediaType ? code(mediaType) : ending ? 'text' : 'no media type';
  const fields = body === undefined ? '' : `, ${link('fields', '', page.anchor('body', body))}`;
  return [
    text(endedAs(answer)),
    (empty ? `none${mediaType && ` (${type})`}` : type + fields) +
      (parts.length > 0 ? `; also ${listed(parts.map(code), MOST_HEADERS)}` : ''),
    [listed(own, MOST_HEADERS), lacking.length > 0 && `no ${listed(lacking, MOST_HEADERS)}`].filter(Boolean).join('; '),
    `${cases}`,
    page.cite(answer),
  ];
}

function senderWords({ credentials, identity }: AccessFacts): string {
  const carriers = credentials.map((carrier) => carrier.replace(/ (.*)/s, (_, name) => ` ${code(name)}`)).join(' and ');
  if (identity === undefined || identity === ANONYMOUS) return carriers || 'none';
  return (identity === INVALID ? 'invalid' : code(identity)) + (carriers && ` (${carriers})`);
}

function accessLine(access: readonly AccessFacts[], page: Page): string[] {
  const senders = groupBy(access, senderWords);
  if (senders.size === 1 && senders.has('none')) return [];
  const outcomes = [...senders].map(
    ([sender, own]) =>
      `${sender} → ${[...groupBy(own, ({ status }) => status)].map(([status, [first]]) => page.cite(first as AccessFacts, `${status}`)).join(', ')}`,
  );
  return [`Credentials: ${listed(outcomes, MOST_LISTED, outcomes.length, '; ')}`];
}

const unquoted = (input: InputFacts): InputFacts => ({
  ...input,
  seen: { ...input.seen, values: input.seen.values.map((value) => JSON.parse(value) || value) },
});

function inputRow(input: InputFacts, made: readonly Handover[], page: Page): string[] {
  const { at, required, absent, samples } = input;
  const sources = made
    .filter(({ to }) => to.at === at)
    .map(({ from }) => `${code(from.at)} of ${page.endpoint(from.endpoint)}`);
  return [
    code(at),
    input.in === 'body' || input.types.includes('array') ? typeWords(input, page) : '',
    required ? page.cite(required, 'required') : absent ? page.cite(absent, 'optional') : '',
    [valueWords(input.in === 'body' ? input : unquoted(input)), listed(sources, 3)].filter(Boolean).join('; '),
    `${samples}`,
    page.cite(input),
  ];
}

interface Surroundings {
  usual: readonly HeadFacts[];
  takes: ReadonlyMap<string, Handover[]>;
  gives: ReadonlyMap<string, Handover[]>;
}

function notes(facts: EndpointFacts, { takes, gives }: Surroundings, page: Page): string[] {
  const { endpoint, read, access, inputs, requestBodies, unverified } = facts;
  const taken = (takes.get(endpoint) ?? []).filter(({ to }) => !inputs.some(({ at }) => at === to.at));
  const lines = [
    ...(read && !/^(?:GET|HEAD|OPTIONS|CALL) /.test(endpoint) ? ['Changes nothing'] : []),
    ...(!read && /^(?:GET|HEAD|OPTIONS) /.test(endpoint) ? ['Is a write'] : []),
    ...accessLine(access, page),
    ...requestBodies
      .filter(() => !isCallEndpoint(endpoint))
      .filter(({ mediaType }) => requestBodies.length > 1 || mediaType !== 'application/json')
      .map((body) => `Takes a body of ${body.mediaType ? code(body.mediaType) : 'no media type'} (${page.cite(body)})`),
    ...taken
      .slice(0, MOST_LISTED)
      .map(
        (it) =>
          `Takes ${code(it.from.at)} of ${page.endpoint(it.from.endpoint)} in ${code(it.to.at)} (${page.cite(it)})`,
      ),
    ...[...groupBy(gives.get(endpoint) ?? [], ({ from }) => from.at)]
      .slice(0, MOST_LISTED)
      .map(
        ([at, own]) =>
          `Makes ${code(at)}${own[0]?.random ? ' at random' : ''} for ${page.where(distinct(own.map(({ to }) => to.endpoint)))} (${page.cite((own[0] as Handover).from)})`,
      ),
    ...page.inventory.leeway
      .filter(({ by, endpoints }) => by === 'accepted' && endpoints?.includes(endpoint))
      .map(
        ({ allows, reason = '' }) =>
          `[Accepted](#preserved-and-transformed) as different on B: ${code(allows)}. Reason: ${text(reason)}`,
      ),
  ];
  if (!unverified) return lines;
  const unseen = [...unverified.inputs.map(code), ...unverified.statuses.map((status) => `status ${text(status)}`)];
  const source = page.file(unverified.source, unverified.line);
  return unseen.length > 0 ? [...lines, `${UNVERIFIED} ${source} also lists ${listed(unseen, 20)}`] : lines;
}

function renderEndpoint(facts: EndpointFacts, around: Surroundings, page: Page): string {
  const { endpoint, inputs, answers, example, unverified } = facts;
  const made = around.takes.get(endpoint) ?? [];
  return blocks(
    heading(4, code(endpoint), page.anchor('endpoint', endpoint)),
    unverified?.summary && `${text(unverified.summary)} ${UNVERIFIED}`,
    codeBlock(`${example.request}\n\n${example.answer}`, 'http'),
    bullets([`Example from ${page.cite(example)}`, ...notes(facts, around, page)]),
    table(
      ['Input', 'Type', 'Presence', 'Seen', 'Samples', 'Golden'],
      inputs.map((input) => inputRow(input, made, page)),
    ),
    table(
      ['Status', 'Body', 'Headers and cookies', 'Cases', 'Golden'],
      answers.slice(0, MOST_ANSWERS).map((answer) => answerRow(answer, around.usual, page)),
    ),
    answers.length > MOST_ANSWERS && `And ${plural(answers.length - MOST_ANSWERS, 'more kind')} of answer.`,
    renderEffects(facts, page),
  );
}

export function renderBehaviour(page: Page): string {
  const { groups, handovers } = page.inventory;
  const all = groups.flatMap(({ endpoints }) => endpoints);
  const usual = usualHeads(all.flatMap(({ answers }) => answers));
  const takes = groupBy(handovers, ({ to }) => to.endpoint);
  const gives = groupBy(handovers, ({ from }) => from.endpoint);
  const overview = groups.flatMap(({ name, endpoints }) =>
    endpoints.map(({ endpoint, answers, cases }, index) => [
      index === 0 ? text(name) : '',
      page.endpoint(endpoint),
      distinct(answers.map(endedAs)).map(text).join(', '),
      `${cases}`,
    ]),
  );
  return blocks(
    heading(2, 'API behaviour'),
    all.length === 0 && 'A answered at no endpoint.',
    table(['Group', 'Endpoint', 'Statuses', 'Cases'], overview),
    all.some(({ access }) => access.some(({ credentials }) => credentials.length > 0)) &&
      'An endpoint with no line on credentials was only ever called without them.',
    usual.length > 0 && 'Each answer has these headers, unless its row below says otherwise:',
    bullets(usual.map((it) => `${headWords(it)} (${page.cite(it)})`)),
    ...groups.map(({ name, endpoints }) =>
      [heading(3, text(name)), ...endpoints.map((facts) => renderEndpoint(facts, { usual, takes, gives }, page))].join(
        '\n\n',
      ),
    ),
  );
}
