import type { ClientHttp2Session } from 'node:http2';
import { droppedError } from './errors.js';

const PAUSE_MS = 500;
const SETTINGS_ACK_BYTES = 9;
/** Node ends a session with more than ten settings that await acknowledgement. */
const MOST_UNACKNOWLEDGED = 5;

/** Whether the system has taken all that was written. Node does not document this field, and without it the answer is no. */
const isFlushed = ({ socket }: ClientHttp2Session): boolean =>
  (socket as { _handle?: { writeQueueSize?: number } })._handle?.writeQueueSize === 0;

/**
 * Closes a session that nghttp2 has given up. Its newer versions do so on a malformed response, and Node 24 tells nobody, so
 * all requests on it would wait for ever. Whenever reading goes quiet, the session is told to send empty settings, which servers
 * limit less strictly than pings. A dead one does not write them though its socket has room. That asks nothing of a slow server.
 */
export function watchOver(session: ClientHttp2Session): void {
  let [lastRead, probedAt, misses, unacknowledged] = [0, 0, 0, 0];
  /** How much had been written before a probe that is not yet out. */
  let before: number | undefined;
  const timer = setInterval(() => {
    if (session.destroyed || session.connecting) return;
    const { bytesWritten, bytesRead } = session.socket;
    if (bytesWritten !== before) [before, misses] = [undefined, 0];
    else if (isFlushed(session) && ++misses > 1) return session.destroy(droppedError());
    if (bytesRead === lastRead && bytesRead !== probedAt && unacknowledged < MOST_UNACKNOWLEDGED) {
      unacknowledged++;
      [before, probedAt] = [bytesWritten, bytesRead];
      session.settings({}, () => {
        unacknowledged--;
        probedAt += SETTINGS_ACK_BYTES;
      });
    }
    lastRead = bytesRead;
  }, PAUSE_MS).unref();
  session.on('close', () => clearInterval(timer));
}
