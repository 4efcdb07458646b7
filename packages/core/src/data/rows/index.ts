// An entry point of its own, so that only `equiv data` loads it.
export { type Rows, sortedRows, withoutAgreeing } from './alike.js';
export { expectedIntake, type Intake, plainIntake } from './expected.js';
export { keyOf, type Layout, layoutOf, type RowKey, weightOf } from './layout.js';
export { packRow, unpackRow } from './packing.js';
export { rowDifferences } from './row-differences.js';
export { RowJudge } from './row-judge.js';
export { type Gathering, RowTally } from './tally.js';
