import { findPersonalData, type Golden, keyIdOf, type PersonalPlace, placesLacking, plural, UserError } from '#core';
import { shown } from '#store';
import { Project, type ProjectOptions } from '../project/project.js';
import { followGoldens } from './contract.js';
import { filledGoldens } from './filled-goldens.js';

export interface RedactResult {
  /** The goldens that were rewritten, each with how many of its cases held something to take out. */
  goldens: { path: string; changed: number }[];
  /** What still looks like personal data. */
  personal: PersonalPlace[];
  notices: string[];
}

const changedCases = (before: Golden, after: Golden): number =>
  after.cases.filter((step, index) => {
    const [one, other] = [step, before.cases[index]].map((it) => {
      const answer = it?.observation.kind === 'answer' ? it.observation : undefined;
      return JSON.stringify([
        it?.name,
        it?.request.url,
        it?.request.headers,
        it?.request.body,
        answer?.headers,
        `${answer?.body}`,
      ]);
    });
    return one !== other;
  }).length;

/** Applies the config's `redact` to the goldens as they are. It asks no target. */
export async function redact(options: ProjectOptions = {}): Promise<RedactResult> {
  const project = await Project.open(options);
  const { goldens: store, secrets, vault } = project;
  project.needGoldens();
  const stale = new Map(
    store.all
      .filter(({ golden }) => placesLacking(golden, vault.places).length > 0)
      .map((it) => [it.golden.source, it]),
  );
  const foreign = [...stale.values()].find(({ golden }) => golden.keyId && golden.keyId !== keyIdOf(secrets.key()));
  if (foreign)
    throw new UserError('this golden has digests that were made with another key', {
      place: shown(foreign.path),
      detail: 'Set EQUIV_KEY to the key that it was recorded with, which equiv secrets --export prints there',
    });
  const filled = await filledGoldens(project);
  const changed = filled.filter(({ golden }) => stale.has(golden.source));
  // The values of the environment are not the store's to keep.
  for (const { golden, secrets: values, from } of changed) {
    const taken = Object.entries(values).filter(([name]) => !Object.hasOwn(from, name));
    secrets.set(golden.source, { ...secrets.of(golden.source), ...Object.fromEntries(taken) });
  }
  const goldens = store.change((draft) => {
    if (changed.length > 0) secrets.save(draft);
    return changed.map(({ golden }) => ({
      changed: changedCases(stale.get(golden.source)?.golden as Golden, golden),
      path: shown(store.write(draft, golden)),
    }));
  });
  const cases = goldens.reduce((sum, it) => sum + it.changed, 0);
  const notices: string[] = [];
  if (cases > 0)
    notices.push(
      `The old values of ${plural(cases, 'case')} may still be in git's history, in earlier evidence and in the accepted findings`,
    );
  // An enum may hold the very values that were taken out.
  if (goldens.length > 0) followGoldens(project, (event) => event.type === 'notice' && notices.push(event.message));
  return {
    goldens,
    personal: findPersonalData(
      filled.map(({ golden }) => golden),
      project.endpoints,
    ),
    notices,
  };
}
