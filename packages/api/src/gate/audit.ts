import { type ContractChecker, digestOfSettings, UserError, type Verdict } from '#core';
import { type Audit, type AuditedSuite, type AuditResult, auditIfQuick, auditSuite } from '#report';
import { AuditCache } from '#store';
import { Mapping } from '#targets';
import { narrow, type Selection } from '../cases/selection.js';
import { contractFor, contractOf } from '../goldens/contract.js';
import { filledGoldens, unredacted } from '../goldens/filled-goldens.js';
import { Project, type ProjectOptions } from '../project/project.js';
import { ownVersion } from '../version.js';

export interface AuditOptions extends ProjectOptions, Pick<Selection, 'group'> {
  /** The lowest score that passes, from 0 to 100. Default: that of `gate.audit`, else any. */
  min?: number;
}

function cacheOf(project: Project, group: string | undefined, contract: ContractChecker): AuditCache<Audit> {
  const { rules, redact } = project.config;
  const { a } = project.sides.services;
  const goldens = project.goldens.all.map(({ digest }) => digest);
  const settings = [
    ownVersion(),
    project.rulesDigest,
    rules,
    redact,
    a?.build,
    contract.digests,
    project.ledger().inForce,
    goldens,
  ];
  return new AuditCache(project.root, group, digestOfSettings(settings));
}

async function suiteOf(project: Project, group: string | undefined, contract: ContractChecker): Promise<AuditedSuite> {
  const { config, endpoints } = project;
  const isRedacted = unredacted(project).length === 0;
  const goldens = isRedacted ? project.goldens.all : await filledGoldens(project);
  const response = config.map?.response;
  const mapping = response && new Mapping({ response });
  return {
    goldens: goldens.map(({ golden }) => golden),
    endpoints,
    inScope: (endpoint) => group === undefined || endpoints.groupOf(endpoint) === group,
    rules: config.rules ?? [],
    accepted: project.ledger().inForce,
    contract: isRedacted ? contract : (await contractFor(project)).checker,
    buildHeader: project.setup(() => {}).buildHeader,
    map: mapping && ((answer, request) => mapping.answer(answer, request)),
  };
}

/** The audit that a report shows: one of the suite as it now stands, or none where that takes time and no score is required. */
export async function currentAudit(
  project: Project,
  group: string | undefined,
  contract: ContractChecker,
): Promise<Audit | undefined> {
  if (project.goldens.all.length === 0) return undefined;
  const cache = cacheOf(project, group, contract);
  const known = cache.read();
  if (known) return known;
  const result = (project.config.gate?.audit ? auditSuite : auditIfQuick)(await suiteOf(project, group, contract));
  if (result) cache.write(result);
  return result;
}

function verdictOf({ score, unaudited }: Audit, min = 0): Verdict {
  if (score !== undefined && score < min) return 'fail';
  return score === undefined || unaudited.length > 0 ? 'unproven' : 'pass';
}

/** Mutates the goldens, and lists the changes that would be let through. It asks nothing of A or B. */
export async function audit(options: AuditOptions = {}): Promise<AuditResult> {
  const project = await Project.open(options);
  const { group, min = project.config.gate?.audit?.score } = options;
  if (min !== undefined && !(min >= 0 && min <= 100)) throw new UserError('"min" must be a number from 0 to 100');
  project.needGoldens();
  narrow(project, project.goldens.all, ({ golden }) => golden, { group });
  const { checker } = contractOf(project);
  const result = auditSuite(await suiteOf(project, group, checker));
  cacheOf(project, group, checker).write(result);
  return { verdict: verdictOf(result, min), min, ...result };
}
