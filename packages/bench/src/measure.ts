export interface Timing {
  median: number;
  fastest: number;
  slowest: number;
}

/** One line of the report: what was measured, and whether it reaches its mark. */
export interface Row {
  work: string;
  result: string;
  mark: string;
  reached: boolean;
}

/** Times each task in turn, round after round, so that all meet the same machine. The first rounds only warm up. */
export async function interleaved(tasks: readonly (() => unknown)[], rounds: number, warmUp = 1): Promise<Timing[]> {
  const times = tasks.map((): number[] => []);
  for (let round = -warmUp; round < rounds; round++) {
    for (const [index, task] of tasks.entries()) {
      const began = performance.now();
      await task();
      if (round >= 0) times[index]?.push(performance.now() - began);
    }
  }
  return times.map(timingOf);
}

export function timingOf(values: readonly number[]): Timing {
  const sorted = values.toSorted((one, other) => one - other);
  return { median: sorted[sorted.length >> 1] ?? 0, fastest: sorted[0] ?? 0, slowest: sorted.at(-1) ?? 0 };
}

export function written({ median, fastest, slowest }: Timing, unit = 'ms'): string {
  const digits = median < 100 ? 1 : 0;
  return `${median.toFixed(digits)} ${unit} (${fastest.toFixed(digits)}–${slowest.toFixed(digits)})`;
}

export function raceRow(work: string, [ours, peer]: readonly Timing[], peerName: string, mark: number): Row {
  if (!ours || !peer) throw new TypeError('a race needs two timings');
  const ratio = peer.median / ours.median;
  return {
    work,
    result: `${ratio.toFixed(1)}× as fast: ${written(ours)} against ${written(peer)} for ${peerName}`,
    mark: `${mark}×`,
    reached: ratio >= mark,
  };
}
