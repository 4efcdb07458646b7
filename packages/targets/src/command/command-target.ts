import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import pLimit from 'p-limit';
import {
  type CommandConfig,
  callAnswer,
  type Fields,
  messageOf,
  type Observation,
  parseDuration,
  parseJson,
  type Side,
  stringifyJson,
  unobserved,
  type Value,
} from '#core';
import { callTarget, DEFAULT_CALL_TIMEOUT } from '../call-target.js';
import { environment } from '../process/environment.js';
import { Reaper } from '../process/reaper.js';
import type { Target } from '../target.js';
import { Folder } from './folder.js';
import { mediaTypeFor } from './media-types.js';
import { type Ended, run } from './run.js';
import { commandVersion } from './version.js';
import { isScript, located } from './words.js';

type Content = string | { base64: string };

interface Input {
  args: Value[];
  stdin?: Content;
  files?: Record<string, Content>;
  env?: Record<string, string>;
}

const bytesOf = (content: Content): Buffer =>
  typeof content === 'string' ? Buffer.from(content) : Buffer.from(content.base64, 'base64');

/** The script that an interpreter said it could not find. Two such failures are alike, and show nothing. */
function missingScript(command: readonly string[], cwd: string, { ending, stdout, stderr }: Ended): string | undefined {
  if (ending === '0' || stdout.length > 0) return undefined;
  return command
    .slice(1)
    .find((word) => isScript(word) && stderr.includes(basename(word)) && !existsSync(resolve(cwd, word)));
}

/** A program that is run once for each case, with no shell and in a fresh folder. */
export function commandTarget(side: Side, config: CommandConfig, root: string): Target {
  const timeout = parseDuration(config.timeout ?? DEFAULT_CALL_TIMEOUT);
  // More at once would only make each slower, and bring time-outs that are no fault of the command.
  const limit = pLimit(Math.max(4, availableParallelism()));

  const target = callTarget(side, config, 'command', async (surroundings) => {
    const [command, env] = [located(config.command, root), environment(config.env, root)];
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'equiv-')));
    const reaper = new Reaper(0, scratch);

    async function runIn(folder: Folder, input: Input, own?: Record<string, string>): Promise<Observation> {
      for (const [name, content] of Object.entries(input.files ?? {})) folder.put(name, bytesOf(content));
      const args = input.args.map((arg) => (typeof arg === 'string' ? arg : stringifyJson(arg)));
      const [time, began] = [Date.now(), performance.now()];
      const ran = await run([...command, ...args], {
        cwd: folder.path,
        env: { ...env, PWD: folder.path, ...input.env, ...surroundings?.env, ...own },
        stdin: bytesOf(input.stdin ?? ''),
        timeout,
        reaper,
      });
      const took = performance.now() - began;
      if ('failure' in ran) return { kind: 'failure', reason: ran.failure, time, took };
      const missing = missingScript(command, folder.path, ran);
      if (missing) return { kind: 'failure', reason: `${missing} could not be run: there is no such file`, time, took };
      const [body, stderr] = [folder.hide(ran.stdout), folder.hide(ran.stderr)];
      const parts = [...(stderr.length > 0 ? [{ name: 'stderr', body: stderr }] : []), ...folder.written()];
      return callAnswer({
        ending: { at: 'exit', text: ran.ending },
        type: mediaTypeFor(body),
        body,
        parts,
        time,
        took,
      });
    }

    async function call(json: string, own?: Record<string, string>): Promise<Observation> {
      const folder = new Folder(scratch);
      try {
        return await runIn(folder, parseJson(Buffer.from(json), true) as Fields & Input, own);
      } catch (error) {
        return unobserved(`${folder.hide(Buffer.from(messageOf(error)))}`);
      } finally {
        folder.remove();
      }
    }

    return {
      call: (json, own) => limit(call, json, own),
      async close() {
        rmSync(scratch, { recursive: true, force: true });
        reaper.dismiss();
      },
    };
  });
  // Its files may differ from machine to machine where a stated build does not.
  return config.build ? target : { ...target, version: () => commandVersion(config, root) };
}
