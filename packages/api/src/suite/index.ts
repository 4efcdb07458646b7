// What a test runner needs to run the goldens as its own tests. It is no part of the `equiv` export.
export type { SuiteCase } from './cases.js';
export { bearsOnSuite, type Layout, layoutOf, writeLocalFile } from './layout.js';
export type { Miss } from './misses.js';
export { type ReplayFlow, type ReplayOptions, replayable } from './replayable.js';
export type { Shard } from './shard.js';
export { Suite, type SuiteOptions, type SuiteRun } from './suite.js';
