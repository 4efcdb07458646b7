import { distinct, entryOf, groupBy } from '../support/collections.js';
import { dayOf } from '../support/duration.js';
import type { Difference, Outcome } from '../vocabulary/outcome.js';

/** A record that a finding is intended. It covers the change that was seen, where it was seen. */
export interface Acceptance {
  /** Its id, for the reader. What it covers is in the other fields. */
  finding: string;
  summary: string;
  reason: string;
  /** The day on which it was accepted. */
  date: string;
  /** The last day on which it holds. */
  until?: string;
  change: string;
  places: string[];
  /** Absent where it holds for all. */
  endpoints?: string[];
  /** The exact values, by their digest. Absent where the change is a pattern. */
  values?: Record<string, { a: string; b: string }>;
  /** The breaks of the contract that it allows, whatever data shows them. */
  contract?: string[];
  /** The priority case that it covers too. No other covers one. */
  case?: string;
  /** Set where only generated inputs or live traffic showed it, so that a run of the suite need not. */
  beyondSuite?: true;
}

export interface Sighting {
  endpoint: string;
  difference: Difference;
}

/** A finding with more exact values than this needs a rule. */
export const MOST_ACCEPTED_VALUES = 20;

/** What accepting these sightings of one finding covers. */
export function coverOf(sightings: readonly Sighting[]): Omit<Acceptance, 'finding' | 'reason' | 'date' | 'until'> {
  const differences = sightings.map(({ difference }) => difference);
  const { summary, change, at } = differences[0] as Difference;
  const endpoints = distinct(sightings.map(({ endpoint }) => endpoint)).sort();
  // A header that changed at several endpoints comes from something that they all share.
  const everywhere = /^(?:header|cookie):/.test(at) && at !== 'header:content-type' && endpoints.length > 1;
  const values = differences.flatMap(({ values, a, b }) => (values ? [[values, { a, b }] as const] : []));
  const contract = distinct(differences.flatMap(({ breaks = [] }) => breaks)).sort();
  return {
    summary,
    change,
    places: distinct(differences.map((difference) => difference.at)).sort(),
    ...(everywhere ? {} : { endpoints }),
    ...(values.length === differences.length ? { values: Object.fromEntries(values) } : {}),
    ...(contract.length > 0 ? { contract } : {}),
  };
}

/** The accepted findings that are in force. It also tracks which have occurred. */
export class Ledger {
  private readonly byChange: Map<string, Acceptance[]>;
  private readonly byBreak = new Map<string, Acceptance[]>();
  private readonly used = new Set<Acceptance>();

  constructor(
    readonly entries: readonly Acceptance[] = [],
    /** The names of the priority cases. */
    readonly priority: ReadonlySet<string> = new Set(),
  ) {
    this.byChange = groupBy(entries, ({ change }) => change);
    for (const entry of entries)
      for (const name of entry.contract ?? []) entryOf(this.byBreak, name, () => []).push(entry);
  }

  private isExpired({ until }: Acceptance): boolean {
    return until !== undefined && until < dayOf(Date.now());
  }

  private holdsAt(endpoint: string, entry: Acceptance, name?: string): boolean {
    if (name !== undefined && this.priority.has(name) && entry.case !== name) return false;
    return (entry.endpoints?.includes(endpoint) ?? true) && !this.isExpired(entry);
  }

  /** Whether accepted findings have widened the contract by each of these breaks. */
  private allows(endpoint: string, breaks: readonly string[], name?: string): boolean {
    const entries = breaks.map((one) => this.byBreak.get(one)?.find((it) => this.holdsAt(endpoint, it, name)));
    if (entries.includes(undefined)) return false;
    for (const entry of entries) this.used.add(entry as Acceptance);
    return true;
  }

  covers(endpoint: string, { change, at, values, breaks, ofContract }: Difference, name?: string): boolean {
    if (ofContract && breaks && this.allows(endpoint, breaks, name)) return true;
    const entry = this.byChange
      .get(change)
      ?.find(
        (it) =>
          it.places.includes(at) &&
          (it.values === undefined || (values !== undefined && Object.hasOwn(it.values, values))) &&
          this.holdsAt(endpoint, it, name),
      );
    if (entry) this.used.add(entry);
    return entry !== undefined;
  }

  /** The differences that count against B. Once a status or media type is accepted, those behind it are judged. `name` is the case's. */
  open(endpoint: string, differences: readonly Difference[], name?: string): Difference[] {
    const open = differences.filter((difference) => !this.covers(endpoint, difference, name));
    const standing = new Set(open.map(({ kind }) => kind));
    return open.filter(({ behind }) => !behind?.some((kind) => standing.has(kind)));
  }

  get inForce(): Acceptance[] {
    return this.entries.filter((entry) => !this.isExpired(entry));
  }

  get expired(): Acceptance[] {
    return this.entries.filter((entry) => this.isExpired(entry));
  }

  /** The entries that a whole run of the suite should have met, and has not. */
  get unused(): Acceptance[] {
    return this.inForce.filter((entry) => !this.used.has(entry) && !entry.beyondSuite);
  }
}

export function outcomeOf(open: number, differences: number, unverified: boolean): Outcome {
  if (open > 0) return 'diverged';
  if (unverified) return 'unverified';
  return differences > 0 ? 'accepted' : 'matched';
}
