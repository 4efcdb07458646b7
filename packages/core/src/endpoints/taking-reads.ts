import { pathOf } from '../http/route.js';
import type { HttpRequest } from '../vocabulary/flow.js';

const TAKES =
  /\/(?:next|pop|dequeue|poll|receive|consume|claim|take|redeem|lease|acquire|once|log-?out|sign-?out)(?:\/|$)/i;

/** Whether a read may take something that the next reader then does not get. */
export const takesSomething = ({ url }: HttpRequest): boolean => TAKES.test(pathOf(url));
