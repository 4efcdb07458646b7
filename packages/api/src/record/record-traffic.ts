import { freeName, type Reporter, type RouteChoice, shellWord, UserError } from '#core';
import { concludeRecordings, type Recording, TrafficRecorder } from '#recorder';
import { shown } from '#store';
import { openOrExplain } from '#targets';
import { followGoldens } from '../goldens/contract.js';
import { filledGoldens } from '../goldens/filled-goldens.js';
import { Project, type ProjectOptions } from '../project/project.js';
import { fromRoot, type TargetOptions } from '../project/sides.js';
import { draftRecordings, type RecordResult, resultOf } from './record.js';

export interface RecordTrafficOptions extends ProjectOptions, Pick<TargetOptions, 'a'>, RouteChoice {
  /** `PORT` or `HOST:PORT`. With no host it binds to 127.0.0.1, and port 0 takes a free one. */
  listen: string | number;
  /** What to call the recording. Default: `traffic`, with a number if that is taken. */
  name?: string;
  /** Replace the recording of that name. Default: false. */
  update?: boolean;
}

export interface TrafficRecording {
  url: string;
  /** Lets the requests that are under way finish, writes the goldens, and stops. A second call stops the waiting. */
  close(): Promise<RecordResult>;
}

const DEFAULT_NAME = 'traffic';

const unusedName = ({ goldens }: Project, name: string): string => freeName(name, (it) => goldens.of(it));

/** A clash is refused before any traffic passes, since that could not be had again. */
function sourceFor(project: Project, { name, update }: RecordTrafficOptions): string {
  if (name !== undefined && !/^[\p{L}\d][\p{L}\d _-]{0,60}$/u.test(name))
    throw new UserError('--name takes up to 60 letters, digits, spaces, dashes and underscores');
  const source = name ?? DEFAULT_NAME;
  const taken = project.goldens.of(source);
  if (taken && name !== undefined && !update)
    throw new UserError(`there is a recording named "${name}" already`, {
      place: shown(taken.path),
      detail: 'Give another --name, or replace it with --update',
    });
  return update ? source : unusedName(project, source);
}

/** Passes clients' traffic through to A, and writes it as goldens when it is closed. */
export async function recordTraffic(options: RecordTrafficOptions): Promise<TrafficRecording> {
  const project = await Project.open(options);
  const source = sourceFor(project, options);
  project.goldens.needWritable();
  const notices: string[] = [];
  const report: Reporter = (event) => {
    if (event.type === 'notice') notices.push(event.message);
    project.follow(event);
  };
  await filledGoldens(project);
  const setup = project.setup(report);
  const { startTap } = await import('#proxy');
  const a = project.sides.httpTarget('a', {}, 'traffic');
  const instance = await openOrExplain(a);

  try {
    const listener = new TrafficRecorder(a, instance, setup, options);
    const tls = fromRoot(project.root, project.config.shadow?.tls);
    const tap = await startTap({ a: instance, config: a.config, listen: options.listen, tls, listener });
    let closing: Promise<RecordResult> | undefined;
    let hurried = false;

    async function finish(): Promise<RecordResult> {
      await tap.close(() => hurried);
      const observed = await listener.finish(source).finally(() => instance.close());
      const old = project.goldens.of(source);
      const existing = new Map(old && [[source, old.golden]]);
      const concludedAs = (own: string): Recording[] =>
        concludeRecordings(observed ? [{ ...observed, golden: { ...observed.golden, source: own } }] : [], setup, {
          existing,
          update: true,
        });
      const recordings = concludedAs(source);
      const stored = project.goldens.change((draft) => {
        // Traffic cannot be had again. If the old recording stays, or another run has taken the name, it gets the next.
        const [unserved] = recordings.flatMap((it) => (it.status === 'kept' ? it.unverified : []));
        if (unserved)
          report({
            type: 'notice',
            message: `The recording "${source}" was not replaced, since in "${unserved.name}" ${unserved.reason}`,
          });
        const isFree = !unserved && project.goldens.of(source)?.digest === old?.digest;
        return draftRecordings(
          draft,
          project,
          isFree ? recordings : concludedAs(unusedName(project, options.name ?? DEFAULT_NAME)),
        );
      });
      followGoldens(project, report);
      for (const { path } of project.sides.target('a').watched ? stored : [])
        report({
          type: 'notice',
          message: `Side effects are not recorded from traffic. To add them, run: equiv record --update ${shellWord(path)}`,
        });
      const result = resultOf(project, stored, notices);
      await project.finish(result.verdict);
      return result;
    }

    report({ type: 'listening', url: tap.url });
    return {
      url: tap.url,
      close() {
        hurried = closing !== undefined;
        closing ??= finish();
        return closing;
      },
    };
  } catch (error) {
    await instance.close();
    throw error;
  }
}
