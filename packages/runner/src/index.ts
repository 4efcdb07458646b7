export { announce } from './announce.js';
export { runContract } from './contract-run.js';
export type { DataScope } from './data/data-run.js';
export { judgeLive, runDiff } from './diff-run.js';
export * from './explore/index.js';
export { type Selected, sharesState } from './replay.js';
export { type CaseResult, type RunResult, Tally } from './result.js';
export type { RunSetup } from './setup.js';
export { judgeGoldens, runTest } from './test-run.js';

/** The data code loads only for a run that needs it. */
export const runData: typeof import('./data/data-run.js').runData = async (databases, setup) =>
  (await import('./data/data-run.js')).runData(databases, setup);
