export { auditIfQuick, auditSuite } from './audit/audit.js';
export type { Audit, AuditResult, Offender } from './audit/model.js';
export type { Suite as AuditedSuite } from './audit/trial.js';
export { type CheckState, checkState, signedBuild } from './check-states.js';
export { runsAbout } from './gate/counted-runs.js';
export type { Facts } from './gate/facts.js';
export { judgeGate } from './gate/gate.js';
export { knownEndpoints } from './gate/known-endpoints.js';
export type * from './gate/result.js';
export { DOCUMENT_MARK, inventoryDocument } from './inventory/document/document.js';
export type { LocatedGolden } from './inventory/exchanges.js';
export type { Remedy } from './inventory/gaps.js';
export { takeInventory } from './inventory/inventory.js';
export type { Inventory } from './inventory/model.js';
export { OPENAPI_MARK, openApiOf } from './inventory/openapi.js';
export { type StoredTable, storedTableOf, type TableSources } from './inventory/stored.js';
export type { Latencies, Latency } from './latency.js';
export { type FindingEvidence, lookUp } from './look-up.js';
export { findingsOf, type Standing, standingDivergences } from './open-findings.js';

/** Only `--html` needs the page, so no other command pays for loading it. */
export const loadHtmlReport = () => import('./html/page.js');

export type { Delta, HandOff, PlanOrder, PlanProblem, PlanSources } from './plan/model.js';
export { PLAN_FORMAT } from './plan/sheet.js';
export { headlineOf, subjectOf } from './render/headline.js';
export { JUNIT_MARK, junitOf } from './render/junit.js';
export { MARKDOWN_MARK, markdownOf } from './render/markdown.js';
export { progressOf } from './render/progress.js';
export { type Resolved, resolvedBy } from './resolutions.js';
export { type SilentBehaviour, settingsFor } from './silent-behaviour.js';

/** Only `equiv plan` needs its writer and its check. */
export const loadPlan = () => import('./plan/plan.js');
