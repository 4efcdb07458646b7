import { distinct, listed, plural, totalOf } from '#core';
import type { Criterion, GroupResult } from '../gate/result.js';
import type { PlanOrder, PlanSources } from './model.js';
import { type Order, Precedence } from './orders.js';

type State = Pick<PlanOrder, 'done' | 'status' | 'findings'>;

/** The rest of the gate needs a deployed B, and is the cutover's. */
const OF_ORDER = ['suite', 'contract', 'coverage', 'findings', 'evidence'];

const unmet = (criteria: readonly Criterion[]): string[] =>
  criteria.filter(({ verdict }) => verdict !== 'pass').map(({ name }) => name);
const pending = (status: string): State => ({ done: false, status, findings: [] });

function ofGroups(groups: readonly GroupResult[]): State {
  const endpoints = groups.flatMap((group) => group.endpoints);
  const sum = (key: keyof (typeof endpoints)[number]['suite']): number => totalOf(endpoints, ({ suite }) => suite[key]);
  const findings = distinct(endpoints.flatMap((it) => it.findings));
  const open = distinct(groups.flatMap(({ criteria }) => unmet(criteria))).filter((name) => OF_ORDER.includes(name));
  const lacking = endpoints.filter(({ covered, outOfScope }) => !covered && !outOfScope).length;
  const words = [
    sum('cases') > 0 &&
      (sum('missing') === sum('cases')
        ? 'no run counts yet'
        : `${sum('matched') + sum('accepted')} of ${plural(sum('cases'), 'case')} passing`),
    sum('unverified') > 0 && `${sum('unverified')} unverified`,
    findings.length > 0 && `open: ${listed(findings)}`,
    open.includes('coverage') && `${plural(lacking, 'endpoint')} to record`,
  ].filter(Boolean);
  const isExplained = sum('matched') + sum('accepted') < sum('cases') || words.length > 1;
  if (open.length > 0 && !isExplained && !open.includes('coverage'))
    words.push(`the gate still lacks: ${open.join(', ')}`);
  return { done: open.length === 0, status: words.join('; ') || 'out of scope', findings };
}

function stateOf(
  { kind, subject, gate: command = '' }: Order,
  { evidence, checks }: PlanSources,
  unguarded: number,
): State {
  if (!evidence) return pending('');
  const { gate, signed } = evidence;
  if (kind === 'checkpoint') {
    if (!checks.some(({ id }) => id === subject)) return pending('its check has left the config');
    return signed.includes(subject as string)
      ? { done: true, status: 'signed', findings: [] }
      : pending('not signed for this build');
  }
  if (kind === 'data') {
    const { verdict, unexamined, detail = '' } = gate.criteria.find(({ name }) => name === 'data') ?? {};
    return { done: verdict === 'pass' && !unexamined, status: detail, findings: [] };
  }
  if (kind === 'cutover') {
    if (gate.verdict !== 'pass') return pending(`the gate still lacks: ${unmet(gate.criteria).join(', ')}`);
    return unguarded > 0
      ? pending(`${plural(unguarded, 'silent behaviour')} with no check`)
      : { done: true, status: 'the gate passes', findings: [] };
  }
  // People's own order is shown to be done only where its whole gate is one that leaves evidence.
  const name = subject ?? /^(?:npx )?equiv test --group[ =]([\w.-]+)$/.exec(command)?.[1];
  const groups = gate.groups.filter((it) => it.name === name);
  if (groups.length > 0) return ofGroups(groups);
  return pending(kind === 'group' ? 'its group has no golden any more' : 'its gate leaves no evidence: run it to tell');
}

/** The orders with what the evidence shows of each. `unguarded` counts the silent behaviours that lead to no check. */
export function progressOf(orders: readonly Order[], sources: PlanSources, unguarded: number): PlanOrder[] {
  const precedence = new Precedence(orders);
  return orders.map((order) => ({
    name: order.name,
    kind: order.kind,
    line: order.line,
    owns: order.owns?.values ?? [],
    needs: precedence.of(order.name),
    exclusive: order.exclusive?.values ?? [],
    gate: order.gate,
    criteria: order.criteria.map(({ words }) => words),
    ...stateOf(order, sources, unguarded),
  }));
}
