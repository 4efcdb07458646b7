import { segmentsOf } from '../http/route.js';
import type { HttpRequest } from '../vocabulary/flow.js';

/** A path that names one record, by an id that the target itself has just given out. */
const OF_MADE_ID = /^(?:\/(?:[A-Za-z_-]+|v\d+))+\/\{\{(?!\$)[^{}]+\}\}$/;

/** Whether a request names some record, so that a 404 need not mean that its route is missing. */
function namesRecord({ url, body }: HttpRequest): boolean {
  return body !== undefined || /\?.|\{\{/.test(url) || segmentsOf(url).length > 1 || /\d/.test(segmentsOf(url).join());
}

/** Whether a server gives this status for what its data holds, and not for how the request is written. */
function dependsOnData(status: number, request: HttpRequest, read: boolean): boolean {
  if (status === 404 || status === 410) return namesRecord(request);
  return [304, 402, 403, 409, 412, 416].includes(status) || (status === 422 && !read);
}

/** Whether other data could explain that A answered a request with one status and B with another. */
export function mayBeData(a: number, b: number, request: HttpRequest, read: boolean): boolean {
  const byData = (status: number): boolean => dependsOnData(status, request, read);
  if (a === 401 || a === 405 || a >= 500 || b >= 500) return false;
  if (b === 404 && OF_MADE_ID.test(request.url)) return false;
  if (a >= 400 && !byData(a)) return byData(b) && b !== 422;
  if (byData(b)) return true;
  // B may know neither the account nor a record that the body names.
  if (b === 401 || (b === 400 && !read && !byData(a))) return a !== 404;
  return byData(a) && b < 400;
}
