import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { distinct, type ExploreConfig, type Flow, isCall, listed, type Reporter, UserError } from '#core';
import { requestsFor } from '#inputs';
import { type Observed, Observer } from '#player';
import {
  arbitraryGenerators,
  EXPLORED,
  type FastCheck,
  fastCheck,
  type Generator,
  type Ground,
  Harvest,
  Mutator,
  modelFor,
  type RunSetup,
  schemaGenerator,
  seedsIn,
  sequenceGenerator,
} from '#runner';
import type { Target } from '#targets';
import { type InputOptions, inputFlows } from '../cases/flows.js';
import { filledGoldens } from '../goldens/filled-goldens.js';
import type { Project } from '../project/project.js';

export interface Unexplored {
  name: string;
  endpoint: string;
  reason: string;
}

interface Settings extends ExploreConfig, InputOptions {
  group?: string;
  targets: { a: Target; b: Target };
  heldBack: string | undefined;
}

/** An arbitrary needs the generator of numbers of the copy of fast-check that made it. */
function libraryAt(root: string): FastCheck {
  try {
    return createRequire(join(root, 'package.json'))('fast-check');
  } catch {
    return fastCheck();
  }
}

/** The goldens, or else A's answers to the inputs. Operations that those lack come from their OpenAPI files. */
async function recorded(project: Project, setup: RunSetup, settings: Settings): Promise<Observed[]> {
  const { inputs = [], targets, heldBack, group } = settings;
  const quiet: Reporter = () => {};
  const filled = await filledGoldens(project, settings);
  const goldens = inputs.length > 0 ? [] : filled.filter(({ golden }) => !golden.source.startsWith(`${EXPLORED} `));
  const named = inputs.length > 0 || (goldens.length === 0 && project.config.inputs?.length);
  const flows = named ? await inputFlows(project, settings, setup.report) : [];
  const endpointsIn = ({ cases }: Flow): string[] => cases.map(({ request }) => setup.endpoints.of(request).name);
  const covered = new Set([...goldens.map(({ golden }) => golden), ...flows].flatMap(endpointsIn));
  for (const { source, operations } of inputs.length > 0 ? [] : project.apiSpecs()) {
    if (operations.every(({ endpoint }) => covered.has(endpoint))) continue;
    const own = await inputFlows(project, { ...settings, inputs: [resolve(project.root, source)] }, quiet);
    flows.push(...own.filter((flow) => endpointsIn(flow).some((it) => !covered.has(it))));
  }
  const wanted = flows.filter(
    (flow) => !group || endpointsIn(flow).some((it) => setup.endpoints.groupOf(it) === group),
  );
  if (wanted.length === 0) return goldens;
  // B has to get each write that A gets, unless A's state is thrown away.
  const playables = wanted.map((flow) => ({ flow }));
  const unseen =
    !heldBack &&
    !targets.a.restartable &&
    wanted.some(({ cases }) => cases.some(({ request }) => !setup.endpoints.of(request).read));
  const message =
    'No golden shows what the writes of the inputs do, so a login by cookie is not repeated. Run: equiv record';
  if (unseen && named) setup.report({ type: 'notice', message });
  const withheld = heldBack ?? (unseen ? 'A is asked only for reads before the search' : undefined);
  return [...goldens, ...(await new Observer(targets.a, playables, { ...setup, hurried: true }, withheld).observe())];
}

/** What there is to generate inputs from, and what cannot be explored. */
export async function generatorsFor(
  project: Project,
  setup: RunSetup,
  settings: Settings,
): Promise<{ generators: Generator[]; unexplored: Unexplored[] }> {
  const { endpoints } = setup;
  const { targets, heldBack, group, mutateArgs = false, arbitraries = {} } = settings;
  const observed = await recorded(project, setup, settings);
  const all = seedsIn(observed, endpoints);
  const groups = distinct([...all.map(({ endpoint }) => endpoint), ...Object.keys(arbitraries)].map(groupOf));
  function groupOf(name: string): string {
    return name.includes(' ') ? endpoints.groupOf(name) : name;
  }
  const isWanted = (name: string): boolean => group === undefined || groupOf(name) === group;
  const problemOf = ({ scene, item }: (typeof all)[number]) => [...scene.cases, item].find((it) => it.problem)?.problem;
  const seeds = all.filter((seed) => isWanted(seed.endpoint) && !problemOf(seed));
  const kind = targets.a.identity.split(' ')[0];
  const ground: Ground = {
    seeds,
    endpoints,
    known: new Set([...all.map(({ endpoint }) => endpoint), ...endpoints.inSpecs]),
    harvest: new Harvest(
      observed.map(({ golden }) => golden),
      ({ request }) => endpoints.of(request).name,
    ),
    callee: project.sides.targetConfig('a') ? undefined : kind === 'function' ? kind : 'command',
    mutateArgs,
  };
  const mutator = new Mutator(ground);
  const library = Object.keys(arbitraries).length > 0 ? libraryAt(project.root) : fastCheck();
  const sequences =
    heldBack || settings.sequences === false || seeds.some(({ item }) => isCall(item.request))
      ? undefined
      : sequenceGenerator(ground, mutator, targets.a.restartable && targets.b.restartable);
  const generators = [
    ...Object.entries(arbitraries).flatMap(([name, given]) =>
      isWanted(name) ? arbitraryGenerators(name, given, ground, library) : [],
    ),
    ...project.apiSpecs().flatMap((spec) =>
      spec.operations.flatMap((operation) => {
        const seed = modelFor(operation.endpoint, ground);
        const real = (name: string) => ground.harvest.valuesFor(name);
        return seed ? schemaGenerator(seed, requestsFor(operation, spec, real), ground) : [];
      }),
    ),
    ...mutator.generators,
    ...(sequences ? [sequences] : []),
  ];
  const allowed = generators.filter(({ stage }) => !heldBack || stage === 'reads');
  const unexplored = new Map<string, string>();
  for (const seed of all) if (isWanted(seed.endpoint)) unexplored.set(seed.endpoint, problemOf(seed) ?? '');
  for (const { name } of allowed) unexplored.delete(name);
  for (const { name, stage } of generators)
    if (heldBack && (stage === 'writes' || !allowed.some((it) => it.name === name))) unexplored.set(name, heldBack);
  if (generators.length + unexplored.size === 0)
    throw group === undefined
      ? new UserError('there is nothing to generate inputs from', {
          detail: 'Run equiv record, name an input or an OpenAPI file, or set "explore.arbitraries" in the config',
        })
      : new UserError(`there is no group "${group}"`, {
          detail: groups.length > 0 ? `The groups are ${listed(groups.sort(), 20)}` : undefined,
        });
  return {
    generators: allowed,
    unexplored: [...unexplored].map(([name, reason]) => ({ name, endpoint: name, reason })),
  };
}
