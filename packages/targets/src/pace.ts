import { parseDuration } from '#core';

/** Spaces the calls to one target evenly, in the order in which they were asked for. */
export class Pace {
  private readonly interval: number;
  private readonly waiting: (() => void)[] = [];
  /** When the next call may go. It counts from when the last one really did, so that a late timer causes no burst. */
  private next = 0;
  private timer: NodeJS.Timeout | undefined;

  /** `rate` matches `RATE_PATTERN`. */
  constructor(rate: string) {
    const [count = '', period = ''] = rate.split('/').map((part) => part.trim());
    this.interval = parseDuration(period.replace(/^(?=\D)/, '1')) / Number(count);
  }

  /** How long a call that is asked for now would wait, in milliseconds. */
  get delay(): number {
    return Math.max(0, this.next - performance.now()) + this.waiting.length * this.interval;
  }

  turn(): Promise<void> {
    return new Promise((resolve) => {
      this.waiting.push(resolve);
      if (!this.timer) this.release();
    });
  }

  private release(): void {
    if (performance.now() >= this.next) {
      this.next = performance.now() + this.interval;
      this.waiting.shift()?.();
    }
    this.timer = this.waiting.length > 0 ? setTimeout(() => this.release(), this.next - performance.now()) : undefined;
  }
}
