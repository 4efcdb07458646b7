import { isDeepStrictEqual } from 'node:util';
import {
  type Answer,
  asTemplate,
  CALL,
  callRequest,
  type Difference,
  decode,
  Endpoints,
  type Finding,
  FindingList,
  guessing,
  type HttpRequest,
  type Judgement,
  Ledger,
  learnNoise,
  lineOf,
  type Masked,
  type NoiseRule,
  type Observation,
  type Outcome,
  OwnOrigins,
  outcomeOf,
  Redactor,
  UserError,
  View,
  valueAnswer,
} from '#core';
import { type Judged, judgeFlow, type Setup } from '#player';
import { Project, type ProjectOptions } from '../project/project.js';
import { answerOfResponse, isFetched, isResponse, type ResponseParts } from './responses.js';

export interface CompareOptions extends Pick<ProjectOptions, 'rules'> {
  /** More of what A gave for the same input. What varies among them is noise. Default: none, so nothing is. */
  samples?: readonly unknown[];
  /** Such as `POST /orders`, for rules that name an endpoint. Default: a GET of the URL of A's response. */
  endpoint?: string;
  /** A config, for its `rules`, `redact` and `plugins`, or its file, whose accepted findings then count too. Default: none. */
  config?: ProjectOptions['config'];
}

export interface Comparison {
  outcome: Outcome;
  /** Those that count against B, worst first. They are redacted. */
  findings: Finding[];
  /** Why it is unverified. */
  reason?: string;
  masked: Masked;
}

/** A comparison with each place at which it counts against B. */
export interface Assessment extends Comparison {
  open: readonly Difference[];
}

export function assess({ step, endpoint, judgement }: Judged, ledger: Ledger): Assessment {
  const open = ledger.open(endpoint, judgement.differences);
  const outcome = outcomeOf(open.length, judgement.differences.length, judgement.unverified !== undefined);
  const findings = new FindingList();
  findings.add(open, { endpoint, case: step.name, request: lineOf(step.request), count: 1 });
  const reason = outcome === 'unverified' ? { reason: judgement.unverified } : {};
  return { outcome, findings: findings.sorted, ...reason, masked: judgement.masked, open };
}

export const urlOf = ({ url }: Pick<ResponseParts, 'url'>): URL | undefined =>
  url && /^https?:/i.test(url) && URL.canParse(url) ? new URL(url) : undefined;

export function originsOf(value: unknown, ...others: string[]): OwnOrigins {
  const url = isResponse(value) ? urlOf(value) : undefined;
  return new OwnOrigins(url ? [url.origin, ...others] : others);
}

/** The request that an endpoint such as `GET /orders/{id}` stands for. */
export function requestTo(endpoint: string): HttpRequest {
  const [, method, url] = /^([A-Z]+) (\S+)/.exec(endpoint) ?? [];
  if (!method || !url)
    throw new UserError(`the endpoint "${endpoint}" must be a method and a path, such as "GET /orders/{id}"`);
  return method === CALL ? callRequest(url, '{"args":[]}') : asTemplate({ method, url, headers: [] });
}

const isPlainMatch = ({ differences, unverified, masked }: Judgement): boolean =>
  unverified === undefined && differences.length + masked.madeValues + masked.rules === 0;

function noiseIn(samples: readonly Observation[], url: string): NoiseRule[] {
  const answers = samples.filter((it): it is Answer => it.kind === 'answer');
  if (answers.length < 2) return [];
  // They may all have been taken within the same second, in which a clock stands still.
  const guess = guessing(answers[0] as Answer, { once: false, hurried: true, known: () => false });
  return learnNoise(
    answers.map((answer) => new View(answer, url)),
    { guess },
  ).noise;
}

/** Judges the second observation against the first. Any more are samples of the first. */
function judgeAll(observations: readonly Observation[], request: HttpRequest, setup: Setup): Judged {
  const [a, b, ...more] = observations as [Observation, Observation];
  const noise = noiseIn([a, ...more], request.url);
  const step = { name: lineOf(request), named: false, request, observation: a, noise };
  return judgeFlow({ source: 'compare', cases: [step] }, [b], setup)[0] as Judged;
}

/** Redacting takes longer than comparing, so it is left out where two answers match with no excuse, or hold no secret. */
function judgeRaw(raw: Observation[], origins: OwnOrigins[], asked: HttpRequest, setup: Setup): Judged {
  const redactor = new Redactor(setup.vault.inner());
  const [request = asked] = redactor.requests([asked]);
  const decoded = raw.map((it) => (it.kind === 'answer' ? decode(it) : it));
  redactor.noticeHandedOut([{ request }], () => decoded);
  const plain = decoded.map((it, index) => (it.kind === 'answer' ? (origins[index] as OwnOrigins).replaceIn(it) : it));
  const { passesIdentical } = setup.rules.for(setup.endpoints.of(request).name);
  const mayGlance = raw.length === 2 && passesIdentical && !setup.vault.places.for(request);
  const glance = mayGlance ? judgeAll(plain, request, setup) : undefined;
  if (glance && (isPlainMatch(glance.judgement) || redactor.leavesAlone(decoded))) return glance;
  redactor.notice(raw);
  const clean = redactor.hide(
    raw.flatMap((it, index) => redactor.observations([it], origins[index] as OwnOrigins)),
    raw.map(() => request),
  );
  return glance && isDeepStrictEqual(clean, plain) ? glance : judgeAll(clean, request, setup);
}

export async function compareUnder(
  setup: Setup,
  ledger: Ledger,
  sides: [a: unknown, b: unknown],
  { samples = [], endpoint }: CompareOptions,
): Promise<Assessment> {
  if (!Array.isArray(samples)) throw new UserError('"samples" must be a list');
  const all: unknown[] = await Promise.all([...sides, ...samples]);
  const overHttp = all.every(isResponse);
  if (!overHttp && all.some(isFetched))
    throw new UserError('a response can only be compared with another', {
      detail: 'Give a Response or { status, headers, body } for each, or compare the body: await response.json()',
    });
  const { pathname = '/', search = '' } = (overHttp && urlOf(all[0] as Response)) || {};
  const asked = requestTo(endpoint ?? (overHttp ? `GET ${pathname}${search}` : `${CALL} value`));
  const given = await Promise.all(
    all.map((it) => (overHttp ? answerOfResponse(it as Response) : valueAnswer({ returned: it }))),
  );
  const { formats } = setup.vault;
  const raw = given.map((it) => (it.kind === 'answer' && formats.length > 0 ? { ...it, formats } : it));
  const origins = all.map((it) => originsOf(overHttp ? it : undefined));
  return assess(judgeRaw(raw, origins, asked, setup), ledger);
}

/** Compares two values, or two HTTP responses, as a run would. It sends nothing and writes nothing. */
export async function compare(a: unknown, b: unknown, options: CompareOptions = {}): Promise<Comparison> {
  const { config = {}, rules } = options;
  const project = await Project.open({ config, rules });
  const report = (): void => {};
  // Only a config's file makes it a project, whose goldens and accepted findings are read.
  const setup =
    typeof config === 'string'
      ? project.setup(report)
      : {
          rules: project.rules,
          vault: project.vault,
          endpoints: new Endpoints(config.routes),
          ledger: new Ledger([]),
          concurrency: 1,
          report,
        };
  const { open: _, ...comparison } = await compareUnder(setup, setup.ledger, [a, b], options);
  return comparison;
}
