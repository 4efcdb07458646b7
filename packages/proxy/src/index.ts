export { type Knowledge, startProxy } from './proxy.js';
export { startTap } from './serving/tap.js';
export type { ShadowStats } from './stats.js';
export type { WriteBoard } from './writes/other-runs.js';
