import { randomUUID } from 'node:crypto';
import { type Header, type HttpRequest, headerOf, isCall } from '#core';
import type { Swaps } from './addresses.js';

const CARRIERS =
  /^(?:traceparent|b3|x-b3-traceid|uber-trace-id|sentry-trace|x-cloud-trace-context|x-amzn-trace-id|x-trace-id|x-request-id|x-correlation-id)$/;
const TRACE_ID = /\b[\da-f]{8}-?[\da-f]{24}\b/;
const SPAN = '00000000e9015000';
/** Stands for the id that equiv gave a case, where a side repeats it. */
const ANY_TRACE = '1'.padStart(32, '0');

/** The trace ids that a call carries. */
export function tracesIn(headers: readonly Header[]): string[] {
  return headers.flatMap(([name, value]) => (CARRIERS.test(name) && TRACE_ID.exec(value)?.[0].replace('-', '')) || []);
}

export interface Traced {
  request: HttpRequest;
  id?: string;
  /** Takes an id that equiv made out of what the side says. */
  swaps: Swaps;
}

/** The request with a `traceparent`: its own, or else a new one. Of the calls, only a function's can pass one on. */
export function traced(request: HttpRequest, intercepted: boolean): Traced {
  const own = headerOf(request.headers, 'traceparent');
  if (own !== undefined || (isCall(request) && !intercepted))
    return { request, id: TRACE_ID.exec(own ?? '')?.[0], swaps: [] };
  const id = randomUUID().replaceAll('-', '');
  const headers = [...request.headers, ['traceparent', `00-${id}-${SPAN}-01`] as const];
  return { request: { ...request, headers }, id, swaps: [[id, ANY_TRACE]] };
}
