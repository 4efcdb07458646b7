import { resolve } from 'node:path';
import { distinct, SIDES, shellWord, splitSource } from '#core';
import { type Facts, type GateResult, JUNIT_MARK, judgeGate, junitOf, MARKDOWN_MARK, markdownOf } from '#report';
import { type Run, recordsOf, writeText } from '#store';
import { statsOf } from '../cases/input-cache.js';
import { missingPriority } from '../cases/priority.js';
import type { Selection } from '../cases/selection.js';
import { unrecorded } from '../cases/unrecorded.js';
import { claim } from '../documents/claim.js';
import { addressIn } from '../findings/reproduce.js';
import { contractOf } from '../goldens/contract.js';
import { askBuild, askBuildOfA } from '../project/build.js';
import { lenientRules } from '../project/lenient-rules.js';
import { Project, type ProjectOptions } from '../project/project.js';
import type { TargetOptions } from '../project/sides.js';
import { currentAudit } from './audit.js';
import { checksOf } from './checks.js';
import { writeHtmlReport } from './html-report.js';

export interface ReportOptions extends ProjectOptions, Pick<TargetOptions, 'b'>, Pick<Selection, 'group'> {
  /** Also write the report to this file, as one HTML page. Default: none. */
  html?: string;
  /** Also write it to this file as Markdown, for a pull request or a CI summary. Default: none. */
  markdown?: string;
  /** Also write it to this file as JUnit XML. Default: none. */
  junit?: string;
}

/** Adds to a command what it needs in order to work when it is pasted. */
function speller(project: Project, { b, config, evidence = [] }: ReportOptions, runs: readonly Run[]): Facts['spell'] {
  const flag = (name: string, value: unknown): string[] => (typeof value === 'string' ? [name, shellWord(value)] : []);
  const recorded = project.goldens.all.map(({ golden }) => golden);
  const flows = recorded.length > 0 ? recorded : runs.flatMap((run) => recordsOf(run, 'flow').map(([, flow]) => flow));
  const inputs = distinct(flows.map(({ source }) => splitSource(source).input)).filter((it) => statsOf(project, it));
  const a = project.sides.has('a')
    ? undefined
    : addressIn(runs.findLast(({ head }) => head.a !== undefined && head.mode !== 'data')?.head.a);
  return (command, target) => {
    const words = [command];
    const name = command.split(' ')[1] ?? '';
    if (name === 'record' && !project.config.inputs?.length) {
      if (inputs.length === 0 && !project.sides.has('a') && !a) return 'equiv init';
      words.push(...(inputs.length === 0 && project.sides.isOverHttp ? ['--listen 8080'] : inputs.map(shellWord)));
    }
    if (command === 'equiv shadow') words.push('--listen 8080');
    if (['record', 'shadow'].includes(name)) words.push(...flag('--a', a));
    if (['test', 'shadow', 'sign'].includes(name))
      words.push(
        ...flag('--b', project.sides.has('b') ? b : /^(?:https?|sqlite|postgres|mysql):\S+$/.exec(target ?? '')?.[0]),
      );
    const compared = name === 'data' ? runs.findLast(({ head }) => head.mode === 'data')?.head : undefined;
    if (!project.sides.database('a')) words.push(...flag('--a', compared?.a));
    if (!project.sides.database('b')) words.push(...flag('--b', compared?.target));
    if (name === 'show' && evidence.length > 0) words.push('--evidence', ...evidence.map(shellWord));
    return [...words, ...flag('--config', config)].join(' ');
  };
}

/** Why no query is to be asked of two stores, if none is. `onlyData` says that the evidence alone names them. */
function whyDataAlone({ sides, config, goldens }: Project, onlyData: boolean): string | undefined {
  if (!sides.isOverHttp && SIDES.some((side) => sides.database(side)?.engine === 'exports'))
    return 'exports answer no query';
  const areStores = onlyData || (sides.isDatabase('a') && sides.isDatabase('b'));
  return areStores && config.inputs?.length === 0 && goldens.all.length === 0
    ? 'the config has no inputs, so no query was examined'
    : undefined;
}

/** The gate's result, with the facts that it was judged on. */
export async function gateOf(
  project: Project,
  options: ReportOptions = {},
): Promise<{ result: GateResult; facts: Facts }> {
  const { endpoints, config } = project;
  const a = project.sides.has('a') ? project.sides.target('a') : undefined;
  const b = project.sides.has('b') ? project.sides.target('b', { reset: undefined }) : undefined;
  const [evidence, build, buildOfA] = await Promise.all([
    project.readEvidence(),
    askBuild(project),
    askBuildOfA(project),
  ]);
  const version = b?.version?.();
  // With no config, the evidence alone says what the sides are.
  const onlyData = !b && evidence.runs.length > 0 && evidence.runs.every(({ head }) => head.mode === 'data');
  const databases = [project.sides.database('a'), project.sides.database('b')];
  const { checker, fault } = contractOf(project);
  return judgeGate(
    evidence,
    { a: a?.identity, b: b?.identity, database: databases[1]?.identity, environment: config.environment },
    {
      goldens: project.goldens.all,
      overHttp: project.sides.isOverHttp && !onlyData,
      unrecorded: await unrecorded(project),
      pending: config.pending ?? [],
      endpoints,
      group: options.group,
      ledger: project.ledger(),
      rules: project.rulesDigest,
      lenient: lenientRules(config),
      contract: { digests: checker.digests, fault, sources: project.apiSpecs().map(({ source }) => source) },
      data: {
        a: databases[0]?.identity,
        rules: project.dataDigest,
        expected: config.data !== undefined || (!config.sharedState && databases.every(Boolean)),
        alone: whyDataAlone(project, onlyData),
        settings: config.data ?? {},
      },
      watched: (b ?? a)?.watched ?? [],
      build,
      buildOfA,
      version,
      isCommand: b?.identity.startsWith('command ') ?? false,
      checks: checksOf(project, { build, version }),
      missingPriority: missingPriority(project),
      settings: config.gate ?? {},
      audit: await currentAudit(project, options.group, checker),
      spell: speller(project, options, evidence.runs),
    },
  );
}

/** The cutover gate: whether the evidence shows that A can be switched off. */
export async function report(options: ReportOptions = {}): Promise<GateResult> {
  const project = await Project.open(options);
  const { result, facts } = await gateOf(project, options);
  if (options.html !== undefined) await writeHtmlReport(project, options.html, { result, facts }, options.evidence);
  const write = (file: string, mark: string, text: string): void =>
    writeText(claim(resolve(project.cwd, file), mark), text);
  if (options.markdown !== undefined) write(options.markdown, MARKDOWN_MARK, markdownOf(result));
  if (options.junit !== undefined) write(options.junit, JUNIT_MARK, junitOf(result));
  return result;
}
