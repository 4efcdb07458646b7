export type Outcome = 'matched' | 'accepted' | 'diverged' | 'unverified';
export type Verdict = 'pass' | 'fail' | 'unproven';
export type Counts = Record<Outcome, number>;

export type DifferenceKind =
  | 'no-answer'
  | 'status'
  | 'media-type'
  /** A call to a dependency that B leaves out or repeats. */
  | 'call'
  /** Some calls to one endpoint of a dependency, which only one side makes. */
  | 'calls'
  /** A call of B's to an endpoint that A does not call, so that no reply is recorded for it. */
  | 'unrecorded-call'
  | 'added'
  | 'lost'
  | 'renamed'
  | 'type'
  | 'order'
  | 'items'
  | 'format'
  | 'clock'
  | 'made-value'
  | 'pattern'
  | 'value';

/** One place where two observations differ. */
export interface Difference {
  /** The digest of the finding that it belongs to. */
  finding: string;
  kind: DifferenceKind;
  /** The place, with `[*]` for each index. */
  at: string;
  /** What changed, in words that are the same wherever this cause shows. */
  change: string;
  summary: string;
  /** Each side's value, cut to fit a line. */
  a: string;
  b: string;
  /** Names the exact values, noise aside. Absent where the change is a pattern that other values fit too. */
  values?: string;
  /** The kinds of difference in the same case that stand for this one until they are accepted. */
  behind?: DifferenceKind[];
  /** How it breaks the contract, in words that are the same whatever data shows it. */
  breaks?: string[];
  /** Set where the contract found it, and no comparison. */
  ofContract?: true;
  /** In a table: how many rows show it, and the keys of a few, the one that `a` and `b` are from first. */
  rows?: { count: number; keys: string[] };
}

/** How many differing places were taken as the same, by the reason. */
export interface Masked {
  representation: number;
  noise: number;
  madeValues: number;
  rules: number;
}

/** What comparing two observations showed, before accepted findings are taken into account. */
export interface Judgement {
  differences: Difference[];
  /** Why some or all of the case could not be compared. */
  unverified?: string;
  /** How each side worded its standard error, where only that differs. */
  wording?: { a: string; b: string };
  masked: Masked;
}

/** The differences that share a cause. */
export interface Finding {
  /** The start of `digest`: six digits, or more where another finding starts alike. */
  id: string;
  digest: string;
  kind: DifferenceKind;
  at: string;
  /** How many cases, exchanges or rows show it. */
  count: number;
  /** Set where `count` is of rows: the keys of a few. */
  keys?: string[];
  summary: string;
  endpoints: string[];
  /** The priority cases that show it. */
  priority?: string[];
  /** The worst member. */
  example: { case: string; request: string; a: string; b: string };
}

export function noCounts(): Counts {
  return { matched: 0, accepted: 0, diverged: 0, unverified: 0 };
}

export function nothingMasked(): Masked {
  return { representation: 0, noise: 0, madeValues: 0, rules: 0 };
}

export function addMasked(total: Masked, more: Masked): void {
  total.representation += more.representation;
  total.noise += more.noise;
  total.madeValues += more.madeValues;
  total.rules += more.rules;
}

export function worstVerdict(verdicts: readonly Verdict[]): Verdict {
  if (verdicts.includes('fail')) return 'fail';
  return verdicts.length === 0 || verdicts.includes('unproven') ? 'unproven' : 'pass';
}

/** Why a case is unverified once some of its differences have been dropped. */
export const TOO_MANY_DIFFERENCES = 'it has more differences than can be listed';
