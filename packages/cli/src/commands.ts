import * as equiv from '#api';
import type { Verdict } from '#core';
import { type Said, silentBehaviour } from './interview.js';
import { runRecordTraffic } from './record-traffic.js';
import { review } from './review.js';
import { runShadow } from './shadow.js';
import { interruptible, patientSignal } from './stop.js';
import { renderAudit } from './terminal/audit.js';
import { renderResolve, renderSign } from './terminal/checks.js';
import { renderData } from './terminal/data.js';
import { renderExplore } from './terminal/explore.js';
import { renderFreeze } from './terminal/freeze.js';
import { renderInventory } from './terminal/inventory.js';
import { renderInit, renderList } from './terminal/list.js';
import { renderPlan, renderPlanCheck } from './terminal/plan.js';
import { print, printJson, whole } from './terminal/print.js';
import { Progress } from './terminal/progress.js';
import { renderRecord } from './terminal/record.js';
import { renderRun } from './terminal/run.js';
import { renderExport, renderRedact, renderSecrets } from './terminal/secrets.js';
import { renderAccept, renderShow } from './terminal/show.js';
import { keepYoungSpaceSmall, optimiseLater } from './v8.js';

type Flags<Options> = Options & { json?: boolean };

const EXIT: Record<Verdict, number> = { pass: 0, fail: 1, unproven: 3 };

/** Runs one of the library's calls, and prints its progress and its result. */
async function present<Result extends object>(
  { json }: Flags<object>,
  call: (reporter: equiv.Reporter) => Promise<Result>,
  render: (result: Result) => string[] | Promise<string[]>,
): Promise<number> {
  optimiseLater();
  const progress = new Progress(!json);
  const result = await call(progress.follow).finally(() => progress.clear());
  if (json) printJson(result);
  else print(await render(result));
  return 'verdict' in result ? EXIT[result.verdict as Verdict] : 0;
}

export const init = ({ kind, a, b, said, questions }: equiv.InitOptions & { said: Said; questions: boolean }) =>
  present({}, () => equiv.init({ kind, a, b, silent: silentBehaviour(said, questions) }), renderInit);

export const list = (flags: Flags<object>, inputs: string[]) =>
  present(flags, () => equiv.list({ ...flags, inputs }), renderList);

export const diff = (flags: Flags<equiv.DiffOptions>, inputs: string[]) =>
  present(flags, (reporter) => interruptible(equiv.diff({ ...flags, inputs, reporter })), renderRun);

export const record = (flags: Flags<equiv.RecordOptions | equiv.RecordTrafficOptions>, inputs: string[]) =>
  'listen' in flags
    ? runRecordTraffic(flags, inputs)
    : present(flags, (reporter) => interruptible(equiv.record({ ...flags, inputs, reporter })), renderRecord);

export const test = (flags: Flags<equiv.TestOptions>) =>
  present(
    flags,
    (reporter) => interruptible(equiv.test({ ...flags, reporter })),
    (result) => renderRun(result, flags.contract),
  );

export function explore(flags: Flags<equiv.ExploreOptions>, inputs: string[]): Promise<number> {
  const signal = patientSignal();
  return present(flags, (reporter) => equiv.explore({ ...flags, inputs, reporter, signal }), renderExplore);
}

export const data = (flags: Flags<equiv.DataOptions>) =>
  present(flags, (reporter) => interruptible(equiv.data({ ...flags, reporter })), renderData);

export const freeze = (flags: Flags<equiv.FreezeOptions>) => present(flags, () => equiv.freeze(flags), renderFreeze);

export const shadow = (flags: Flags<equiv.ShadowOptions>) => runShadow(flags);

export const show = (flags: Flags<equiv.ShowOptions>, [finding = '']: string[]) =>
  present(flags, (reporter) => interruptible(equiv.show({ ...flags, finding, reporter })), renderShow);

export const resolve = (flags: Flags<equiv.ResolveOptions>, [finding = '']: string[]) =>
  present(flags, (reporter) => interruptible(equiv.resolve({ ...flags, finding, reporter })), renderResolve);

export const sign = (flags: Flags<equiv.SignOptions>, [check = '']: string[]) =>
  present(flags, () => interruptible(equiv.sign({ ...flags, check })), renderSign);

export const accept = (flags: Flags<equiv.AcceptOptions>, findings: string[]) =>
  findings.length > 0 ? present(flags, () => equiv.accept({ ...flags, findings }), renderAccept) : review(flags);

type ReportFlags = Flags<Omit<equiv.ReportOptions, 'markdown' | 'junit'>> &
  Partial<Record<'markdown' | 'junit', string | true>>;

export async function report({ markdown, junit, ...flags }: ReportFlags): Promise<number> {
  if ([flags.json, markdown, junit].filter((it) => it === true).length > 1)
    throw new equiv.UserError('only one of --json, --markdown and --junit can be printed', {
      detail: 'Give the others a file',
    });
  const { junitOf, markdownOf, renderGate } = await import('./terminal/gate.js');
  keepYoungSpaceSmall();
  const printed = markdown === true ? markdownOf : junit === true ? junitOf : undefined;
  const fileOf = (given: string | true | undefined): string | undefined => (given === true ? undefined : given);
  return present(
    flags,
    () => interruptible(equiv.report({ ...flags, markdown: fileOf(markdown), junit: fileOf(junit) })),
    (result) =>
      printed ? [whole(printed(result).trimEnd())] : renderGate(result, [flags.html, fileOf(markdown), fileOf(junit)]),
  );
}

export const audit = (flags: Flags<equiv.AuditOptions>) => present(flags, () => equiv.audit(flags), renderAudit);

export const inventory = (flags: Flags<equiv.InventoryOptions>) =>
  present(flags, (reporter) => equiv.inventory({ ...flags, reporter }), renderInventory);

export const plan = (flags: Flags<equiv.PlanOptions & { check?: boolean }>) =>
  flags.check
    ? present(flags, () => interruptible(equiv.checkPlan(flags)), renderPlanCheck)
    : present(flags, () => interruptible(equiv.plan(flags)), renderPlan);

export const redact = (flags: Flags<equiv.ProjectOptions>) => present(flags, () => equiv.redact(flags), renderRedact);

export async function secrets(flags: Flags<equiv.SecretsOptions>): Promise<number> {
  if (flags.json || !flags.export) return present(flags, () => equiv.secrets(flags), renderSecrets);
  const exported = renderExport(await equiv.secrets(flags));
  // A pipe needs the values exactly.
  if (process.stdout.isTTY) print([exported.trimEnd()]);
  else process.stdout.write(exported);
  return 0;
}
