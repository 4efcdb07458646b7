import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import {
  dayOf,
  distinct,
  entryOf,
  findPersonalData,
  type Golden,
  inferContract,
  isCredential,
  listed,
  shellWord,
  splitSource,
  UserError,
} from '#core';
import { placeOf } from '#inputs';
import {
  DOCUMENT_MARK,
  type Inventory,
  inventoryDocument,
  knownEndpoints,
  type LocatedGolden,
  OPENAPI_MARK,
  openApiOf,
  type Remedy,
  takeInventory,
} from '#report';
import { caseLines, type StoredGolden, shown, slugOf, writeText } from '#store';
import { narrow, type Selection } from '../cases/selection.js';
import { unrecorded } from '../cases/unrecorded.js';
import { filledGoldens, unredacted } from '../goldens/filled-goldens.js';
import { addedHeaders } from '../project/added-headers.js';
import { Project, type ProjectOptions } from '../project/project.js';
import { claim } from './claim.js';
import { storedDataOf } from './stored-data.js';

export interface InventoryOptions
  extends Pick<ProjectOptions, 'cwd' | 'config' | 'reporter'>,
    Pick<Selection, 'group'> {
  /** Titles the inventory, and gives its file the slug. Default: the name of the project's folder. */
  name?: string;
  /** A `.md` file, or the folder for one. Default: the project's root. */
  out?: string;
  /** Also export the observed API as OpenAPI 3.1: to this `.json` or `.yaml` file or, with `true`, beside the document. */
  openapi?: string | boolean;
}

export interface InventoryResult extends Inventory {
  files: { document: string; openapi?: string };
  notices: string[];
}

function located(root: string, golden: Golden, { files }: StoredGolden): LocatedGolden {
  const places: LocatedGolden['places'][number][] = [];
  for (const { path, indexes } of files) {
    const [file, lines] = [placeOf(path, root), caseLines(path)];
    for (const [at, index] of indexes.entries()) places[index] = { golden: file, line: lines[at] ?? 1 };
  }
  return { golden, places };
}

/** Commands are to be run in the project's root, and say only what its config does not. */
function commandFor(project: Project, { from, sources, writes, update }: Remedy): string {
  const { config, root, goldens } = project;
  const inputOf = (source: string): string => {
    const { input } = splitSource(source);
    // Recorded traffic has no file but its golden.
    return existsSync(resolve(root, input)) ? input : placeOf(goldens.pathOf(source), root);
  };
  const what = {
    sources: distinct(sources.map(inputOf)).map(shellWord),
    'new input': config.inputs?.length ? [] : ['FILE.http'],
    errors: ['--errors'],
    listen: ['--listen 8080'],
  };
  const target = [
    ...(project.sides.has('a') ? [] : ['--a URL']),
    ...(writes && !project.sides.services.a?.writes ? ['--writes-a'] : []),
  ];
  return ['equiv record', ...(update ? ['--update'] : []), ...target, ...what[from]].join(' ');
}

/** With what the config redacts now, whenever they were recorded. */
const redactedGoldens = async (project: Project): Promise<Golden[]> =>
  (await filledGoldens(project)).map(({ golden }) => golden);

/** What a project's goldens show of A. */
export async function inventoryOf(project: Project, { name, group }: InventoryOptions): Promise<Inventory> {
  const { root, config, endpoints, rules } = project;
  const goldens = project.goldens.all;
  const holdsTables = Object.values(config.data?.tables ?? {}).some(
    (it) => typeof it === 'object' && it.group === group,
  );
  if (!holdsTables) narrow(project, goldens, ({ golden }) => golden, { group });
  const inScope = (endpoint: string): boolean => group === undefined || endpoints.groupOf(endpoint) === group;
  const shownGoldens = await redactedGoldens(project);
  const { runs } = await project.readEvidence();
  return takeInventory({
    name: name ?? [basename(root), group].filter(Boolean).join(' '),
    goldens: shownGoldens.map((golden) => located(root, golden, project.goldens.of(golden.source) as StoredGolden)),
    endpoints,
    inScope,
    config,
    rules,
    accepted: project.ledger().inForce,
    specs: project.apiSpecs(),
    routes: config.routes ?? [],
    known: [...knownEndpoints({ goldens, runs, endpoints, rules: project.rulesDigest }).keys()].filter(inScope),
    buildHeader: project.sides.buildHeader,
    ownCredentials: addedHeaders(project)
      .filter(isCredential)
      .map(([header]) => header.toLowerCase()),
    watched: (project.sides.services.a && project.sides.target('a').watched) ?? [],
    personal: findPersonalData(shownGoldens, endpoints),
    commandFor: (remedy) => commandFor(project, remedy),
  });
}

async function printed(document: object, path: string): Promise<string> {
  return /\.ya?ml$/i.test(path)
    ? (await import('js-yaml')).dump(document)
    : `${JSON.stringify(document, undefined, 2)}\n`;
}

/** Writes down what the goldens and its database show of A, as a document and on request as OpenAPI. It starts nothing. */
export async function inventory(options: InventoryOptions = {}): Promise<InventoryResult> {
  const { out, openapi } = options;
  if (typeof openapi === 'string' && !/\.(?:json|ya?ml)$/i.test(openapi))
    throw new UserError('--openapi must name a .json or a .yaml file');
  if (options.name?.trim() === '') throw new UserError('--name is empty');
  const project = await Project.open(options);
  const database = project.sides.database('a');
  if (project.goldens.all.length === 0 && !database)
    throw new UserError('there is no golden to take an inventory of', {
      place: shown(project.goldens.folder),
      detail: 'Run: equiv record',
    });
  const taken = await inventoryOf(project, options);
  if (openapi && taken.groups.length === 0)
    throw new UserError('there is no endpoint to export: A answered at none', {
      detail: 'Run this without --openapi to see the gaps',
    });
  const stem = `${dayOf(Date.now())}_${slugOf(taken.name)}`;
  const place = out === undefined ? project.root : resolve(project.cwd, out);
  const document = claim(
    /\.md$/i.test(out ?? '') ? place : join(place, `${stem}_behavior_inventory.md`),
    DOCUMENT_MARK,
  );
  const folder = dirname(document);
  const wanted = openapi === true ? join(folder, `${stem}_openapi.json`) : openapi && resolve(project.cwd, openapi);
  const exported = wanted ? claim(wanted, OPENAPI_MARK) : undefined;
  if (database) {
    const { stored, gaps } = await storedDataOf(project, database, options.group);
    Object.assign(taken, { stored, gaps: [...taken.gaps, ...gaps] });
  }
  const notices = [...(await unrecorded(project)), ...unredacted(project)];
  const paths = new Map<string, string>();
  const pathTo = (path: string): string => entryOf(paths, path, () => placeOf(resolve(project.root, path), folder));
  writeText(document, inventoryDocument(taken, pathTo));
  if (exported) {
    const { document: api, leftOut } = openApiOf(
      taken,
      inferContract(await redactedGoldens(project), project.endpoints),
    );
    writeText(exported, await printed(api, exported));
    if (leftOut.length > 0) notices.push(`OpenAPI 3.1 has no place for ${listed(leftOut)}`);
  }
  return { ...taken, files: { document: shown(document), openapi: exported && shown(exported) }, notices };
}
