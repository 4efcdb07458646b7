import { once } from 'node:events';
import { type RecordTrafficOptions, recordTraffic, UserError } from '#api';
import { closePatiently, stopSignal, unlessStopped } from './stop.js';
import { print, printError, printJson } from './terminal/print.js';
import { Progress } from './terminal/progress.js';
import { renderRecord } from './terminal/record.js';

/** Records traffic until a signal stops it. */
export async function runRecordTraffic(
  flags: RecordTrafficOptions & { json?: boolean },
  inputs: string[],
): Promise<number> {
  if (inputs.length > 0) throw new UserError('--listen records traffic, and takes no input files');
  const stop = stopSignal();
  const progress = new Progress(!flags.json);
  const recording = await unlessStopped(recordTraffic({ ...flags, reporter: progress.follow }), stop);
  const invitation = `Recording at ${recording.url}. Send your traffic there, and press Ctrl-C to write the goldens`;
  if (flags.json) printError(invitation);
  else print([invitation]);
  // A terminal that is closed must not take the traffic with it.
  await Promise.race([stop, once(process, 'SIGHUP')]);
  const result = await closePatiently(recording).finally(() => progress.clear());
  if (flags.json) printJson(result);
  else print(renderRecord(result));
  return 0;
}
