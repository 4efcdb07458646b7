import { isTableEndpoint } from '../places/table.js';
import { distinct, entryOf } from '../support/collections.js';
import { plural } from '../support/text.js';
import type { Difference, DifferenceKind, Finding } from '../vocabulary/outcome.js';
import { idsAmong } from './ids.js';

/** Worst first. */
const SEVERITY: readonly DifferenceKind[] = [
  'no-answer',
  'status',
  'unrecorded-call',
  'call',
  'calls',
  'media-type',
  'made-value',
  'items',
  'value',
  'lost',
  'type',
  'renamed',
  'pattern',
  'clock',
  'format',
  'order',
  'added',
];

export interface Member {
  endpoint: string;
  case: string;
  request: string;
  /** How many cases or exchanges it stands for. */
  count: number;
  /** Whether it is a priority case. */
  priority?: boolean;
}

type Gathered = Omit<Finding, 'id'> & { seenAt: Set<string> };

const gap = ({ a, b }: { a: string; b: string }): number => Math.abs(Number(a) - Number(b)) || 0;

/** How many cases, rows or tables show a finding, in words. */
export function spreadOf({ count, keys, endpoints }: Pick<Finding, 'count' | 'keys' | 'endpoints'>): string {
  return plural(count, keys ? 'row' : endpoints.every(isTableEndpoint) ? 'table' : 'case');
}

/** Gathers differences into findings. */
export class FindingList {
  private readonly findings = new Map<string, Gathered>();

  get size(): number {
    return this.findings.size;
  }

  has(digest: string): boolean {
    return this.findings.has(digest);
  }

  add(differences: readonly Difference[], member: Member): void {
    const counted = new Set<string>();
    for (const { finding: digest, kind, at, summary, a, b, rows } of differences) {
      const request = rows?.keys[0] ? `${member.request} ${rows.keys[0]}` : member.request;
      const example = { case: member.case, request, a, b };
      const finding = entryOf(
        this.findings,
        digest,
        (): Gathered => ({
          digest,
          kind,
          at,
          count: 0,
          summary,
          endpoints: [],
          example,
          seenAt: new Set<string>(),
        }),
      );
      if (gap(example) > gap(finding.example)) Object.assign(finding, { at, summary, example });
      finding.seenAt.add(member.endpoint);
      if (member.priority) finding.priority = distinct([...(finding.priority ?? []), member.case]);
      if (rows) finding.keys ??= rows.keys;
      if (rows || !counted.has(digest)) finding.count += member.count * (rows?.count ?? 1);
      counted.add(digest);
    }
  }

  /** Those of priority cases first, and then the worst: the status, then the body, then headers, each by kind and by how often. */
  get sorted(): Finding[] {
    const rank = ({ kind, at, priority }: Finding): number =>
      (priority ? 0 : 1000) +
      SEVERITY.indexOf(kind) +
      (/^(?:header|cookie):/.test(at) && kind !== 'media-type' ? 100 : 0);
    const idOf = idsAmong(this.findings.keys());
    return [...this.findings.values()]
      .map(({ seenAt, ...finding }) => ({ id: idOf(finding.digest), ...finding, endpoints: [...seenAt].sort() }))
      .sort((one, other) => rank(one) - rank(other) || other.count - one.count || (one.id < other.id ? -1 : 1));
  }
}
