import { type MadeFact, MadeValues, type Side } from '#core';

const MOST = 20_000;

/** A copy that lets go of the body which a text may be a slice of. */
export const copyOf = (text: string): string => ` ${text}`.slice(1);

/** Made values for a flow that never ends, whose pairs outlive the answers that showed them. */
export class LastingPairs extends MadeValues {
  /** Told of each pair of long tokens, while it is set. */
  paired: Record<Side, string[]> | undefined;

  override learn(facts: readonly MadeFact[]): void {
    super.learn(facts.length > MOST ? facts.slice(-MOST) : facts);
    this.keepNewest(MOST);
  }

  override bind(a: string, b: string): boolean {
    this.paired?.a.push(a);
    this.paired?.b.push(b);
    return super.bind(copyOf(a), copyOf(b));
  }

  override guard(pair: Parameters<MadeValues['guard']>[0]): void {
    super.guard(structuredClone(pair));
  }

  override bindClock(a: string, b: string): void {
    super.bindClock(copyOf(a), copyOf(b));
  }
}
