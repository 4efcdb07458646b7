import type { AcceptResult, ShowResult } from '#api';
import {
  clip,
  distinct,
  type Fields,
  isCallPart,
  isFields,
  isTablePart,
  isVerb,
  listed,
  plural,
  shellWord,
  stringifyJson,
  tryJson,
  type Value,
} from '#core';
import { renderFinding, renderFindings, SIGNS } from './finding.js';
import { paint, whole } from './print.js';

type Sample = ShowResult['samples'][number];

const MOST_BODY_LINES = 30;
const inset = (lines: readonly string[]): string[] => lines.map((line) => (line ? `  ${whole(line)}` : line));

function bodyLines(body: string | undefined, binary: boolean | undefined): string[] {
  if (!body) return [];
  if (binary) return ['', paint('dim', '(not text)')];
  const lines = body.trimEnd().split(/\r?\n/);
  const rest = lines.length - MOST_BODY_LINES;
  return [
    '',
    ...lines.slice(0, MOST_BODY_LINES).map((line) => clip(line, 2000)),
    ...(rest > 0 ? [paint('dim', `… and ${plural(rest, 'more line')}, which --json holds`)] : []),
  ];
}

/** Each outgoing call as the request that it was. Undefined for a part that the evidence cut short. */
function callLines(json: string): string[] | undefined {
  const endpoints = tryJson(json);
  if (!isFields(endpoints)) return undefined;
  const text = (value: Value): string => clip(typeof value === 'string' ? value : stringifyJson(value), 2000);
  return Object.entries(endpoints).flatMap(([endpoint, calls]) =>
    (calls as Fields[]).flatMap(({ path = '', query = {}, headers = {}, body }) => [
      `${endpoint.split(' ')[0]} ${text(path)}${text(query) === '{}' ? '' : ` with the query ${text(query)}`}`,
      ...inset([
        ...Object.entries(headers as Fields).map(([name, value]) => paint('dim', `${name}: ${text(value)}`)),
        ...bodyLines(body === undefined ? body : text(body), false).slice(1),
      ]),
    ]),
  );
}

/** Each row that a write changed, without what the part says of the columns. Undefined for a part that was cut short. */
function rowLines(json: string): string[] | undefined {
  const changes = tryJson(json, true);
  if (!isFields(changes)) return undefined;
  const lines = Object.entries(changes).flatMap(([verb, rows]) =>
    isVerb(verb) ? (rows as Fields[]).map((row) => `${verb} ${stringifyJson(row)}`) : [],
  );
  return bodyLines(lines.join('\n'), false).slice(1);
}

function renderSide(name: string, side: Sample['a']): string[] {
  if (side.kind !== 'answer') return ['', paint('bold', name), `  no answer: ${side.reason}`];
  return [
    '',
    paint('bold', name),
    ...inset([
      side.ending ? `${side.ending.at}: ${side.ending.text}` : `${side.status}`,
      ...(side.ending ? [] : side.headers).map(([header, value]) => paint('dim', `${header}: ${value}`)),
      ...bodyLines(side.body, side.binary),
      ...(side.parts ?? []).flatMap((part) => [
        '',
        paint('dim', part.name),
        ...((isCallPart(part.name) && callLines(part.body)) ||
          (isTablePart(part.name) && rowLines(part.body)) ||
          bodyLines(part.body, part.binary).slice(1)),
      ]),
    ]),
  ];
}

/** A side's outgoing calls, by the name of their part. */
const callsOf = (side: Sample['a']): Map<string, Value | undefined> =>
  new Map(
    (side.kind === 'answer' ? (side.parts ?? []) : [])
      .filter(({ name }) => isCallPart(name))
      .map(({ name, body }) => [name, tryJson(body)]),
  );

async function renderSample({ request, a, b, noise, cut }: Sample): Promise<string[]> {
  const { bodyChanges, valueChanges } = await import('./body-diff.js');
  const changes =
    a.kind === 'answer' && b.kind === 'answer' && !a.binary && !b.binary ? bodyChanges(a.body, b.body) : [];
  const [ours, theirs] = [callsOf(a), callsOf(b)];
  const called = cut ? [] : distinct([...ours.keys(), ...theirs.keys()]);
  const callChanges = called.flatMap((name) => valueChanges(ours.get(name), theirs.get(name), name));
  const asked = [
    `${request.method} ${request.url}`,
    ...request.headers.map(([name, value]) => paint('dim', `${name}: ${value}`)),
    ...bodyLines(request.body, request.binary),
  ];
  return [
    '',
    paint('bold', 'Request'),
    ...inset(asked),
    ...renderSide('A', a),
    ...renderSide('B', b),
    ...(changes.length > 0
      ? ['', paint('bold', 'From the body of A (-) to that of B (+), noise included'), ...inset(changes)]
      : []),
    ...(callChanges.length > 0
      ? ['', paint('bold', 'From the calls of A (-) to those of B (+), noise included'), ...inset(callChanges)]
      : []),
    ...(cut ? ['', paint('dim', 'The evidence keeps only part of a long exchange. All of it was compared.')] : []),
    ...(noise.length > 0 ? ['', paint('dim', `Noise on A: ${listed(distinct(noise.map(({ at }) => at)), 12)}`)] : []),
  ];
}

export async function renderShow({ finding, open, samples: [sample], reproduce, kept }: ShowResult): Promise<string[]> {
  return [
    ...renderFinding(finding),
    paint(
      'dim',
      `    At ${listed(finding.endpoints, 8)}${open ? '' : '. It is not open: it was accepted or fixed, or another finding stands for it'}`,
    ),
    ...(sample ? await renderSample(sample) : ['', 'The evidence kept no sample of it.']),
    ...(reproduce.length > 0 ? ['', paint('bold', 'To see it again'), ...inset(reproduce)] : []),
    ...(kept ? ['', `${SIGNS.pass} It is a golden in ${kept}`] : []),
  ];
}

export function renderAccept({ path, accepted, revealed, remaining }: AcceptResult): string[] {
  const entries = accepted.flatMap(({ finding, summary, endpoints, values, until, case: name }) => {
    const what = values ? `${Object.keys(values).length > 1 ? 'these' : 'just these'} exact values` : 'this change';
    return [
      `${SIGNS.pass} Accepted ${finding}  ${summary}`,
      paint(
        'dim',
        `    It covers ${what} at ${endpoints ? listed(endpoints) : 'every endpoint'}${name ? `, and in the priority case ${name}` : ''}${until ? `, until ${until}` : ''}`,
      ),
    ];
  });
  const behind =
    revealed.length > 0
      ? ['', `That stood for ${plural(revealed.length, 'more finding')}, now open:`, ...renderFindings(revealed)]
      : [];
  return [...entries, `Commit ${path} to share it.`, ...renderRemaining(remaining), ...behind];
}

export function renderRemaining(findings: AcceptResult['remaining']): string[] {
  return findings.flatMap(({ id, priority = [] }) =>
    priority.flatMap((name) => [
      `${SIGNS.fail} ${id} stays open for the priority case ${name}, which needs its own acceptance:`,
      `    equiv accept ${id} ${shellWord(`--case=${name}`)} --reason TEXT`,
    ]),
  );
}
