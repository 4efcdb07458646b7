export { type Knowledge, startProxy } from './proxy.js';
export type { WriteBoard } from './state/other-runs.js';
export type { ShadowStats } from './stats.js';
export { startTap } from './tap.js';
