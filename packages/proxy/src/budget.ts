import { Chunks } from '#targets';

/** The bytes that all exchanges together may hold in memory. */
export class Budget {
  constructor(public free: number) {}
}

/** One exchange's share of the budget. */
export class Hold {
  private size = 0;

  constructor(private readonly budget: Budget) {}

  take(bytes: number): boolean {
    if (bytes > this.budget.free) return false;
    this.budget.free -= bytes;
    this.size += bytes;
    return true;
  }

  release(bytes = this.size): void {
    const given = Math.min(bytes, this.size);
    this.budget.free += given;
    this.size -= given;
  }
}

export const SHED = 'it was shed, since too much was waiting for B';

export const tooLarge = (limit: number): string => `a body is larger than shadow.maxBody (${limit} bytes)`;

/** A copy of a body as it streams past, given up once it is too large. */
export class Capture {
  private chunks = new Chunks();
  /** Why it was given up. */
  lost: string | undefined;

  constructor(
    private readonly hold: Hold,
    private readonly limit: number,
  ) {}

  /** Says how long the body claims to be. */
  expect(length: number): void {
    if (length > this.limit) this.giveUp(tooLarge(this.limit));
    else this.chunks.stated = length;
  }

  /** Gives its copy of the chunk, unless it has given up. */
  add(chunk: Buffer): Buffer | undefined {
    if (this.lost) return undefined;
    if (this.chunks.size + chunk.length > this.limit) this.giveUp(tooLarge(this.limit));
    else if (this.hold.take(chunk.length)) return this.chunks.add(chunk);
    else this.giveUp(SHED);
    return undefined;
  }

  giveUp(reason: string): void {
    this.lost ??= reason;
    this.hold.release(this.chunks.size);
    this.chunks = new Chunks();
  }

  get bytes(): Buffer {
    return this.chunks.bytes;
  }
}
