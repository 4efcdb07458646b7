import {
  type Answer,
  canonical,
  excerptsOf,
  fieldName,
  isFields,
  type Key,
  lineOf,
  listed,
  plural,
  printPlace,
  type Step,
  totalOf,
} from '#core';
import { acceptedChanges } from './accepted-changes.js';
import type { Change } from './change.js';
import { changesAt } from './changes.js';
import { FlowSoFar, randomTokens, Sightings } from './made.js';
import type { Audit, AuditCounts } from './model.js';
import { ENGINE, nameOf } from './offenders.js';
import { affordable, type Sample, sampleOf, workAt } from './sample.js';
import { type Cell, Scoreboard } from './score.js';
import type { Site } from './sites.js';
import { Specimen } from './specimen.js';
import { passes, RuleSets, type Suite, type Suspect, Trial } from './trial.js';

const QUICK = { cases: 300, bytes: 200_000, work: 600_000 };

/** Whether a mutant is a right answer: one of the values or orders that A gives, or the very value that was accepted. */
function isRightBy(suspect: Suspect, { kind }: Change): boolean {
  if (suspect.kind !== 'noise') return suspect.kind === 'accepted' && suspect.entry.values !== undefined;
  return kind === 'order' || 'flips' in suspect.noise || 'oneOf' in suspect.noise;
}

function sectionOf([part]: readonly Key[]): Cell['section'] {
  return part === 'status' ? part : /^(?:header:|cookie:|stderr$)/.test(`${part}`) ? 'head' : 'body';
}

/** Findings name a cookie as a whole, and the audit each attribute. */
function placeOf({ path, at }: Site, change: Change): string {
  if (change.path?.length === 1) return `${change.path[0]}`.replace(/^body$/, at);
  return `${path[0]}`.startsWith('cookie:') ? printPlace(path, false) : at;
}

/** One answer while it is being mutated. */
interface Subject {
  step: Step;
  endpoint: string;
  specimen: Specimen;
  trial: Trial;
  /** Why it cannot be audited in full. */
  doubt?: string;
}

class Auditor {
  private readonly board = new Scoreboard();
  private readonly ruleSets: RuleSets;
  private readonly sample: Sample;
  private readonly sightings: Sightings;
  private readonly counts: AuditCounts;
  /** The names of the cases that something is to be said of. */
  private readonly large: string[] = [];
  private readonly flattened: string[] = [];
  private readonly unmapped: string[] = [];
  private readonly untried: Set<string>;

  constructor(private readonly suite: Suite) {
    this.ruleSets = new RuleSets(suite.rules);
    this.sample = sampleOf(suite, this.ruleSets);
    const tokens = [...this.sample.sites.keys()].flatMap((step) => randomTokens(step, step.observation as Answer));
    this.sightings = new Sightings(suite.goldens, tokens);
    this.counts = { cases: this.sample.cases, mutated: 0, mutants: 0, caught: 0, escaped: 0, unverified: 0 };
    const patterns = suite.accepted.filter(
      ({ values, endpoints }) => !values && (endpoints?.some(suite.inScope) ?? true),
    );
    this.untried = new Set(patterns.map(({ finding }) => finding));
  }

  get work(): number {
    return totalOf([...this.sample.sites], ([step, sites]) =>
      totalOf(sites, (site) => workAt(site, step.observation as Answer)),
    );
  }

  run(): Audit {
    const { suite, sample, sightings } = this;
    for (const { cases } of suite.goldens) {
      const flow = new FlowSoFar(suite.endpoints);
      const last = cases.findLastIndex((step) => sample.sites.has(step));
      for (const [index, step] of cases.slice(0, last + 1).entries()) {
        const { observation } = step;
        if (observation.kind !== 'answer') continue;
        const sites = sample.sites.get(step);
        if (sites) this.mutate(step, observation, sites, flow);
        const twin = index < last && sightings.twin(step, observation);
        if (twin) flow.add(step, twin);
      }
    }
    const { score, offenders, endpoints } = this.board.result(suite.endpoints);
    return { score, counts: this.counts, offenders, endpoints, unaudited: sample.unaudited, notices: this.notices() };
  }

  private notices(): string[] {
    const { large, unmapped, untried } = this;
    const notices = [...this.sample.notices];
    if (large.length > 0) notices.push(`Sampled the large ${large.length > 1 ? 'bodies' : 'body'} of ${listed(large)}`);
    if (this.flattened.length > 0)
      notices.push(
        `Mutated only as text, so that rules for places inside it were not measured: the body of ${listed(this.flattened)}`,
      );
    if (unmapped.length > 0)
      notices.push(
        `map.response takes B's shape, so what it hides was not measured in ${plural(unmapped.length, 'case')}: ${listed(unmapped)}`,
      );
    if (untried.size > 0) notices.push(`No mutant fitted the pattern of the accepted ${listed([...untried])}`);
    return notices;
  }

  private mutate(step: Step, answer: Answer, all: readonly Site[], flow: FlowSoFar): void {
    const { suite } = this;
    const { name, request } = step;
    const endpoint = suite.endpoints.of(request).name;
    const paths = all.map(({ path }) => path);
    const specimen = new Specimen(answer, request.url, paths);
    const trial = new Trial(suite, this.ruleSets, { ...step, observation: specimen.answer }, flow);
    const subject: Subject = { step, endpoint, specimen, trial };
    const itself = trial.judge(specimen.answer);
    if (passes(itself.outcome)) {
      const sites = affordable(all, specimen.answer);
      this.counts.mutated++;
      if (specimen.shortened || sites.length < all.length) this.large.push(name);
      if (specimen.flattened) this.flattened.push(name);
      if (suite.map && !trial.mapped && !answer.ending) this.unmapped.push(name);
      for (const site of sites) this.mutateAt(site, subject);
    } else subject.doubt = itself.reason ?? "A's own answer does not match it";
    if (subject.doubt) this.sample.unaudited.push({ case: name, endpoint, reason: subject.doubt });
  }

  private mutateAt(found: Site, subject: Subject): void {
    const { step, endpoint, specimen } = subject;
    const { accepted, buildHeader } = this.suite;
    const part = `${found.path[0]}`;
    const isRaw = specimen.raw.has(part);
    if ((isRaw && found.path.length > 1) || part === `header:${buildHeader}`) return;
    const site = isRaw ? { ...found, format: 'text' } : found;
    for (const change of changesAt(site, specimen, (token) => this.sightings.isKnown(token, step)))
      this.attempt(change, site, subject, false);
    for (const entry of accepted)
      if (!entry.values && (entry.endpoints?.includes(endpoint) ?? true))
        for (const change of acceptedChanges(entry, site, specimen)) this.attempt(change, site, subject, true);
  }

  /** A guess at an accepted pattern counts only if it fits. Most miss, and being caught earns them nothing. */
  private attempt(change: Change, site: Site, subject: Subject, isGuess: boolean): void {
    const { counts, board } = this;
    const { step, endpoint, specimen, trial } = subject;
    const path = change.path ?? site.path;
    const mutant = specimen.with(path, change.value);
    const { outcome, reason } = trial.judge(mutant);
    if (isGuess && outcome !== 'accepted') return;
    const cell: Cell = { endpoint, section: sectionOf(path), at: placeOf(site, change), change: change.kind };
    if (outcome === 'diverged') {
      board.tried(cell);
      counts.caught++;
    } else if (outcome === 'unverified') {
      subject.doubt ??= reason;
      counts.unverified++;
    } else {
      if (specimen.isRespelledBy(mutant)) return;
      const guilty = trial.blame(mutant);
      if (guilty.some((suspect) => isRightBy(suspect, change))) return;
      for (const suspect of guilty) if (suspect.kind === 'accepted') this.untried.delete(suspect.entry.finding);
      board.escaped(cell, guilty.length > 0 ? guilty.map(nameOf) : [ENGINE], () => {
        // An element is shown as markup only in a list.
        const [was, now] = [specimen.valueAt(path), change.value].map((it) =>
          site.markup && isFields(it) ? [it] : it,
        );
        const [a, b] = excerptsOf(
          [was, now],
          [canonical(was), canonical(now)],
          site.markup ? fieldName(path) : undefined,
        );
        return {
          summary: `${cell.at} ${change.words}`,
          example: { case: step.name, request: lineOf(step.request), a, b },
        };
      });
      counts.escaped++;
    }
    counts.mutants++;
  }
}

/** Mutates A's recorded answers, and judges each mutant as an answer of B. It does no I/O. */
export const auditSuite = (suite: Suite): Audit => new Auditor(suite).run();

/** The same, if it takes only a moment. */
export function auditIfQuick(suite: Suite): Audit | undefined {
  const steps = suite.goldens.flatMap(({ cases }) => cases);
  const bytes = totalOf(steps, ({ observation: a }) => (a.kind === 'answer' ? a.body.length : 0));
  if (steps.length > QUICK.cases || bytes > QUICK.bytes) return undefined;
  const auditor = new Auditor(suite);
  return auditor.work > QUICK.work ? undefined : auditor.run();
}
