import type { Config, Plugin } from '#core';

export type {
  Acceptance,
  Answer,
  AppConfig,
  AuthHook,
  AuthResult,
  BodyFormat,
  CallCase,
  CalleeConfig,
  CallSettings,
  CaseEvent,
  CaseInput,
  CheckConfig,
  ColumnConfig,
  CommandConfig,
  Config,
  Counts,
  DatabaseConfig,
  DataConfig,
  Difference,
  DifferenceKind,
  Ending,
  ExploreConfig,
  Failure,
  Finding,
  Flow,
  FunctionConfig,
  GateConfig,
  Header,
  HttpCase,
  HttpRequest,
  InputFile,
  InputReader,
  Judgement,
  LatencyConfig,
  MapConfig,
  MappedRequest,
  MappedResponse,
  Masked,
  Mode,
  ModuleConfig,
  NoiseRule,
  Observation,
  OpenTarget,
  Outcome,
  Part,
  PersonalKind,
  PersonalPlace,
  PlainRow,
  Plugin,
  PluginConfig,
  PluginTargetConfig,
  PriorityCase,
  QueryCase,
  RedactConfig,
  Reporter,
  RouteChoice,
  RouteConfig,
  Rule,
  RunEvent,
  RunReporter,
  Sample,
  ShadowConfig,
  Side,
  SpecConfig,
  TableConfig,
  TargetConfig,
  TargetKind,
  TokenKind,
  Unobserved,
  Verdict,
} from '#core';
export { UserError } from '#core';
export type { Skipped } from '#inputs';
export type { ShadowStats } from '#proxy';
export type { Drift, ProbeSummary } from '#recorder';
export type {
  AppliedWaiver,
  Audit,
  AuditResult,
  CheckState,
  Confidence,
  Criterion,
  Delta,
  EndpointResult,
  GateResult,
  GroupResult,
  Inventory,
  Latencies,
  Latency,
  Offender,
  PlanOrder,
  PlanProblem,
  Resolved,
  SilentBehaviour,
} from '#report';
export type { CaseResult, RunResult } from '#runner';
export type { InputOptions } from './cases/flows.js';
export { type ListedCase, type ListResult, list } from './cases/list.js';
export type { Selection } from './cases/selection.js';
export { type CompareOptions, type Comparison, compare } from './compare/compare.js';
export type { ResponseParts } from './compare/responses.js';
export type { InventoryOptions, InventoryResult } from './documents/inventory.js';
export type { PlanCheckResult, PlanOptions, PlanResult } from './documents/plan.js';
export type { ExploreFinding, ExploreOptions, ExploreResult } from './explore/explore.js';
export type { AcceptOptions, AcceptResult } from './findings/accept.js';
export type { ShowOptions, ShowResult } from './findings/show.js';
export type { AuditOptions } from './gate/audit.js';
export type { ReportOptions } from './gate/report.js';
export type { SignOptions, SignResult } from './gate/sign.js';
export { type FreezeOptions, type FreezeResult, freeze } from './goldens/contract.js';
export type { RedactResult } from './goldens/redact.js';
export { type NeededSecret, type SecretsOptions, type SecretsResult, secrets } from './goldens/secrets.js';
export type { InitOptions, InitResult } from './init/init.js';
export * from './on-demand.js';
export type { ProjectOptions } from './project/project.js';
export type { TargetOptions } from './project/sides.js';
export type { RecordedGolden, RecordOptions, RecordResult } from './record/record.js';
export type { RecordTrafficOptions, TrafficRecording } from './record/record-traffic.js';
export type { ResolveOptions, ResolveResult } from './resolve/resolve.js';
export type { DataOptions, DataResult } from './runs/data.js';
export { type DiffOptions, diff } from './runs/diff.js';
export { type TestOptions, test } from './runs/test.js';
export type { Call, Client, CommandResult, FetchOptions } from './scenario/client.js';
export type { Scenario } from './scenario/perform.js';
export type { ScenarioOptions } from './scenario/scenario.js';
export type { Shadowing, ShadowOptions } from './shadow/shadow.js';

/** Gives a config its type. */
export function defineConfig(config: Config): Config {
  return config;
}

/** Gives a plugin its type. */
export function definePlugin(plugin: Plugin): Plugin {
  return plugin;
}
