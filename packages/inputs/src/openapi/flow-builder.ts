import type { ApiSpec, Operation, Parameter } from '#core';
import { entriesIn } from '../loose.js';
import type { ReadCase } from '../reader.js';
import { buildRequest } from './build-request.js';
import { chooseValues, exampleNames } from './choose-values.js';
import type { Credentials } from './credentials.js';
import type { Feeder, Feeders } from './feeders.js';
import { Later } from './write-value.js';

/** The longest chain of steps that is added for the sake of one value. */
const LONGEST_CHAIN = 8;

export interface Material {
  spec: ApiSpec;
  feeders: Feeders;
  credentials: Credentials;
  variables: Readonly<Record<string, string>>;
}

/** Where the ids in a flow's requests come from: its own writes, lists, or the file's examples alone. */
export type Ids = 'made' | 'listed' | 'shown';

interface Added {
  read: ReadCase;
  body: unknown;
}

/** Gathers the cases of one flow, and puts before each the steps that give it its ids. */
export class FlowBuilder {
  readonly cases: ReadCase[] = [];
  private readonly first = new Map<Operation, Added>();
  private readonly pending: Operation[] = [];

  constructor(
    private readonly material: Material,
    private readonly part: string,
    /** The operations that the flow is for. Any other is there only for a value. */
    private readonly own: ReadonlySet<Operation>,
  ) {}

  has(operation: Operation): boolean {
    return this.first.has(operation);
  }

  /** The step that would give a parameter its value. */
  feederOf(operation: Operation, parameter: Parameter, ids: Ids): Feeder | undefined {
    const { feeders, variables } = this.material;
    if (ids === 'shown' || !parameter.required) return undefined;
    const creator = ids === 'made' ? feeders.creator(operation, parameter) : undefined;
    const settled =
      Object.hasOwn(variables, parameter.name) || (ids === 'made' && Object.keys(parameter.examples).length > 0);
    return creator ?? (settled ? undefined : feeders.lister(operation, parameter));
  }

  private valueFrom(feeder: Feeder | undefined, name: string, ids: Ids): unknown {
    if (!feeder || this.pending.includes(feeder.operation) || this.pending.length > LONGEST_CHAIN) return undefined;
    const { operation, source } = feeder;
    if (!this.has(operation)) {
      if (this.own.has(operation)) this.addEach(operation, ids);
      else this.add(operation, ids, `${operation.id} for ${this.part}`, '');
    }
    const { read, body } = this.first.get(operation) as Added;
    if (!source) return entriesIn(body)[name];
    const made = `${operation.id} ${source.at.replace(/^\$\.?/, '')}`.replace(/[{}"\\]|^\$/g, '');
    read.makes = { ...read.makes, [made]: source };
    return new Later(made);
  }

  /** Adds one case. With the empty name for its example, it has no parameter that it can do without. */
  add(operation: Operation, ids: Ids, name: string, example?: string): void {
    const { spec, feeders, variables } = this.material;
    this.pending.push(operation);
    const bound = new Map(
      operation.parameters.map((it) => [it, this.valueFrom(this.feederOf(operation, it, ids), it.name, ids)]),
    );
    const referred = (field: string): Later | undefined =>
      this.valueFrom(feeders.referred(field), field, ids) as Later | undefined;
    const values = chooseValues(operation, spec, { example, variables, bound, referred });
    this.pending.pop();
    const { credentials, identity, problem: lack } = this.material.credentials.of(operation);
    const request = buildRequest(operation, { ...values, credentials }, spec.definitions);
    const problem = operation.problem ?? lack;
    const read = {
      name,
      request,
      part: this.part,
      line: operation.line,
      ...(identity && { identity }),
      ...(problem && { problem }),
    };
    this.cases.push(read);
    if (!this.has(operation)) this.first.set(operation, { read, body: values.body?.value });
  }

  /** Adds a case for each of an operation's named examples, or else one. */
  addEach(operation: Operation, ids: Ids, name = operation.id): void {
    const examples = exampleNames(operation, (parameter) => this.feederOf(operation, parameter, ids) !== undefined);
    for (const example of examples) this.add(operation, ids, `${name} (${example})`, example);
    if (examples.length === 0) this.add(operation, ids, name);
  }
}
