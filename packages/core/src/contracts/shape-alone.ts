import { describe } from '../findings/describe.js';
import { formatOf } from '../formats/body.js';
import { essenceOf } from '../formats/media-type.js';
import { queryOf } from '../http/route.js';
import { groupBy } from '../support/collections.js';
import { percentDecode } from '../support/text.js';
import { isFields, type Value } from '../values/value.js';
import { LIMITS } from '../vocabulary/limits.js';
import type { Answer } from '../vocabulary/observation.js';
import { type Difference, type DifferenceKind, type Judgement, nothingMasked } from '../vocabulary/outcome.js';
import { type Compared, isOfHead, NOT_JSON, withBreakOfHead, withDifferences } from './beside-comparison.js';
import { type ContractChecker, type Kind, kindOfAnswer } from './checker.js';
import { differencesOf } from './differences.js';
import { observe } from './observe.js';
import { jsonOf } from './responses.js';
import { mayBeData } from './statuses.js';
import { emptyMainList, Gaps, recordNotFound } from './unshown.js';
import { placeIn } from './violation.js';

interface Shaped {
  judgement: Judgement;
  /** Set where both sides gave JSON with one status. */
  bodies?: { kind: Kind; a: Value; b: Value };
}

const doubting = (judgement: Judgement, reason: string | undefined): Judgement => ({
  ...judgement,
  unverified: judgement.unverified ?? reason,
});

const emptyOnB = (place: string): string => `${place} is empty on B, which shows nothing of the shape of its items`;

const nestsDeeper = (value: Value, levels: number): boolean =>
  levels < 0 ||
  ((Array.isArray(value) || isFields(value)) && Object.values(value).some((it) => nestsDeeper(it, levels - 1)));

/** Adds where a body of B breaks the schema of `kind`. */
function withBreaches(checker: ContractChecker, compared: Compared, kind: Kind, body: Value, judgement: Judgement) {
  const { endpoint, step } = compared;
  const { breaches, unknown, ruled } = checker.check(kind, body, step);
  // Cases are not kept apart, since one cause would be a finding in each. An endpoint's only case loses nothing by it.
  const apart = checker.steps.get(endpoint)?.length === 1 ? compared.apart : undefined;
  const behind = judgement.differences.flatMap(({ kind, a, b }): DifferenceKind[] =>
    kind === 'media-type' || a[0] !== b[0] ? [kind] : [],
  );
  const own = differencesOf(breaches, { endpoint, apart, markup: false, tree: true });
  return doubting(
    withDifferences(
      { ...judgement, masked: { ...judgement.masked, rules: ruled } },
      behind.length > 0 ? own.map((it) => ({ ...it, behind })) : own,
    ),
    unknown &&
      `${unknown} breaks the contract, and only the same data could show whether a rule or A's noise allows it`,
  );
}

/** B's data gave the request another outcome. B's answer is still held to what the contract has for that one. */
function onOtherData(checker: ContractChecker, compared: Compared, a: Answer, b: Answer): Judgement {
  const reason = `B answered ${b.status} where A answered ${a.status}, which other data could explain`;
  const judgement = { differences: [], unverified: reason, masked: nothingMasked() };
  const body = b.status < 300 ? jsonOf(b) : undefined;
  return body === undefined
    ? judgement
    : withBreaches(checker, compared, kindOfAnswer(compared.endpoint, b), body, judgement);
}

function notJson({ endpoint, apart }: Compared, a: Answer, b: Answer, behind: boolean): Difference {
  const [ours, theirs] = [a, b].map(({ body }) => body.toString('utf8', 0, 200));
  const unlike = { kind: 'value', path: ['body'], a: ours, b: theirs, words: 'is not valid JSON on B' } as const;
  const difference = describe(unlike, { endpoint, apart, markup: false, tree: false });
  const standing: DifferenceKind[] = ['status', 'media-type'];
  return { ...difference, values: NOT_JSON, breaks: [NOT_JSON], ofContract: true, ...(behind && { behind: standing }) };
}

const bodiesOf = (kind: Kind, a: Value | undefined, b: Value | undefined): Shaped['bodies'] =>
  a === undefined || b === undefined ? undefined : { kind, a, b };

function shapeOf(checker: ContractChecker, compared: Compared): Shaped {
  const { step, endpoint, read, b } = compared;
  const { observation: a, request } = step;
  const differences = compared.judgement.differences.filter(isOfHead).map((it) => withBreakOfHead(it, compared));
  const head = { differences, unverified: compared.judgement.unverified, masked: nothingMasked() };
  if (a.kind !== 'answer' || b.kind !== 'answer' || a.status === 429) return { judgement: head };
  if (head.unverified && differences.length === 0) return { judgement: head };
  // An empty list may be a 204 and a new record a 201, where A too gives both.
  const alsoOfA = a.status < 300 && b.status < 300 && checker.isGivenByA(kindOfAnswer(endpoint, b));
  if (a.status !== b.status && (alsoOfA || mayBeData(a.status, b.status, request, read)))
    return { judgement: onOtherData(checker, compared, a, b) };
  if (a.body.equals(b.body))
    return { judgement: head, bodies: bodiesOf(kindOfAnswer(endpoint, a), jsonOf(a), jsonOf(b)) };
  const [ours, theirs] = [jsonOf(a), jsonOf(b)];
  if (ours === undefined) {
    const format = formatOf(essenceOf(a));
    const unread = format && format.name !== 'html' && a.body.length > 0;
    return { judgement: doubting(head, unread ? `the contract has no schema for ${essenceOf(a)}` : undefined) };
  }
  if (theirs === undefined)
    return { judgement: withDifferences(head, [notJson(compared, a, b, differences.length > 0)]) };
  const kind = kindOfAnswer(endpoint, a);
  const missing = recordNotFound(ours, theirs);
  if (missing) return { judgement: doubting(head, `${placeIn(missing)} is null on B, which other data could explain`) };
  const empty = emptyMainList(ours, theirs);
  const unseen = emptyMainList(theirs, ours);
  const reason =
    (nestsDeeper(theirs, LIMITS.schemaDepth)
      ? `its body nests deeper than the ${LIMITS.schemaDepth} levels of a contract`
      : undefined) ??
    (empty && emptyOnB(placeIn(empty))) ??
    (unseen && !checker.hasItems(kind, unseen)
      ? `${placeIn(unseen)} is empty in every golden, so the contract has nothing to hold B's items to`
      : undefined);
  return {
    judgement: doubting(withBreaches(checker, compared, kind, theirs, head), reason),
    bodies: { kind, a: ours, b: theirs },
  };
}

/** Judges one answer by its shape alone. It need not show every field that the contract allows. */
export const judgeShape = (checker: ContractChecker, compared: Compared): Judgement =>
  shapeOf(checker, compared).judgement;

/**
 * Judges the answers of a B that holds other data, by their shape alone. Each comes with the judgement of its head.
 * What no answer of B shows leaves the first case in which A shows it unverified.
 */
export function judgeShapes(checker: ContractChecker, all: readonly Compared[]): Judgement[] {
  const shaped = all.map((compared) => shapeOf(checker, compared));
  const samples = shaped.flatMap(({ bodies }, index) => (bodies ? [{ ...bodies, index }] : []));
  const gaps = new Gaps(({ index }, field) => {
    const query = queryOf(all[index]?.step.request.url ?? '');
    return percentDecode(query).split(/\W+/).includes(field);
  });
  for (const own of groupBy(samples, ({ kind }) => JSON.stringify(kind)).values()) {
    const side = (name: 'a' | 'b') =>
      observe(own.map((it) => ({ value: it[name], shownBy: { source: '', name: '', index: it.index } })));
    gaps.add(side('a'), side('b'), own[0]?.kind.endpoint ?? '');
  }
  const judgements = shaped.map(({ judgement }) => judgement);
  for (const { path, list, shownBy } of gaps.unshown) {
    const judgement = judgements[shownBy.index] as Judgement;
    const place = placeIn(path);
    // A field that is lost or null against the contract is a finding, and once accepted needs no proof.
    const reported = judgement.differences.some(({ breaks }) => breaks?.some((it) => it.startsWith(`${place} `)));
    if (reported || checker.ignores(all[shownBy.index]?.endpoint ?? '', path)) continue;
    const reason = list ? emptyOnB(place) : `no answer of B has a value at ${place}, so its shape there is unknown`;
    judgements[shownBy.index] = doubting(judgement, reason);
  }
  return judgements;
}
