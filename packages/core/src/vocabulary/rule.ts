import type { Side } from './observation.js';

/** How one place is compared. */
export interface Rule {
  /** The place: `status`, `body`, `header:NAME`, `cookie:NAME`, a JSONPath, an XPath or `css:SELECTOR`. */
  at: string;
  /** Only for this endpoint, as in `GET /orders/{id}` or `/admin/*`. Default: all. */
  endpoint?: string;
  /** Only for what this regular expression matches in the text there. The rest of the text must be the same. */
  pattern?: string | RegExp;
  /** Why the rule is right. `ignore` needs one. */
  reason?: string;
  /** Do not compare the place at all. */
  ignore?: boolean;
  /** The items of this array may come in any order. */
  unordered?: boolean;
  /** The field or fields that identify an item of this array. Default: detected. */
  key?: string | string[];
  /** Numbers here may differ by this much. */
  tolerance?: number;
  /** B's value may be any of this format: `uuid`, `objectid`, `hex`, `integer`, `number`, `date`, `jwt`, or `/regexp/`. */
  format?: string | RegExp;
  /** Times here are the same when they name the same instant, however they are written. */
  sameInstant?: boolean;
  /** A field here may be null on one side and absent on the other. */
  nullEqualsAbsent?: boolean;
  /** B may have fields here that A lacks. */
  allowAdded?: boolean;
  /** Nothing here is taken as representation or noise. */
  strict?: boolean;
  /** Decides whether two unequal values are the same. `undefined` stands for absent, and as a result for no opinion. */
  // biome-ignore lint/suspicious/noExplicitAny: users annotate the values that they expect
  compare?: (a: any, b: any) => boolean | undefined;
  /** Rewrites each side's value before it is compared. */
  // biome-ignore lint/suspicious/noExplicitAny: users annotate the values that they expect
  transform?: (value: any, side: Side) => unknown;
}
