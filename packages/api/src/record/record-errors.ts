import {
  type ApiSpec,
  distinct,
  type Flow,
  isCredential,
  isProbing,
  type Reporter,
  secretNamesIn,
  UserError,
} from '#core';
import { requiredFields } from '#inputs';
import { whyHeldBack } from '#player';
import { deriveProbes, recordProbes } from '#recorder';
import { shown } from '#store';
import type { InputOptions } from '../cases/flows.js';
import type { Selection } from '../cases/selection.js';
import { filledGoldens } from '../goldens/filled-goldens.js';
import { addedHeaders } from '../project/added-headers.js';
import type { Project } from '../project/project.js';

function requiredByEndpoint(specs: readonly ApiSpec[]): (endpoint: string) => Set<string> {
  const operations = new Map(specs.flatMap((spec) => spec.operations.map((it) => [it.endpoint, [it, spec] as const])));
  return (endpoint) => {
    const [operation, spec] = operations.get(endpoint) ?? [];
    return new Set(operation && spec && requiredFields(operation, spec));
  };
}

/** The probes for the endpoints of some goldens, each flow with the secrets of the golden that it came from. */
async function probeFlows(
  project: Project,
  sources: ReadonlySet<string> | undefined,
  { group, variables }: InputOptions & Selection,
  report: Reporter,
): Promise<Flow[]> {
  const { endpoints } = project;
  const goldens = project.goldens.all.map(({ golden }) => golden);
  const credentials = addedHeaders(project).filter(isCredential);
  const all = deriveProbes(goldens, { endpoints, credentials, requiredAt: requiredByEndpoint(project.apiSpecs()) });
  const derived = new Set(all.map(({ source }) => source));
  for (const { golden, path } of project.goldens.all)
    if (isProbing(golden) && !derived.has(golden.source))
      report({
        type: 'notice',
        message: `No case gives the probes in ${shown(path)} any more. Delete it if they are no longer wanted`,
      });

  const wanted = new Set(
    goldens
      .filter(({ source }) => sources?.has(source) ?? true)
      .flatMap(({ cases }) => cases.map(({ request }) => endpoints.of(request).name))
      .filter((name) => group === undefined || endpoints.groupOf(name) === group),
  );
  await filledGoldens(project, { variables });
  const flows: Flow[] = [];
  for (const flow of all.filter(({ cases }) => cases.some(({ probe }) => probe && wanted.has(probe.of)))) {
    const names = distinct(flow.cases.flatMap(({ request }) => secretNamesIn(request)));
    flows.push({
      ...flow,
      secrets: Object.fromEntries(
        names.map((name) => [name, project.vault.values.get(name)]).filter(([, value]) => value),
      ),
    });
  }
  return flows;
}

/** Records how A fails at the endpoints of some goldens, or of all. */
export async function recordErrors(
  project: Project,
  sources: ReadonlySet<string> | undefined,
  options: InputOptions & Selection & { update?: boolean },
  report: Reporter,
): ReturnType<typeof recordProbes> {
  if (project.goldens.all.length === 0 && !sources)
    throw new UserError('there is no case to derive probes from', {
      detail: 'Name an input, or run equiv record first',
    });
  const a = project.sides.target('a', {}, 'trials');
  const flows = await probeFlows(project, sources, options, report);
  report({ type: 'loaded', mode: 'record', flows: flows.length, cases: flows.flatMap(({ cases }) => cases).length });
  return recordProbes(flows, a, project.setup(report), {
    existing: new Map((await filledGoldens(project)).map(({ golden }) => [golden.source, golden])),
    update: options.update ?? false,
    heldBack: whyHeldBack([a], false),
  });
}
