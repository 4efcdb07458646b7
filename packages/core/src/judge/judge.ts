import { endingOf, SUCCESS } from '../calls/call.js';
import { type At, type Attached, Comparison, noiseTree } from '../compare/comparison.js';
import { compareValues } from '../compare/walk.js';
import { compareOutgoing } from '../effects/compare-calls.js';
import { pairReplies } from '../effects/dependency-values.js';
import { compareRows } from '../effects/rows/compare-rows.js';
import { whyUnread, withoutRows } from '../effects/rows/unread.js';
import { whyUnplayable } from '../effects/write-reply.js';
import { View } from '../http/view.js';
import { MadeValues } from '../made/made-values.js';
import { descend, type PlaceTree, select } from '../places/place-tree.js';
import type { RuleSet } from '../rules/rule-set.js';
import type { NoiseRule } from '../vocabulary/golden.js';
import { whyTooMuch } from '../vocabulary/limits.js';
import { type Answer, headerOf, type Observation } from '../vocabulary/observation.js';
import { type Difference, type DifferenceKind, type Judgement, nothingMasked } from '../vocabulary/outcome.js';
import { isCallPart } from '../vocabulary/part-names.js';
import type { Rule } from '../vocabulary/rule.js';
import { compareBodies } from './bodies.js';
import { haveIdenticalHeads, headsOf, isRespelled } from './heads.js';
import { compareParts } from './parts.js';
import { compareRowSets } from './row-sets.js';
import { compareStrictly } from './strict.js';
import { doubtUnseen } from './unseen.js';

export interface JudgeOptions {
  endpoint: string;
  /** The request's path and query, which relative links start from. */
  url: string;
  rules: RuleSet;
  noise?: readonly NoiseRule[];
  /** The flow's made values so far. Default: none. */
  made?: MadeValues;
  /** Keeps this case's changes of value apart from other cases' at the endpoint. */
  apart?: string;
  /** Whether the case is a write. Default: false. */
  wrote?: boolean;
  /** The header in which each side names its build. */
  buildHeader?: string;
  /** Whether both sides' secrets were digested with one key. Default: true. */
  sameKey?: boolean;
}

const cannotJudge = (unverified: string): Judgement => ({ differences: [], unverified, masked: nothingMasked() });

/** Compares one part by the walk, and reports any difference as one of `kind`. Says whether there was one. */
function compareAs(
  comparison: Comparison,
  kind: 'status' | 'media-type',
  part: string,
  a: string | number | undefined,
  b: typeof a,
  root: At,
  remark?: string,
): boolean {
  comparison.path.push(part);
  const differs =
    a !== b && !comparison.trial(() => compareValues(comparison, a, b, descend(root, part, a ?? b)), true);
  if (differs) comparison.differ(kind, () => [a, b], remark);
  comparison.path.pop();
  return differs;
}

/** Ends a sentence about two media types, where the larger news is that one side sent nothing. */
function onlyBody({ body: a }: Answer, { body: b }: Answer): string | undefined {
  return (a.length === 0) === (b.length === 0) ? undefined : `, and only ${a.length > 0 ? 'A' : 'B'} has a body`;
}

function putBehind(differences: readonly Difference[], kind: DifferenceKind): void {
  for (const difference of differences) difference.behind = [...(difference.behind ?? []), kind];
}

/** What the sides did besides answering. It comes after the body, which pairs the ids that it repeats. */
function compareTheRest(comparison: Comparison, a: View, b: View, root: At, strict: readonly Rule[]): void {
  if (!a.answer.parts && !b.answer.parts) return;
  const isStrict = (part: string): boolean => strict.some(({ at }) => select({ [part]: null }, at).length > 0);
  compareOutgoing(comparison, a.answer, b.answer, root);
  compareRows(comparison, a, b, root);
  compareParts(comparison, a, b, root, isStrict);
}

const isUnrecorded = ({ kind }: Difference): boolean => kind === 'unrecorded-call';

/** Another ending stands for all the rest, but for a call with no recording: the error that B got for that may be its cause. */
function putBehindStatus(differences: readonly Difference[]): void {
  if (!differences.some(isUnrecorded)) putBehind(differences.slice(1), 'status');
  else
    putBehind(
      differences.slice(1).filter(({ at }) => !isCallPart(at)),
      'status',
    );
}

/** What a command, a function or a database did. Another ending stands for all the rest. */
function compareCalls(comparison: Comparison, a: View, b: View, root: At, strict: readonly Rule[]): void {
  const newEnding = compareAs(comparison, 'status', 'status', endingOf(a.answer), endingOf(b.answer), root);
  // A statement that fails gives nothing else.
  if (comparison.setting.ending === 'result' && (endingOf(a.answer) === SUCCESS) !== (endingOf(b.answer) === SUCCESS))
    return;
  if (!compareRowSets(comparison, a, b, root)) compareBodies(comparison, a, b, root);
  compareStrictly(comparison, a, b, strict);
  compareTheRest(comparison, a, b, root, strict);
  if (a.answer.ending?.at === 'outcome') for (const view of [a, b]) doubtUnseen(comparison, view, root);
  if (newEnding) putBehindStatus(comparison.differences);
}

function compareAnswers(comparison: Comparison, ours: Answer, theirs: Answer, options: JudgeOptions): void {
  const { tree, strict, passesIdentical } = options.rules.for(options.endpoint);
  const onlyBodies = passesIdentical && haveIdenticalHeads(ours, theirs, options.buildHeader);
  if (onlyBodies && (ours.body === theirs.body || ours.body.equals(theirs.body))) return;
  const [a, b] = [new View(ours, options.url), new View(theirs, options.url)];
  const roots = [tree, noiseTree(options.noise ?? [])].filter((it) => it !== undefined) as PlaceTree<Attached>[];
  const root = roots.length > 0 ? roots : undefined;
  if (onlyBodies && !ours.rowSet) {
    compareBodies(comparison, a, b, root);
    return;
  }
  if (ours.ending) {
    compareCalls(comparison, a, b, root, strict);
    return;
  }
  const { differences } = comparison;
  const heads = headsOf(a, b, options.buildHeader);

  const newStatus = compareAs(comparison, 'status', 'status', ours.status, theirs.status, root);
  const [typeA, typeB] = heads.map((head) => (head['header:content-type'] as string | undefined)?.split(';')[0]);
  const newType = compareAs(
    comparison,
    'media-type',
    'header:content-type',
    typeA,
    typeB,
    root,
    onlyBody(ours, theirs),
  );
  if (typeA !== typeB) for (const head of heads) delete head['header:content-type'];

  // The body comes first: it pairs the ids that headers such as Location repeat.
  const beforeBody = differences.length;
  compareBodies(comparison, a, b, root);
  if (newType) putBehind(differences.slice(beforeBody), 'media-type');
  const beforeHead = differences.length;
  compareValues(comparison, heads[0], heads[1], root);
  if (differences.length === beforeHead && isRespelled(ours, theirs)) comparison.masked.representation++;
  compareStrictly(comparison, a, b, strict);
  compareTheRest(comparison, a, b, root, strict);
  if (newStatus && Math.floor(ours.status / 100) !== Math.floor(theirs.status / 100)) putBehindStatus(differences);
}

/** Why an answer that matches A's may not be B's own. */
function doubtAbout(a: Answer, b: Answer, buildHeader: string | undefined): string | undefined {
  if (!buildHeader) return undefined;
  const build = headerOf(b.headers, buildHeader);
  if (build === undefined) return `B's answer lacks the ${buildHeader} header, so a gateway may have fallen back to A`;
  return build === headerOf(a.headers, buildHeader)
    ? `B's answer names the build of A, so a gateway may have fallen back to A`
    : undefined;
}

/** A title or a lost semicolon makes both databases refuse a statement alike, and then nothing in it was compared. */
function whyUnparsed(a: Answer, b: Answer): string | undefined {
  if (a.ending?.at !== 'result' || a.ending.text !== 'a syntax error' || b.ending?.text !== a.ending.text)
    return undefined;
  return 'both sides found a syntax error in the statement. Look for a missing semicolon, a title with no -- before it, or typographic quotes and spaces';
}

/** Compares what A and B did for one case. Both observations have been through `Redactor`. */
export function judge(a: Observation, b: Observation, options: JudgeOptions): Judgement {
  if (a.kind === 'unobserved') return cannotJudge(a.reason);
  if (b.kind === 'unobserved') return cannotJudge(b.reason);
  if (a.kind === 'failure')
    return cannotJudge(`${b.kind === 'failure' ? 'neither side answered' : 'A did not answer'}: ${a.reason}`);
  if (a.status === 429) return cannotJudge('A answered 429: it was limiting the rate');
  const unplayable = whyUnplayable(a);
  if (unplayable) return cannotJudge(unplayable);
  const { endpoint, apart, made = new MadeValues(), wrote = false, sameKey = true } = options;
  made.began ??= { a: a.time, b: b.time };
  const comparison = new Comparison({
    endpoint,
    apart,
    made,
    wrote,
    sameKey,
    transforms: options.rules.for(endpoint).transforms,
    markup: false,
    tree: false,
    ending: a.ending?.at,
    calls: { a, b },
  });
  if (b.kind === 'failure') {
    comparison.path.push('status');
    comparison.differ('no-answer', () => [endingOf(a), b.reason], `B did not answer: ${b.reason}`);
  } else {
    pairReplies(a, b, made, endpoint);
    const unread = whyUnread(a) ?? whyUnread(b);
    try {
      if (unread) compareAnswers(comparison, withoutRows(a), withoutRows(b), options);
      else compareAnswers(comparison, a, b, options);
    } catch (error) {
      comparison.cannotJudge(whyTooMuch(error));
    }
    if (comparison.differences.some(isUnrecorded))
      putBehind(
        comparison.differences.filter(({ at }) => !isCallPart(at)),
        'unrecorded-call',
      );
    comparison.unverified ??= unread ?? whyUnparsed(a, b) ?? doubtAbout(a, b, options.buildHeader);
  }
  const { differences, unverified, masked, wording } = comparison;
  return { differences, unverified, masked, wording };
}
