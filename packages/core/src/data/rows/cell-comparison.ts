import { Comparison } from '../../compare/comparison.js';
import type { Unlike } from '../../findings/describe.js';
import { MadeValues } from '../../made/made-values.js';
import type { Value } from '../../values/value.js';

/** Stored data has no made values. A `format` rule lets B's value pass, and nothing is remembered of it. */
class NothingMade extends MadeValues {
  override bind(): boolean {
    return true;
  }

  override guard(): void {}
}

const NO_CALL = { time: 0, took: 0 };

/** Keeps what the walk meets as it is. Few of a million differences are ever put into words. */
export class CellComparison extends Comparison {
  met: Unlike[] = [];

  constructor(endpoint: string, transforms: boolean) {
    const calls = { a: NO_CALL, b: NO_CALL };
    super({
      endpoint,
      transforms,
      calls,
      made: new NothingMade(),
      wrote: false,
      sameKey: true,
      markup: false,
      tree: true,
    });
    this.path.push('body');
  }

  override differ(
    kind: Unlike['kind'],
    values: () => readonly [Value | undefined, Value | undefined],
    words?: string,
  ): undefined {
    if (this.inTrial) this.failed = true;
    else {
      const [a, b] = values();
      this.met.push({ kind, path: this.path.slice(1), a, b, words });
    }
  }
}
