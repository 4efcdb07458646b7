import type { Endpoints } from '../endpoints/endpoint.js';
import { essenceOf } from '../formats/media-type.js';
import { looseName } from '../made/names.js';
import { EVERY, generalPath } from '../places/print.js';
import type { RuleSet } from '../rules/rule-set.js';
import { entryOf, groupBy } from '../support/collections.js';
import type { Fields, Key, Value } from '../values/value.js';
import type { ApiSpec, JsonSchema } from '../vocabulary/api-spec.js';
import type { Golden, Step } from '../vocabulary/golden.js';
import type { Answer } from '../vocabulary/observation.js';
import { type Contract, sumOf } from './contract.js';
import type { Breach } from './differences.js';
import { Examples, isBlank, placedNoise, valueAt } from './examples.js';
import { actionsOnWay, excuseByNoise, excuseByRules } from './excuses.js';
import { jsonOf } from './responses.js';
import { noteBreaksOfA } from './spec-breaks.js';
import { SpecContract } from './spec-contract.js';
import { Validator } from './validator.js';
import { Breaks, type Keywords, placeIn, type Violation } from './violation.js';

/** Which of the contract's schemas a body is held to. */
export interface Kind {
  endpoint: string;
  status: number;
  mediaType: string;
}

export interface Checked {
  breaches: Breach[];
  /** A place that breaks the contract in a way that a rule or A's own noise might excuse on the same data. */
  unknown?: string;
  /** How many violations the user's rules let pass. */
  ruled: number;
}

export const kindOfAnswer = (endpoint: string, answer: Answer): Kind => ({
  endpoint,
  status: answer.status,
  mediaType: essenceOf(answer),
});

/** A path with `EVERY` for each index, and for each key that the inferred schema takes for data. */
function generalIn(schema: JsonSchema | undefined, path: readonly Key[]): Key[] {
  let at = schema as Keywords | undefined;
  return generalPath(
    path.map((key) => {
      const named = at?.properties as Keywords | undefined;
      const isEntry = typeof at?.additionalProperties === 'object' && !(named && Object.hasOwn(named, key));
      at = (typeof key === 'number' ? at?.items : isEntry ? at?.additionalProperties : named?.[key]) as typeof at;
      return isEntry ? EVERY : key;
    }),
  );
}

/** Gives fields whose names are only spelt otherwise their old names back in `body`, and returns them. */
function undoRenames(violations: readonly Violation[], body: Value): (Violation & { renamed: string })[] {
  const keyOf = ({ path }: Violation): string => JSON.stringify([path.slice(0, -1), looseName(`${path.at(-1)}`)]);
  const added = new Map(violations.filter(({ rule }) => rule === 'added').map((it) => [keyOf(it), it]));
  return violations.flatMap((lost) => {
    const other = lost.rule === 'lost' && added.get(keyOf(lost));
    if (!other) return [];
    added.delete(keyOf(lost));
    const holder = valueAt(body, lost.path.slice(0, -1)) as Fields;
    const renamed = `${other.path.at(-1)}`;
    Object.defineProperty(holder, `${lost.path.at(-1)}`, { value: other.value, enumerable: true });
    delete holder[renamed];
    return [{ ...lost, renamed }];
  });
}

/** The contract as it now stands: the OpenAPI files, and the inferred schemas for what those do not cover. */
export class ContractChecker {
  private readonly specs: SpecContract[];
  private readonly validator = new Validator();
  private readonly examples = new Map<string, Examples>();
  private grouped: Map<string, Step[]> | undefined;
  private told: string[] | undefined;

  constructor(
    private readonly inferred: Contract,
    specs: readonly ApiSpec[],
    private readonly goldens: readonly Golden[],
    private readonly endpoints: Endpoints,
    private readonly rules: RuleSet,
  ) {
    this.specs = specs.map((spec) => new SpecContract(spec));
  }

  /** The goldens' steps by endpoint. */
  get steps(): ReadonlyMap<string, readonly Step[]> {
    const all = (): Step[] => this.goldens.flatMap(({ cases }) => cases);
    this.grouped ??= groupBy(all(), ({ request }) => this.endpoints.of(request).name);
    return this.grouped;
  }

  /** By endpoint: changes whenever its contract does. */
  get digests(): Record<string, string> {
    return Object.fromEntries(
      [...this.inferred].map(([endpoint, responses]) => [
        endpoint,
        sumOf(responses) + (this.specOf(endpoint)?.digestOf(endpoint) ?? ''),
      ]),
    );
  }

  /** Says where A breaks its own OpenAPI files. */
  breaksOfA(): string[] {
    this.told ??= this.specs.flatMap((spec) => noteBreaksOfA(spec, this.steps));
    return this.told;
  }

  specOf(endpoint: string): SpecContract | undefined {
    return this.specs.find((spec) => spec.operation(endpoint));
  }

  private inferredFor({ endpoint, status, mediaType }: Kind): JsonSchema | undefined {
    const content = this.inferred.get(endpoint)?.[status] ?? {};
    return Object.hasOwn(content, mediaType) ? content[mediaType] : undefined;
  }

  isGivenByA(kind: Kind): boolean {
    return this.inferredFor(kind) !== undefined;
  }

  /** Whether the contract says anything of the items of the list at a path of names. */
  hasItems(kind: Kind, path: readonly Key[]): boolean {
    const { endpoint, status, mediaType } = kind;
    const fieldOf = (at: Keywords | undefined, key: Key) =>
      (at?.properties as Record<Key, Keywords> | undefined)?.[key];
    if (path.reduce(fieldOf, this.inferredFor(kind) as Keywords | undefined)?.items) return true;
    const spec = this.specOf(endpoint);
    return spec?.describes(spec.schema(endpoint, status, mediaType), [...path, 0]) ?? false;
  }

  ignores(endpoint: string, path: readonly Key[]): boolean {
    return actionsOnWay(path, undefined, this.rules.for(endpoint)).passed.some(({ type }) => type === 'ignore');
  }

  private violations(kind: Kind, body: Value): Violation[] {
    const { endpoint, status, mediaType } = kind;
    const inferred = this.validator.violations(this.inferredFor(kind) ?? true, body);
    const spec = this.specOf(endpoint);
    if (spec) this.breaksOfA();
    const schema = spec?.schema(endpoint, status, mediaType);
    if (!spec || schema === undefined) return inferred;
    const written = spec.violations(schema, body).filter((it) => !spec.brokenByA.has(it));
    const taken = new Set(written.map(({ path }) => JSON.stringify(path)));
    return [...written, ...inferred.filter((it) => !taken.has(JSON.stringify(it.path)) && !spec.overrules(schema, it))];
  }

  /** With those that show once a renamed field has its old name again. */
  private violationsOfB(kind: Kind, body: Value): (Violation & { renamed?: string })[] {
    const violations = this.violations(kind, body);
    const renames = undoRenames(violations, body);
    return renames.length === 0 ? violations : [...renames, ...this.violationsOfB(kind, body)];
  }

  private examplesOf({ endpoint, status }: Kind): Examples {
    const isOfKind = ({ observation }: Step): boolean => observation.kind === 'answer' && observation.status === status;
    const steps = (): Step[] => this.steps.get(endpoint)?.filter(isOfKind) ?? [];
    return entryOf(this.examples, `${status} ${endpoint}`, () => new Examples(steps()));
  }

  /** Where B's body for a step breaks the contract, less what A does too and what rules allow. It may change `body`. */
  check(kind: Kind, body: Value, step: Step): Checked {
    const checked: Checked = { breaches: [], ruled: 0 };
    const violations = this.violationsOfB(kind, body);
    if (violations.length === 0) return checked;
    const { observation: a } = step;
    const ours = a.kind === 'answer' && a.status === kind.status ? jsonOf(a) : undefined;
    const ofA = new Breaks();
    for (const violation of ours === undefined ? [] : this.violations(kind, ours)) ofA.add(violation);
    const pool = this.examplesOf(kind);
    const noise = [...pool.noise, ...placedNoise(step.noise)];
    for (const violation of violations.filter((it) => !ofA.has(it))) {
      const general = generalIn(this.inferredFor(kind), violation.path);
      const own = valueAt(ours, violation.path);
      const examples = isBlank(own) ? pool.at(general) : [own, ...pool.at(general)];
      const excuse =
        excuseByRules(violation, body, this.rules.for(kind.endpoint), examples) ??
        excuseByNoise(violation, body, noise);
      const varies = noise.some(({ path, rule }) => 'varies' in rule && `${path}` === `${general}`);
      if (!excuse) checked.breaches.push({ ...violation, general, examples, varies });
      else if (excuse === 'rules') checked.ruled++;
      else if (excuse === 'unknown') checked.unknown ??= placeIn(general);
    }
    return checked;
  }
}
