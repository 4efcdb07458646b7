/** What each compared exchange earns, and how long a quiet endpoint takes to earn one call. */
export interface Terms {
  start: number;
  perExchange: number;
  refillMs: number;
}

/** How many extra calls may be made. It never grows past what it started with. */
export class Allowance {
  private left: number;
  private refilled = Date.now();

  constructor(private readonly terms: Terms) {
    this.left = terms.start;
  }

  earn(): void {
    this.add(this.terms.perExchange);
  }

  private add(calls: number): void {
    this.left = Math.min(this.terms.start, this.left + calls);
  }

  /** Makes sure of so many calls, whatever has been spent. */
  grant(calls: number): void {
    this.left = Math.max(this.left, calls);
  }

  get available(): boolean {
    const now = Date.now();
    this.add(Math.max(0, now - this.refilled) / this.terms.refillMs);
    this.refilled = now;
    return this.left >= 1;
  }

  /** With `onCredit` it always succeeds, and later earnings pay it back. */
  spend(onCredit = false): boolean {
    if (!this.available && !onCredit) return false;
    this.left--;
    return true;
  }
}
