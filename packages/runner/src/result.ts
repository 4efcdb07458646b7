import {
  addMasked,
  type Counts,
  distinct,
  type Finding,
  FindingList,
  idsAmong,
  lineOf,
  type Masked,
  noCounts,
  nothingMasked,
  type Outcome,
  type RunEvent,
  type Verdict,
} from '#core';

export interface CaseResult {
  name: string;
  endpoint: string;
  outcome: Outcome;
  /** The ids of its open findings. */
  findings: string[];
  reason?: string;
  /** Set for a priority case. These come first. */
  priority?: true;
}

export interface RunResult {
  verdict: Verdict;
  counts: Counts;
  cases: CaseResult[];
  findings: Finding[];
  masked: Masked;
  notices: string[];
}

/** Follows a run's events, and adds them up to its result. */
export class Tally {
  private readonly counts = noCounts();
  private readonly cases: CaseResult[] = [];
  private readonly findings = new FindingList();
  private readonly masked = nothingMasked();
  private readonly notices: string[] = [];
  private doubted = false;

  readonly follow = (event: RunEvent): void => {
    if (event.type === 'notice') {
      this.notices.push(event.message);
      this.doubted ||= event.doubt === true;
    }
    if (event.type !== 'case') return;
    const { name, endpoint, outcome, open, reason, priority } = event;
    this.counts[outcome]++;
    this.cases.push({
      name,
      endpoint,
      outcome,
      findings: distinct(open.map(({ finding }) => finding)),
      ...(reason && { reason }),
      ...(priority && { priority }),
    });
    addMasked(this.masked, event.judgement.masked);
    if (open.length === 0) return;
    this.findings.add(open, { endpoint, case: name, request: lineOf(event.sample().request), count: 1, priority });
  };

  get result(): RunResult {
    const { counts, masked, notices } = this;
    const findings = this.findings.sorted;
    const idOf = idsAmong(findings.map(({ digest }) => digest));
    const cases = this.cases
      .map((it) => (it.findings.length > 0 ? { ...it, findings: it.findings.map(idOf) } : it))
      .sort((one, other) => Number(!one.priority) - Number(!other.priority));
    const thin = counts.unverified > 0 || cases.length === 0 || this.doubted;
    const verdict = counts.diverged > 0 ? 'fail' : thin ? 'unproven' : 'pass';
    return { verdict, counts, cases, findings, masked, notices };
  }
}
