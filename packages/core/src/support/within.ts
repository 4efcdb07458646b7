import { formatDuration } from './duration.js';

/** What some work gives, or an error if it takes longer than a time in milliseconds. The signal then tells it to stop. */
export async function within<Result>(
  timeout: number,
  work: (late: AbortSignal) => Result | PromiseLike<Result>,
): Promise<Result> {
  const late = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const limit = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      reject(new Error(`it gave nothing within ${formatDuration(timeout)}`));
      late.abort();
    }, timeout);
  });
  try {
    return await Promise.race([work(late.signal), limit]);
  } finally {
    clearTimeout(timer);
  }
}
