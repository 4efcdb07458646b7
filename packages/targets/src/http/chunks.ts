const NOTHING = Buffer.alloc(0);
/** No more is set aside on a sender's word alone. */
const MOST_AT_ONCE = 8 * 1024 * 1024;

/** A body that is gathered piece by piece into one buffer. Its memory follows its bytes, however small the pieces are. */
export class Chunks {
  /** How many pieces have come. */
  count = 0;
  size = 0;
  /** The length that its sender stated. */
  stated = 0;
  private own: Buffer = NOTHING;

  /** While the body is the same as `likely`, it shares that one's memory. */
  constructor(private likely?: Buffer) {}

  /** Gives the bytes as they are kept, which outlast the chunk. */
  add(chunk: Buffer): Buffer {
    const { likely, size: start } = this;
    const end = start + chunk.length;
    this.count++;
    if (likely && end <= likely.length && chunk.compare(likely, start, end) === 0) {
      this.size = end;
      return likely.subarray(start, end);
    }
    if (end > this.own.length) {
      const grown = Buffer.allocUnsafe(Math.max(end, 2 * this.own.length, Math.min(this.stated, MOST_AT_ONCE)));
      if (start > 0) grown.set(this.bytes);
      this.own = grown;
      this.likely = undefined;
    }
    this.own.set(chunk, start);
    this.size = end;
    return start === 0 ? this.bytes : this.own.subarray(start, end);
  }

  /** How many of its bytes take memory of their own. */
  get held(): number {
    return this.likely ? 0 : this.size;
  }

  get bytes(): Buffer {
    const all = this.likely ?? this.own;
    return this.size === all.length ? all : all.subarray(0, this.size);
  }
}
