/** Keeps work in order while some of it waits for another thread. */
export class Backlog {
  private last: Promise<void> | undefined;

  /** Whether new work can be done at once. */
  get isEmpty(): boolean {
    return this.last === undefined;
  }

  add<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const done = Promise.resolve(this.last).then(work);
    const leave = (): void => {
      if (this.last === last) this.last = undefined;
    };
    const last = done.then(leave, leave);
    this.last = last;
    return done;
  }
}
