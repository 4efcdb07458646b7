import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { entryOf, priorityCases, shellWord, UserError, type Verdict } from '#core';
import { placeOf } from '#inputs';
import { type HandOff, loadPlan, type PlanProblem, type PlanSources } from '#report';
import { contractPath, ledgerPath, shown } from '#store';
import { checksOf } from '../gate/checks.js';
import { gateOf } from '../gate/report.js';
import { contractOf } from '../goldens/contract.js';
import { Project, type ProjectOptions } from '../project/project.js';
import type { TargetOptions } from '../project/sides.js';
import { inventoryOf } from './inventory.js';
import { planPath, readPlan, savePlan } from './plan-file.js';

export interface PlanOptions extends Pick<ProjectOptions, 'cwd' | 'config'>, Pick<TargetOptions, 'b'> {
  /** Titles a new plan. Default: the name of the project's folder. */
  name?: string;
  /** A `.md` file, or the folder for one. Default: the project's plan wherever it is, else `migration_plan.md` in its root. */
  out?: string;
}

export interface PlanResult extends HandOff {
  file: string;
  /** False where the file was up to date. */
  changed: boolean;
}

export interface PlanCheckResult {
  verdict: Verdict;
  file: string;
  problems: PlanProblem[];
}

const isInstalledAt = (folder: string): boolean =>
  existsSync(join(folder, 'node_modules/.bin/equiv')) || (dirname(folder) !== folder && isInstalledAt(dirname(folder)));

/** Commands say only what the config does not. `target` is the B of the latest run. */
function speller(project: Project, { b, config }: PlanOptions, target = ''): PlanSources['spell'] {
  const { root, cwd } = project;
  const url = typeof b === 'string' ? b : /^https?:\S+$/.exec(target)?.[0];
  const needsNoB = project.sides.has('b') || project.goldens.all.length === 0;
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the shell's
  const side = typeof b !== 'string' && needsNoB ? '' : ` --b ${url ? shellWord(url) : '"${B_URL:?}"'}`;
  const file = typeof config === 'string' ? ` --config ${shellWord(relative(root, resolve(cwd, config)))}` : '';
  const databases = (['a', 'b'] as const).map((it) =>
    project.sides.database(it) ? '' : ` --${it} "\${${it.toUpperCase()}_DATABASE:?}"`,
  );
  // Where it is not installed, npx would fetch another package of that name.
  const bin = isInstalledAt(root) ? 'npx equiv' : 'equiv';
  return (words) =>
    `${bin} ${words}${/^(?:test|shadow|sign|report)\b/.test(words) ? side : words === 'data' ? databases.join('') : ''}${file}`;
}

/** Sides that share their state have one database, and no data to move. */
const dataOf = (project: Project): PlanSources['data'] =>
  project.config.data ?? (project.sides.database('a') && !project.config.sharedState ? {} : undefined);

async function sourcesOf(
  project: Project,
  options: PlanOptions,
  path: string,
  evidence?: PlanSources['evidence'],
): Promise<PlanSources> {
  const { root, config, endpoints, goldens } = project;
  const [paths, found] = [new Map<string, string>(), new Map<string, boolean>()];
  const present = (file: string): string | undefined => (existsSync(file) ? placeOf(file, root) : undefined);
  const specs = project.apiSpecs().map(({ source }) => source);
  return {
    inventory: await inventoryOf(project, { name: options.name }),
    groupOf: (endpoint) => endpoints.groupOf(endpoint),
    map: config.map ?? {},
    data: dataOf(project),
    checks: config.checks ?? [],
    priority: priorityCases(config.priority),
    specBreaks: evidence && specs.length > 0 ? contractOf(project).checker.breaksOfA() : [],
    evidence,
    paths: {
      goldens: placeOf(goldens.folder, root),
      contract: present(contractPath(goldens.folder)),
      accepted: present(ledgerPath(goldens.folder)),
      specs,
    },
    disposable: project.sides.targetConfig('b')?.writes ?? (project.sides.has('b') && !project.sides.targetConfig('b')),
    spell: speller(project, options, evidence?.gate.target),
    pathTo: (to) => entryOf(paths, to, () => placeOf(resolve(root, to), dirname(path))),
    exists: (to) => entryOf(found, to, () => existsSync(resolve(dirname(path), to))),
  };
}

async function open(options: PlanOptions): Promise<{ project: Project; path: string }> {
  if (options.name?.trim() === '') throw new UserError('--name is empty');
  const project = await Project.open(options);
  if (!dataOf(project)) project.needGoldens();
  return { project, path: await planPath(project, options.out) };
}

/** Writes the migration plan, or brings it up to date and keeps what people wrote. It needs no running target. */
export async function plan(options: PlanOptions = {}): Promise<PlanResult> {
  const { project, path } = await open(options);
  const { result: gate, facts } = await gateOf(project, { b: options.b });
  const signed = checksOf(project, facts).flatMap(({ id, state }) => (state === 'signed' ? [id] : []));
  const sources = await sourcesOf(project, options, path, { gate, signed });
  const { writePlan } = await loadPlan();
  // Read last, so that what was saved in the meantime is not lost.
  const before = readPlan(path);
  const { text, handOff } = writePlan(before, shown(path), sources);
  return { file: shown(path), changed: savePlan(path, before, text), ...handOff };
}

/** Whether the plan is fit to hand over. It writes nothing. */
export async function checkPlan(options: PlanOptions = {}): Promise<PlanCheckResult> {
  const { project, path } = await open(options);
  const [file, text] = [shown(path), readPlan(path)];
  const problems: PlanProblem[] =
    text === ''
      ? [{ kind: 'section', file, line: 1, message: 'there is no plan. Run: equiv plan' }]
      : (await loadPlan()).checkPlan(text, file, await sourcesOf(project, options, path));
  return { verdict: problems.length > 0 ? 'fail' : 'pass', file, problems };
}
