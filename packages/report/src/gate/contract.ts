import { distinct, isCallEndpoint, listed, plural } from '#core';
import { idsIn } from '../open-findings.js';
import type { Criterion, Facts } from './facts.js';
import type { Played } from './golden-cases.js';
import { testCommand } from './suite.js';

const breaksIn = ({ open }: Played): string[] => open.flatMap(({ breaks, finding }) => (breaks ? [finding] : []));

/** Why a run showed nothing of a case's shape. */
function blindness({ unverified, open }: Played): string | undefined {
  return unverified ?? (open.some(({ kind }) => kind === 'status') ? 'B answered with another status' : undefined);
}

/** B's responses keep the frozen contract as it now stands. */
export function contract(facts: Facts): Criterion {
  const { digests, fault, sources } = facts.contract;
  const served = facts.cases.filter(({ endpoint }) => !isCallEndpoint(endpoint));
  const cases = served.map(({ endpoint, played, why }) => {
    const current = played.filter(({ run }) => run.head.contract?.[endpoint] === digests[endpoint]);
    // A run on other data that shows nothing does not undo one that did.
    const telling = current.findLast(
      (it) => breaksIn(it).length > 0 || it.run.head.mode !== 'contract' || !blindness(it),
    );
    return {
      endpoint,
      latest: telling ?? current.at(-1),
      why: played.length > 0 ? 'the contract has changed since' : why,
    };
  });
  const latest = cases.flatMap((it) => it.latest ?? []);
  const broken = latest.map(breaksIn).filter(({ length }) => length > 0);
  const missing = cases.flatMap((it) => (it.latest ? [] : [it.why]));
  const blind = latest.flatMap((it) => blindness(it) ?? []);
  const accepted = latest.filter(({ differences }) => differences.some(({ breaks }) => breaks)).length;

  const criterion = (verdict: Criterion['verdict'], detail: string, command?: string): Criterion => ({
    name: 'contract',
    verdict,
    detail,
    command,
  });
  const of = (count: number): string => `${count} of ${plural(cases.length, 'answer')}`;
  if (facts.goldens.length === 0) return criterion('unproven', 'there are no goldens to infer it from', 'equiv record');
  if (cases.length === 0) return { ...criterion('pass', 'no golden has an answer here'), unexamined: true };
  if (broken.length > 0) {
    const ids = distinct(broken.flat()).map(idsIn(facts.standing));
    return criterion('fail', `${of(broken.length)} broke it: ${listed(ids, 5)}`, `equiv show ${ids[0]}`);
  }
  if (fault) {
    const [why = fault, command] = fault.split('. Run: ');
    return criterion('unproven', why, command);
  }
  const rerun = (detail: string): Criterion => criterion('unproven', detail, testCommand(facts));
  if (missing.length > 0) return rerun(`${of(missing.length)} must be checked: ${listed(distinct(missing), 2)}`);
  if (blind.length > 0) return rerun(`${of(blind.length)} showed no shape: ${listed(distinct(blind), 1)}`);
  const endpoints = plural(distinct(cases.map(({ endpoint }) => endpoint)).length, 'endpoint');
  const kept = `${sources.length > 0 ? `${listed(sources)} and ` : ''}the inferred schemas`;
  return criterion(
    'pass',
    `${plural(cases.length, 'answer')} at ${endpoints} kept ${kept}${accepted > 0 ? `, ${accepted} of them as accepted` : ''}`,
  );
}
