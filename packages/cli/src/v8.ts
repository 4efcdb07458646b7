// V8's defaults suit a process that runs for long. The command line owns its process, so it may change them.
import { setFlagsFromString } from 'node:v8';

/** Node 20 spends up to two fifths of a run's CPU on optimising code that is about to end. Later ones lack the flag. */
export function optimiseLater(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=1000000');
}

/** Reading evidence makes so much garbage that the young space would grow to twice the size of all that is live. */
export const keepYoungSpaceSmall = (): void => setFlagsFromString('--semi-space-growth-factor=1');
