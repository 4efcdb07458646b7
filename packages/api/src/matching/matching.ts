import {
  type Answer,
  besideComparison,
  type ContractChecker,
  entryOf,
  essenceOf,
  groupBy,
  isCall,
  judgeShape,
  listed,
  nothingMasked,
  type Observation,
  Redactor,
  type Rule,
  RuleSet,
  type Step,
  UserError,
  unobserved,
  withAnyPort,
} from '#core';
import { type Judged, judgeFlow } from '#player';
import type { RunSetup } from '#runner';
import { checkedConfig, shown } from '#store';
import {
  type Assessment,
  assess,
  type CompareOptions,
  compareUnder,
  originsOf,
  requestTo,
  urlOf,
} from '../compare/compare.js';
import { isResponse } from '../compare/responses.js';
import { contractFor } from '../goldens/contract.js';
import { type FilledGolden, filledGoldens } from '../goldens/filled-goldens.js';
import { Project, type ProjectOptions } from '../project/project.js';
import { observationFor, shownBy } from './received.js';

/** A recorded case. */
interface Place extends FilledGolden {
  step: Step;
  index: number;
}

type Pair = { a: Observation; b: Observation };

const NOT_MATCHED = unobserved('it was not matched');
const headOf = (it: Observation): Observation => (it.kind === 'answer' ? { ...it, body: Buffer.alloc(0) } : it);
const unverified = (reason: string): Assessment => ({
  outcome: 'unverified',
  findings: [],
  reason,
  masked: nothingMasked(),
  open: [],
});

/** Judges what a test got by itself against a project's rules, goldens and contract. It sends nothing and writes nothing. */
export class Matching {
  private readonly setup: RunSetup;
  private recorded: Promise<{ places: Place[]; named: Map<string, Place[]>; checker: ContractChecker }> | undefined;
  /** What each test has matched of each golden, so that the values made in one step are known in the next. */
  private readonly matched = new WeakMap<object, Map<string, Map<number, Pair>>>();

  private constructor(private readonly project: Project) {
    this.setup = project.setup(() => {});
  }

  static async open(options: Pick<ProjectOptions, 'cwd' | 'config'>): Promise<Matching> {
    return new Matching(await Project.open(options));
  }

  private async read() {
    const places = (await filledGoldens(this.project)).flatMap((filled) =>
      filled.golden.cases.map((step, index) => ({ ...filled, step, index })),
    );
    return { places, named: groupBy(places, ({ step }) => step.name), ...(await contractFor(this.project)) };
  }

  private get goldens() {
    this.recorded ??= this.read();
    return this.recorded;
  }

  private under(rules: readonly Rule[] | undefined): RunSetup {
    if (!rules) return this.setup;
    checkedConfig({ rules: rules as Rule[] });
    return { ...this.setup, rules: new RuleSet([...(this.project.config.rules ?? []), ...rules]) };
  }

  equivalent(received: unknown, expected: unknown, options: Omit<CompareOptions, 'config'>): Promise<Assessment> {
    return compareUnder(this.under(options.rules), this.setup.ledger, [expected, received], options);
  }

  /** What was received, redacted as B's answer to a recorded case would be. */
  private async observe(received: unknown, { golden, secrets, step }: Place): Promise<Observation> {
    const { vault } = this.project;
    const given = await observationFor(received, step.observation);
    const raw = given.kind === 'answer' ? { ...given, formats: vault.formats } : given;
    const redactor = new Redactor(vault, secrets).adopt(golden.cases.map(({ request }) => request));
    redactor.noticeHandedOut(golden.cases, (index) => (golden.cases[index] === step ? [raw] : []));
    const origins = originsOf(received, ...(golden.origin ? [golden.origin] : []));
    return (golden.redacted ?? []).reduce(
      (clean, places) => redactor.hide(clean, [step.request], vault.placesOf(places)),
      redactor.observations([raw], origins),
    )[0] as Observation;
  }

  /** `names` are tried in turn. `test` is what the steps of one flow have in common. */
  async golden(
    received: unknown,
    names: readonly string[],
    { source, rules, test = {} }: { source?: string; rules?: readonly Rule[]; test?: object },
  ): Promise<Assessment> {
    const { named, checker } = await this.goldens;
    const isChosen = ({ golden }: Place): boolean => source === undefined || golden.source === source;
    const found = names.map((name) => named.get(name)?.filter(isChosen) ?? []).find(({ length }) => length > 0);
    if (!found?.[0])
      return unverified(
        `no case is named ${names.map((name) => `"${name}"`).join(' or ')} in ${source ?? shown(this.project.goldens.folder)}. Goldens come from A alone. Run: equiv record`,
      );
    const sources = [...groupBy(found, ({ golden }) => golden.source).keys()];
    if (sources.length > 1)
      throw new UserError(`several goldens have a case named "${found[0].step.name}"`, {
        detail: `Choose one with { source }: ${listed(sources, 10)}`,
      });
    const { golden } = found[0];
    const ofTest = this.matched.get(test) ?? new Map();
    this.matched.set(test, ofTest);
    const seen: Map<number, Pair> = entryOf(ofTest, golden.source, () => new Map());
    // A flow may ask the same twice, and a test then meets those steps in their order.
    const place = found.find(({ index }) => !seen.has(index)) ?? (found.at(-1) as Place);
    seen.set(place.index, { a: shownBy(received, place.step.observation), b: await this.observe(received, place) });
    // The earlier steps stay in the flow, so that a finding has the id that it has in a run.
    const cases = golden.cases
      .slice(0, place.index + 1)
      .map((step, index) => ({ ...step, observation: seen.get(index)?.a ?? NOT_MATCHED }));
    const observations = cases.map((_, index) => seen.get(index)?.b ?? NOT_MATCHED);
    const judged = judgeFlow({ ...golden, cases }, observations, this.under(rules)).at(-1) as Judged;
    // The contract knows the project's rules alone.
    const judgement = rules ? judged.judgement : besideComparison(checker, judged);
    return assess({ ...judged, judgement }, this.setup.ledger);
  }

  private endpointOf(received: unknown, known: ReadonlyMap<string, unknown>): string {
    const url = isResponse(received) ? urlOf(received) : undefined;
    const detail = 'Name it, as in: toKeepContract("GET /orders/{id}")';
    if (!url) throw new UserError('the endpoint cannot be told without the URL of a response', { detail });
    const base = new URL(withAnyPort(this.project.sides.targetConfig('b')?.url ?? url.origin)).pathname;
    const path = url.pathname.startsWith(base) ? url.pathname.slice(base.replace(/\/$/, '').length) : url.pathname;
    const nameFor = (method: string): string => this.project.endpoints.of({ method, url: path, headers: [] }).name;
    // A response does not say which method it answers.
    const names = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'].map(nameFor).filter((name) => known.has(name));
    if (names.length > 1) throw new UserError(`the response may be of ${names.join(' or ')}`, { detail });
    return names[0] ?? nameFor('GET');
  }

  async contract(received: unknown, given: string | undefined): Promise<Assessment> {
    const { places, checker } = await this.goldens;
    const endpoint =
      given === undefined
        ? this.endpointOf(received, checker.steps)
        : checker.steps.has(given)
          ? given
          : this.project.endpoints.of(requestTo(given)).name;
    const steps = new Set(checker.steps.get(endpoint)?.map(({ name }) => name));
    const own = places.filter(
      ({ step }) =>
        steps.has(step.name) &&
        step.observation.kind === 'answer' &&
        !isCall(step.request) &&
        this.project.endpoints.of(step.request).name === endpoint,
    );
    const answerOf = ({ step }: Place): Answer => step.observation as Answer;
    const usual = own.find((it) => answerOf(it).status < 300) ?? own[0];
    if (!usual) return unverified(`the contract has no ${endpoint}, since no golden holds an answer of it`);
    const first = await this.observe(received, usual);
    // It is held to the kind of answer that it is, where A gives that kind too.
    const alike = own.filter((it) => first.kind === 'answer' && answerOf(it).status === first.status);
    const place = alike.find((it) => essenceOf(answerOf(it)) === essenceOf(first as Answer)) ?? alike[0] ?? usual;
    const b = place.golden === usual.golden ? first : await this.observe(received, place);
    const { golden } = place;
    const step = { ...place.step, observation: shownBy(received, place.step.observation) };
    const heads = { ...golden, cases: [{ ...step, observation: headOf(step.observation) }] };
    const judged = { ...(judgeFlow(heads, [headOf(b)], this.setup)[0] as Judged), step, b };
    return assess({ ...judged, judgement: judgeShape(checker, judged) }, this.setup.ledger);
  }
}
