import { type Flow, type Golden, groupBy, keyIdOf, listed, plural, type Reporter, type Secrets } from '#core';
import { whyHeldBack } from '#player';
import { isTaken, type Recording, recordFlows } from '#recorder';
import { sharesState } from '#runner';
import { inputFlows } from '../cases/flows.js';
import { followGoldens } from '../goldens/contract.js';
import { filledGoldens } from '../goldens/filled-goldens.js';
import type { Project } from '../project/project.js';
import { removeSpentStandIns } from '../record/bodiless-goldens.js';
import { storeRecordings } from '../record/record.js';
import type { SuiteCase } from './cases.js';
import { stoppable } from './stoppable.js';

/** What is asked of A again for one golden. */
interface Retake {
  golden: Golden;
  secrets: Secrets;
  /** The positions of the cases, where they are not all. */
  only?: number[];
}

const partOf = ({ golden, only }: Retake): Golden =>
  only ? { ...golden, cases: only.flatMap((index) => golden.cases[index] ?? []) } : golden;

/** A recording of some of a golden's cases, among the others as they were. */
function merged(recording: Recording, { golden, secrets, only }: Retake): Recording {
  if (!only) return recording;
  const fresh = new Map(only.map((index, at) => [index, recording.golden.cases[at]]));
  const cases = golden.cases.map((step, index) => fresh.get(index) ?? step);
  return {
    ...recording,
    golden: { ...golden, keyId: golden.keyId ?? recording.golden.keyId, cases },
    secrets: { ...secrets, ...recording.secrets },
  };
}

/** Why a recording must not be stored: A gave no answer at all, or has not served a case that it served for the golden. */
const faultOf = (recording: Recording): string | undefined =>
  isTaken(recording) ? undefined : recording.unverified[0]?.reason;

async function retakesOf(project: Project, selected: readonly SuiteCase[]): Promise<Map<string, Retake>> {
  const bySource = groupBy(selected, ({ source }) => source);
  const retakes = new Map<string, Retake>();
  for (const { golden, secrets } of await filledGoldens(project)) {
    const only = bySource.get(golden.source)?.map(({ index }) => index);
    if (!only) continue;
    // The digests in one golden are all of one key.
    const otherKey = golden.keyId !== undefined && golden.keyId !== keyIdOf(project.vault.key());
    const otherEffects = `${golden.watched ?? ''}` !== `${project.sides.target('a').watched ?? ''}`;
    const whole =
      only.length === golden.cases.length || otherKey || otherEffects || sharesState(golden, project.endpoints);
    retakes.set(golden.source, { golden, secrets, only: whole ? undefined : only.toSorted((x, y) => x - y) });
  }
  return retakes;
}

/**
 * Records some cases from A anew, and gives what kept it from doing so. Cases that share state are recorded together, and a
 * whole golden from its input where the config names it. With `whole`, so are the inputs that have no golden yet.
 */
export async function updateGoldens(
  project: Project,
  selected: readonly SuiteCase[],
  { whole, report, signal }: { whole: boolean; report: Reporter; signal: AbortSignal },
): Promise<string[]> {
  const a = stoppable(project.sides.target('a'), signal);
  const inputs = project.config.inputs?.length ? await inputFlows(project, {}, report) : [];
  const retakes = await retakesOf(project, selected);
  const read = inputs.filter(({ source }) => whole || (retakes.has(source) && !retakes.get(source)?.only));
  const sources = new Set(read.map(({ source }) => source));
  const replayed = [...retakes.values()]
    .filter(({ golden }) => !sources.has(golden.source))
    .map((retake): Flow => {
      const { source, generated, cases } = partOf(retake);
      return { source, generated, cases, secrets: retake.secrets };
    });
  const recordings = await recordFlows([...read, ...replayed], a, project.setup(report), {
    existing: new Map([...retakes].map(([source, retake]) => [source, partOf(retake)])),
    update: true,
    heldBack: whyHeldBack([a], false),
  });
  const checked = recordings.map((recording) => {
    const retake = retakes.get(recording.golden.source);
    const fault = faultOf(recording);
    return { recording: retake ? merged(recording, retake) : recording, fault };
  });
  const stored = storeRecordings(
    project,
    checked.flatMap(({ recording, fault }) => (fault ? [] : [recording])),
  );
  removeSpentStandIns(project, read, report);
  followGoldens(project, report);
  const written = stored.filter(({ status }) => status !== 'unchanged');
  if (written.length > 0) {
    const message = `Recorded ${plural(written.length, 'golden')} from A: ${listed(written.map(({ path }) => path))}`;
    report({ type: 'notice', message });
  }
  const failed = checked.filter(({ fault }) => fault);
  return [...groupBy(failed, ({ fault }) => fault)].map(
    ([fault, own]) => `${listed(own.map(({ recording }) => recording.golden.source))} could not be recorded: ${fault}`,
  );
}
