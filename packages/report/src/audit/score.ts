import { type Endpoints, entryOf, groupBy, totalOf } from '#core';
import type { Audit, ChangeKind, Escape, Offender } from './model.js';
import type { Named } from './offenders.js';

/** The share of each section in an endpoint's score. Sections that it lacks are left out. */
const SECTIONS = { status: 1, head: 2, body: 7 };
const WEIGHTS: Record<ChangeKind, number> = { value: 4, dropped: 2, type: 1, format: 1, added: 1, order: 1, slight: 1 };

/** One kind of change at one place of an endpoint. However often it was tried, it counts once. */
export interface Cell {
  endpoint: string;
  section: keyof typeof SECTIONS;
  at: string;
  change: ChangeKind;
}

type Sample = Pick<Escape, 'summary' | 'example'>;
type Tried = Cell & { escapes: Map<string, Sample> };

/** Rounded down, so that 100 means that nothing escaped. */
const percent = (share: number): number => (share === 1 ? 100 : Math.min(99.9, Math.floor(share * 1000 + 1e-6) / 10));

export const meanScore = (endpoints: readonly { score: number }[]): number | undefined =>
  endpoints.length > 0 ? percent(totalOf(endpoints, ({ score }) => score) / endpoints.length / 100) : undefined;

/** Each cell's share of its endpoint. */
function sharesOf(cells: readonly Tried[]): [Tried, number][] {
  const sections = groupBy(cells, ({ section }) => section);
  const whole = totalOf([...sections.keys()], (section) => SECTIONS[section]);
  return [...sections].flatMap(([section, own]) => {
    const unit = SECTIONS[section] / whole / totalOf(own, ({ change }) => WEIGHTS[change]);
    return own.map((cell): [Tried, number] => [cell, WEIGHTS[cell.change] * unit]);
  });
}

/** Gathers what became of the mutants. */
export class Scoreboard {
  private readonly cells = new Map<string, Tried>();
  private readonly offenders = new Map<string, Named & { count: number }>();

  tried(cell: Cell): Tried {
    const { endpoint, at, change } = cell;
    return entryOf(this.cells, `${change} ${at} ${endpoint}`, () => ({ ...cell, escapes: new Map() }));
  }

  escaped(cell: Cell, guilty: readonly Named[], sample: () => Sample): void {
    for (const named of guilty) {
      entryOf(this.offenders, named.title, () => ({ ...named, count: 0 })).count++;
      entryOf(this.tried(cell).escapes, named.title, sample);
    }
  }

  result(groups: Endpoints): Pick<Audit, 'score' | 'endpoints' | 'offenders'> {
    const byEndpoint = [...groupBy(this.cells.values(), ({ endpoint }) => endpoint)].map(([endpoint, cells]) => ({
      endpoint,
      lost: sharesOf(cells).filter(([{ escapes }]) => escapes.size > 0),
    }));
    const endpoints = byEndpoint
      .map(({ endpoint, lost }) => ({
        endpoint,
        group: groups.groupOf(endpoint),
        score: percent(Math.max(0, 1 - totalOf(lost, ([, share]) => share))),
      }))
      .sort((one, other) => one.score - other.score);
    const losses = byEndpoint.flatMap(({ lost }) =>
      lost.flatMap(([cell, share]) =>
        [...cell.escapes].map(([title, sample]) => ({
          title,
          cell,
          sample,
          cost: (100 * share) / cell.escapes.size / endpoints.length,
        })),
      ),
    );
    const costOf = (some: typeof losses): number => totalOf(some, ({ cost }) => cost);
    const worstFirst = (keyOf: (loss: (typeof losses)[number]) => string, some: typeof losses) =>
      [...groupBy(some, keyOf).values()]
        .map((own) => ({ own, first: own[0] as (typeof losses)[number], cost: costOf(own) }))
        .sort((one, other) => other.cost - one.cost);
    const offenders = worstFirst(({ title }) => title, losses).map(
      ({ own, first, cost }): Offender => ({
        ...(this.offenders.get(first.title) as Named & { count: number }),
        cost: Math.max(0.01, Math.round(cost * 100) / 100),
        escapes: worstFirst(({ cell }) => `${cell.change} ${cell.at}`, own).map(
          ({ own: all, first: { cell, sample } }) => ({
            at: cell.at,
            change: cell.change,
            endpoints: all.map((it) => it.cell.endpoint),
            ...sample,
          }),
        ),
      }),
    );
    return { score: meanScore(endpoints), endpoints, offenders };
  }
}
