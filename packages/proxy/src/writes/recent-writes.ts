import { LRUCache } from 'lru-cache';
import { digest, entryOf, pathOf } from '#core';

/** A stretch of time on the clock of `performance.now`, since calls that follow each other can share a millisecond. */
export interface Period {
  from: number;
  to: number;
}

const MOST_IN_A_GROUP = 256;
const MOST_PATHS = 20_000;

/** When A was lately serving writes, by the group of their endpoint, and at which paths. */
export class RecentWrites {
  private readonly groups = new Map<string, Period[]>();
  /** By digest, since a path may be long. */
  private readonly paths = new LRUCache<string, true>({ max: MOST_PATHS });

  wentTo(url: string): boolean {
    return this.paths.has(digest(pathOf(url)));
  }

  note(group: string, url: string, period: Period): void {
    this.paths.set(digest(pathOf(url)), true);
    const periods = entryOf(this.groups, group, (): Period[] => []);
    if (periods.push(period) > MOST_IN_A_GROUP) periods.shift();
  }

  /** How many were under way at some time in a period. */
  during(group: string, { from, to }: Period): number {
    return this.groups.get(group)?.filter((write) => write.from < to && write.to > from).length ?? 0;
  }
}
