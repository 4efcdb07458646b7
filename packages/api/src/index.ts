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
export type { AcceptOptions, AcceptResult } from './accept.js';
export type { AuditOptions } from './audit.js';
export { type CompareOptions, type Comparison, compare } from './compare.js';
export { type FreezeOptions, type FreezeResult, freeze } from './contract.js';
export type { DataOptions, DataResult } from './data.js';
export type { ExploreFinding, ExploreOptions, ExploreResult } from './explore.js';
export type { InputOptions, Selection } from './flows.js';
export type { InitOptions, InitResult } from './init/init.js';
export type { InventoryOptions, InventoryResult } from './inventory.js';
export { type ListedCase, type ListResult, list } from './list.js';
export * from './on-demand.js';
export type { PlanCheckResult, PlanOptions, PlanResult } from './plan.js';
export type { ProjectOptions } from './project.js';
export type { RecordedGolden, RecordOptions, RecordResult } from './record.js';
export type { RecordTrafficOptions, TrafficRecording } from './record-traffic.js';
export type { RedactResult } from './redact.js';
export type { ReportOptions } from './report.js';
export type { ResolveOptions, ResolveResult } from './resolve/resolve.js';
export type { ResponseParts } from './responses.js';
export { type DiffOptions, diff, type TestOptions, test } from './run.js';
export type { Call, Client, CommandResult, FetchOptions } from './scenario/client.js';
export type { Scenario } from './scenario/perform.js';
export type { ScenarioOptions } from './scenario/scenario.js';
export { type NeededSecret, type SecretsOptions, type SecretsResult, secrets } from './secrets.js';
export type { Shadowing, ShadowOptions } from './shadow.js';
export type { ShowOptions, ShowResult } from './show.js';
export type { TargetOptions } from './sides.js';
export type { SignOptions, SignResult } from './sign.js';

/** Gives a config its type. */
export function defineConfig(config: Config): Config {
  return config;
}

/** Gives a plugin its type. */
export function definePlugin(plugin: Plugin): Plugin {
  return plugin;
}
