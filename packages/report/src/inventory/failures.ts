import { ANONYMOUS, canonical, clip, distinct, escapeRegExp, groupBy, INVALID, type Probe } from '#core';
import { type Contrast, Contrasts } from './contrast.js';
import type { Display } from './display.js';
import { requestLine } from './example.js';
import { gistOf, jsonLine, showsTrace } from './excerpt.js';
import { type Answered, endOf, isPlain, statusOf, succeeded } from './exchanges.js';
import { leavesOf } from './leaves.js';
import type { FailureMode, Phrase } from './model.js';

const MOST_VALUES = 3;

/** A failed case with what is known of its cause. Those with the same `words` are one failure mode. */
interface Explained {
  exchange: Answered;
  words?: Phrase;
  /** Ends the words, and may differ from case to case. */
  value?: string;
  contrast?: Contrast;
  /** The input that it lacked. */
  lacked?: string;
}

/** A probe names a field without the objects around it, which the requests that have it show. */
function placeOf(field: string, requests: readonly Answered[]): string {
  const pattern = new RegExp(`^(?:\\?|\\$.*?(?:\\.|\\["))${escapeRegExp(field)}(?:"\\])?(?=$|[.[])`);
  const places = requests.flatMap((request) =>
    [...leavesOf(request).keys()].flatMap((at) => pattern.exec(at)?.[0] ?? []),
  );
  return places.sort((one, other) => one.length - other.length)[0] ?? field;
}

function probed(exchange: Answered, { kind, detail = '' }: Probe, plain: readonly Answered[]): Explained {
  const ofField = kind === 'missing field' || kind === 'wrong type';
  const at = ofField ? placeOf(detail, [exchange, ...plain.filter(succeeded).slice(0, 20)]) : '';
  const sent = ofField ? leavesOf(exchange).get(at) : undefined;
  const words: Record<Probe['kind'], Phrase> = {
    'no credentials': ['no credentials'],
    'invalid credentials': ['invalid credentials'],
    'unknown id': ['an unknown ', { code: `{${detail || 'id'}}` }],
    'missing field': [{ code: at }, ' is missing'],
    'wrong type': [
      { code: at },
      ' has the wrong type',
      ...(sent === undefined ? [] : [': ', { code: clip(canonical(sent), 40) }]),
    ],
    'malformed body': ['a malformed body'],
    'wrong method': ['sent as ', { code: exchange.request.method }, ' instead'],
  };
  return { exchange, words: words[kind], lacked: kind === 'missing field' ? at : undefined };
}

function whose({ step: { identity }, ask }: Answered): Phrase {
  if (identity === INVALID) return ['invalid credentials'];
  if (identity !== undefined && identity !== ANONYMOUS) return ['the credentials of ', { code: identity }];
  return [ask.credentials.size === 0 ? 'no credentials' : 'other credentials'];
}

function contrasted(exchange: Answered, contrast: Contrast, display: Display): Omit<Explained, 'exchange'> {
  switch (contrast.kind) {
    case 'credentials':
      return { words: whose(exchange) };
    case 'no-body':
      return { words: ['no body'] };
    case 'malformed':
      return { words: ['a malformed body'] };
    case 'media-type':
      return { words: ['the body is sent as ', { code: exchange.ask.body?.mediaType || 'no media type' }] };
    case 'after': {
      const { writes, success } = contrast;
      if (writes.length === 1 && writes[0] === success) return { words: ['the same request a second time'] };
      const names = writes.flatMap(({ endpoint }, index) => [
        index > 0 ? ' and ' : 'the same request after ',
        { code: endpoint },
      ]);
      return { words: names };
    }
    case 'input': {
      const { at, value } = contrast;
      if (value === undefined) return { words: [{ code: at }, ' is missing'], lacked: at };
      const shown = jsonLine(value, display.asked, /(?<!\w)\w*$/.exec(at)?.[0]);
      if (/^"?<secret>"?$/.test(shown))
        return { words: [{ code: at }, contrast.was === undefined ? ' is sent' : ' is another secret'] };
      const isText = !at.startsWith('$') && typeof value === 'string' && value !== '';
      return { words: [{ code: at }, ' is '], value: isText ? shown.replace(/^"|"$/g, '') : shown };
    }
  }
}

function modesOf(explained: readonly Explained[], display: Display): FailureMode[] {
  const complaint = ({ view }: Answered) => view.others.get('error') ?? view.others.get('stderr') ?? view;
  const said = explained.map((it) => ({ ...it, says: gistOf(complaint(it.exchange), display.answered) }));
  // Messages that differ only in an id or a time are one.
  const keyOf = ({ exchange, words, says }: (typeof said)[number]): string =>
    JSON.stringify([endOf(exchange), words ?? says.replace(/(?<![\w-])[\w-]*\d[\w-]*/g, '0')]);
  return [...groupBy(said, keyOf).values()]
    .map((own): FailureMode => {
      const { exchange, words, contrast, says } = own[0] as (typeof said)[number];
      const values = distinct(own.flatMap(({ value }) => value ?? []));
      const listed = values.slice(0, MOST_VALUES).flatMap((code, index) => [...(index > 0 ? [' or '] : []), { code }]);
      const rest = values.length > MOST_VALUES ? [` or one of ${values.length - MOST_VALUES} more`] : [];
      return {
        endpoint: exchange.endpoint,
        ...endOf(exchange),
        condition: words && [...words, ...listed, ...rest],
        basis: words && (contrast ? 'contrast' : 'probe'),
        contrast: contrast && { shownBy: contrast.success.cited },
        request: requestLine(exchange, display.asked),
        says,
        ...(showsTrace(complaint(exchange)) && { trace: true }),
        cases: own.length,
        shownBy: exchange.cited,
      };
    })
    .sort((one, other) => one.status - other.status || Number(!one.condition) - Number(!other.condition));
}

/** Whether a probe failed as the case that it was made from does, which says nothing of the fault that it adds. */
const isMoot = (probe: Answered, plain: readonly Answered[]): boolean =>
  !plain.some(succeeded) && plain.some((it) => statusOf(it) === statusOf(probe));

/** How one endpoint fails, which probes it took, and what became of requests that lacked an input. */
export function failuresOf(
  exchanges: readonly Answered[],
  display: Display,
): { failures: FailureMode[]; tolerated: FailureMode[]; lacking: Map<string, Answered> } {
  const failed = exchanges.filter((exchange) => !succeeded(exchange) && !exchange.scaffolding);
  const plain = exchanges.filter(isPlain);
  let contrasts: Contrasts | undefined;
  const explained = failed.map((exchange): Explained => {
    const { probe } = exchange.step;
    if (probe) return isMoot(exchange, plain) ? { exchange } : probed(exchange, probe, plain);
    contrasts ??= new Contrasts(exchanges.filter((it) => succeeded(it) && it.step.probe?.kind !== 'wrong method'));
    const contrast = contrasts.of(exchange);
    return { exchange, contrast, ...(contrast && contrasted(exchange, contrast, display)) };
  });
  const taken = exchanges.flatMap((it) => (it.step.probe && succeeded(it) ? [probed(it, it.step.probe, plain)] : []));
  return {
    failures: modesOf(explained, display),
    tolerated: modesOf(taken, display),
    lacking: new Map(
      [...taken, ...explained].flatMap(({ lacked, exchange }) => (lacked ? [[lacked, exchange] as const] : [])),
    ),
  };
}
