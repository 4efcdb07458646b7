// An entry point of its own, so that only `equiv data` loads it.
export { type Rows, sortedRows, withoutAgreeing } from './alike.js';
export { expectedIntake, type Intake, plainIntake } from './expected.js';
export { type Layout, layoutOf, valueAt, weightOf } from './layout.js';
export { keyOf, packRow, type RowKey, unpackRow } from './packing.js';
export { withoutRestated } from './restated.js';
export { rowDifferences } from './row-differences.js';
export { RowJudge } from './row-judge.js';
export { type Gathering, RowTally } from './tally.js';
