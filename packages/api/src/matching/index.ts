// What a test runner's matchers need. It is no part of the `equiv` export.
export { harmless } from '#core';
export type { Assessment } from '../compare/compare.js';
export { Matching } from './matching.js';
