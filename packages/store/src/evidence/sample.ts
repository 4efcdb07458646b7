import { isUtf8 } from 'node:buffer';
import { type CaseEvent, isPlaybackPart, type Observation } from '#core';
import type { SampleRecord, ShownBody, ShownObservation } from './records.js';

const LONGEST_BODY = 32 * 1024;
const MOST_RULES = 50;

/** How much of a long body is kept before the first byte in which the sides differ. */
const LEAD = 300;

function firstUnlike(a: Observation, b: Observation): number {
  if (a.kind !== 'answer' || b.kind !== 'answer') return 0;
  let from = 0;
  const blockOf = (body: Buffer): Buffer => body.subarray(from, from + LONGEST_BODY);
  while (from < a.body.length && blockOf(a.body).equals(blockOf(b.body))) from += LONGEST_BODY;
  const within = blockOf(a.body).findIndex((byte, at) => byte !== b.body[from + at]);
  return within < 0 ? 0 : from + within;
}

function shownBody(body: Buffer, from: number, length: number): ShownBody {
  if (!isUtf8(body)) return { body: body.toString('base64', 0, length), binary: true };
  return { body: (from > 0 ? '…' : '') + body.toString('utf8', from, from + length) };
}

function shownObservation(observation: Observation, from: number): ShownObservation {
  if (observation.kind !== 'answer') return observation;
  const { parts: all, ...answer } = observation;
  const parts = all?.map((part) => ({ ...part, ...shownBody(part.body, 0, Math.floor(LONGEST_BODY / all.length)) }));
  return { ...answer, ...shownBody(answer.body, from, LONGEST_BODY), ...(parts && { parts }) };
}

const hasLongParts = (it: Observation): boolean =>
  it.kind === 'answer' && (it.parts?.some(({ body }, _, all) => body.length > LONGEST_BODY / all.length) ?? false);

const withoutReplies = (it: Observation): Observation =>
  it.kind === 'answer' && it.parts ? { ...it, parts: it.parts.filter(({ name }) => !isPlaybackPart(name)) } : it;

export function sampleRecord(event: CaseEvent, divergence: string): SampleRecord {
  const { request, noise, ...sides } = event.sample();
  const [a, b] = [withoutReplies(sides.a), withoutReplies(sides.b)];
  const longest = Math.max(...[a, b].map((it) => (it.kind === 'answer' ? it.body.length : 0)));
  const cut =
    Math.max(request.body?.length ?? 0, longest) > LONGEST_BODY ||
    [a, b].some(hasLongParts) ||
    noise.length > MOST_RULES;
  const from = longest > LONGEST_BODY ? Math.max(0, firstUnlike(a, b) - LEAD) : 0;
  return {
    type: 'sample',
    divergence,
    origin: event.origin,
    case: event.name,
    // The copy lets go of the long text that a slice would keep alive.
    request: cut ? { ...request, body: structuredClone(request.body?.slice(0, LONGEST_BODY)) } : request,
    ...(cut && { cut }),
    a: shownObservation(a, from),
    b: shownObservation(b, from),
    noise: noise.slice(0, MOST_RULES),
  };
}
