import { entryOf, listed, plural, type RunEvent } from '#core';
import type { Generator, InputSource } from './generator.js';
import type { Trial } from './trial.js';

/** What one generator's inputs met on A. */
export interface Explored {
  /** An endpoint, or the name of an arbitrary. */
  name: string;
  from: InputSource;
  inputs: number;
  /** In how many of them A succeeded. */
  succeeded: number;
}

/** Below this share of successes on A, a run has compared little but error pages. */
const LEAST_SUCCESS = 0.05;

const names = (keep: (it: Explored) => boolean, among: Explored[]): string =>
  listed(
    among.filter(keep).map(({ name }) => name),
    8,
  );

/** Tells what a run reached, and whether that is too little to pass on. */
export class Coverage {
  private readonly counts: Map<Generator, Explored>;

  constructor(generators: readonly Generator[]) {
    this.counts = new Map(generators.map((it) => [it, { name: it.name, from: it.from, inputs: 0, succeeded: 0 }]));
  }

  note({ events }: Trial, generator: Generator): void {
    const counts = this.counts.get(generator) as Explored;
    counts.inputs++;
    if (events.some(({ status = 500, rebuff }) => status < 400 && !rebuff)) counts.succeeded++;
  }

  private total(keyOf: (generator: Generator) => string | undefined): Explored[] {
    const totals = new Map<string, Explored>();
    for (const [generator, { inputs, succeeded, ...rest }] of this.counts) {
      const key = keyOf(generator);
      if (key === undefined) continue;
      const total = entryOf(totals, key, () => ({ ...rest, inputs: 0, succeeded: 0 }));
      total.inputs += inputs;
      total.succeeded += succeeded;
    }
    return [...totals.values()];
  }

  get explored(): Explored[] {
    return this.total(({ name, from }) => `${from} ${name}`);
  }

  /** `whole` says that the run was not cut short. */
  doubts(whole: boolean): RunEvent[] {
    const [all] = this.total(() => '');
    const doubt = (message: string): RunEvent => ({ type: 'notice', message, doubt: true });
    const idle = this.total(({ name }) => name).filter(({ inputs }) => inputs === 0);
    const isLocked = ({ name }: Explored): boolean =>
      [...this.counts.keys()].every((it) => it.name !== name || it.locked);
    const locked = names(isLocked, idle);
    const ofLocked = locked
      ? [
          doubt(
            `No case of ${locked} has stdin or files to change. Write an arbitrary, or let arguments change with --mutate-args`,
          ),
        ]
      : [];
    if (!all?.inputs) return [doubt('No input was generated, so the run shows nothing'), ...ofLocked];
    if (all.succeeded < all.inputs * LEAST_SUCCESS)
      return [
        doubt(
          `A succeeded in only ${all.succeeded} of ${plural(all.inputs, 'generated input')}, so the run shows little. Check the credentials, and that the inputs name real data`,
        ),
      ];
    const untried = names((it) => !isLocked(it), idle);
    const refused = names(
      ({ inputs, succeeded }) => inputs > 0 && succeeded === 0,
      this.total(({ name, failing }) => (failing ? undefined : name)),
    );
    return [
      ...ofLocked,
      ...(untried && whole
        ? [doubt(`No input was tried for ${untried}. Raise the budget, or write an arbitrary`)]
        : []),
      ...(refused ? [doubt(`A refused every input for ${refused}, so only its errors were compared there`)] : []),
    ];
  }
}
