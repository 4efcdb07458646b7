import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  type Contract,
  ContractChecker,
  distinct,
  type Golden,
  inferContract,
  isOverHttp,
  listed,
  plural,
  type Reporter,
  sumOf,
  UserError,
} from '#core';
import { contractPath, type Draft, type FrozenContract, readContract, shown, writeContract } from '#store';
import { Project, type ProjectOptions } from '../project/project.js';
import { filledGoldens, unredacted } from './filled-goldens.js';

export type FreezeOptions = Pick<ProjectOptions, 'cwd' | 'config'>;

export interface FreezeResult {
  path: string;
  endpoints: number;
  /** The endpoints whose contract is new, is another now, or is gone. */
  added: string[];
  changed: string[];
  removed: string[];
  notices: string[];
}

/** In one order however they came to be, since a golden that was just written is listed last. */
const storedOf = ({ goldens }: Project) =>
  goldens.all
    .filter(({ golden }) => isOverHttp(golden))
    .toSorted((one, other) => (one.golden.source < other.golden.source ? -1 : 1));
const goldensOf = (project: Project): Golden[] => storedOf(project).map(({ golden }) => golden);
const digestsOf = (project: Project) => new Map(storedOf(project).map(({ golden, digest }) => [golden.source, digest]));

function checkerOf(project: Project, contract: Contract): ContractChecker {
  return new ContractChecker(contract, project.apiSpecs(), goldensOf(project), project.endpoints, project.rules);
}

/** The file, or why it cannot be read. */
function read({ goldens }: Project): FrozenContract | string | undefined {
  try {
    return readContract(goldens.folder);
  } catch (error) {
    if (error instanceof UserError) return error.message.replace(/\n.*/s, '');
    throw error;
  }
}

/** Says so if an OpenAPI file that the contract was frozen with has gone, and its endpoints and schemas with it. */
function lostSpecs({ root }: Project, frozen: FrozenContract | undefined): string | undefined {
  const lost = frozen?.openapi.filter((source) => !existsSync(resolve(root, source))) ?? [];
  return lost.length > 0
    ? `the OpenAPI file ${listed(lost)} is missing. Restore it, or freeze the contract without it`
    : undefined;
}

/** Why the file is not what the goldens, as they now stand, were frozen to. */
function staleness(project: Project, { goldens, contract, edited }: FrozenContract): string | undefined {
  if (edited.length > 0) return `was edited by hand at ${listed(edited)}`;
  const now = digestsOf(project);
  const moved = distinct([...now.keys(), ...goldens.keys()]).filter((it) => now.get(it) !== goldens.get(it));
  if (moved.length > 0) return `was frozen before a change to the goldens of ${listed(moved)}`;
  const answered = goldensOf(project)
    .flatMap(({ cases }) => cases)
    .filter(({ observation }) => observation.kind === 'answer' && observation.status !== 429);
  const names = new Set(answered.map(({ request }) => project.endpoints.of(request).name));
  const lacking = [...names].filter((name) => !contract.has(name));
  if (lacking.length > 0) return `lacks ${listed(lacking)}`;
  return names.size < contract.size ? 'was frozen when the endpoints had other names' : undefined;
}

/** For goldens that are redacted in memory only. The file still describes the values that are gone. */
function contractOfRedacted(project: Project, goldens: Golden[]): { checker: ContractChecker; fault?: string } {
  const { endpoints, rules } = project;
  return {
    checker: new ContractChecker(inferContract(goldens, endpoints), project.apiSpecs(), goldens, endpoints, rules),
  };
}

/**
 * The contract as it now stands. `fault` says why its file cannot be relied on. What is sound in the file then still
 * holds, and the rest is inferred anew, so that no fault lets more through.
 */
export function contractOf(project: Project): { checker: ContractChecker; fault?: string } {
  if (storedOf(project).length === 0) return { checker: checkerOf(project, new Map()) };
  const file = read(project);
  const path = shown(contractPath(project.goldens.folder));
  const frozen = typeof file === 'object' ? file : undefined;
  const lost = lostSpecs(project, frozen);
  const stale = lost ?? (frozen && staleness(project, frozen));
  if (frozen && !stale) return { checker: checkerOf(project, frozen.contract) };
  const contract = new Map(inferContract(goldensOf(project), project.endpoints));
  for (const [endpoint, responses] of contract)
    contract.set(endpoint, { ...responses, ...frozen?.contract.get(endpoint) });
  const why = typeof file === 'string' ? file : (lost ?? `${path} ${stale ?? 'is missing'}`);
  return { checker: checkerOf(project, contract), fault: `${why}. Run: equiv freeze` };
}

/** The contract of the goldens under the config's `redact`, even where their files still lack it. */
export async function contractFor(project: Project): Promise<ReturnType<typeof contractOf>> {
  if (unredacted(project).length === 0) return contractOf(project);
  return contractOfRedacted(
    project,
    (await filledGoldens(project)).map(({ golden }) => golden),
  );
}

function write(draft: Draft, project: Project, old: FrozenContract | undefined): FreezeResult {
  const { folder } = project.goldens;
  const contract = inferContract(goldensOf(project), project.endpoints);
  writeContract(draft, folder, {
    goldens: digestsOf(project),
    openapi: project.apiSpecs().map(({ source }) => source),
    contract,
  });
  const before = [...(old?.contract.keys() ?? []), ...(old?.edited ?? [])];
  const had = new Set(before);
  return {
    path: shown(contractPath(folder)),
    endpoints: contract.size,
    added: [...contract.keys()].filter((name) => !had.has(name)),
    changed: before.filter(
      (name) => contract.has(name) && sumOf(contract.get(name)) !== sumOf(old?.contract.get(name)),
    ),
    removed: before.filter((name) => !contract.has(name)),
    notices: checkerOf(project, contract).breaksOfA(),
  };
}

/** Gives what the user should know of it. */
function follow(draft: Draft, project: Project): string[] {
  if (storedOf(project).length === 0) return [];
  const file = read(project);
  if (
    typeof file === 'string' ||
    (file && (file.edited.length > 0 || lostSpecs(project, file) || !staleness(project, file)))
  ) {
    const { checker, fault } = contractOf(project);
    return [...(fault ? [fault] : []), ...checker.breaksOfA()];
  }
  const { path, changed, removed, notices } = write(draft, project, file);
  return [
    ...(changed.length > 0 ? [`The contract of ${listed(changed)} has changed with the goldens: review ${path}`] : []),
    ...(removed.length > 0 ? [`The contract has lost ${plural(removed.length, 'endpoint')}: ${listed(removed)}`] : []),
    ...notices,
  ];
}

/** Lets the contract follow the goldens, once they are written. A file that someone else has changed is left alone. */
export function followGoldens(project: Project, report: Reporter): void {
  let messages: string[];
  try {
    messages = project.goldens.change((draft) => follow(draft, project));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(error.message.replace(/\n.*/s, ''), { detail: 'The goldens are written. Run: equiv freeze' });
  }
  for (const message of messages) report({ type: 'notice', message });
}

/** Infers the contract from the goldens as they stand, and replaces its file. It asks nothing of A. */
export async function freeze(options: FreezeOptions = {}): Promise<FreezeResult> {
  const project = await Project.open(options);
  project.needGoldens();
  return project.goldens.change((draft) => {
    const file = read(project);
    return write(draft, project, typeof file === 'object' ? file : undefined);
  });
}
