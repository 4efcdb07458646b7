// V8's defaults suit a process that runs for long. The command line owns its process, so it may change them.
import { setFlagsFromString } from 'node:v8';

/** Node 20 spends up to two fifths of a run's CPU on optimising code that is about to end. Later ones lack the flag. */
export function optimiseLater(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=1000000');
}

/** Reading evidence makes so much garbage that the young space would grow to twice the size of all that is live. */
export const keepYoungSpaceSmall = (): void => setFlagsFromString('--semi-space-growth-factor=1');

const ROOMY = { belowBytes: 160 * 2 ** 20, percent: 150 };
const TIGHT_PERCENT = 30;

/**
 * Left alone, V8 lets a heap grow to several times what is live. Held tight, it collects in full after every few hundred
 * bodies, since those count too, and that doubles the proxy's CPU. So heaps get room only while the process is small.
 */
export function rationHeapGrowth(): void {
  let current: number | undefined;
  const adjust = (): void => {
    const percent = process.memoryUsage.rss() < ROOMY.belowBytes ? ROOMY.percent : TIGHT_PERCENT;
    if (percent !== current) setFlagsFromString(`--heap-growing-percent=${percent}`);
    current = percent;
  };
  adjust();
  setInterval(adjust, 100).unref();
}
