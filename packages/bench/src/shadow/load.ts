import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { scratch } from '../processes.js';

export const CONNECTIONS = 32;

/** Each request names another id. With a `pause`, a connection waits between two requests for that many milliseconds on average. */
const SCRIPT = `
local id, path, pause = 0
function init(args)
  path, pause = args[1], tonumber(args[2])
  if pause == 0 then delay = nil end
end
function request()
  id = id + 1
  return wrk.format("GET", path .. id, { Accept = "application/json", ["Accept-Encoding"] = "gzip", ["User-Agent"] = "wrk" })
end
function delay() return math.floor(math.random() * 2 * pause + 0.5) end
function done(run, latency)
  local faults = run.errors.connect + run.errors.read + run.errors.write + run.errors.status + run.errors.timeout
  print(string.format('{"requests":%d,"faults":%d,"p50":%d,"p99":%d}', run.requests, faults, latency:percentile(50), latency:percentile(99)))
end`;

export interface Load {
  requests: number;
  /** In microseconds. */
  p50: number;
  p99: number;
}

let script: string | undefined;

/** Runs wrk. A run in which a client met an error is no measurement. */
export async function load(url: string, kind: string, seconds: number, pause = 0): Promise<Load> {
  if (!script) {
    script = join(scratch(), 'load.lua');
    writeFileSync(script, SCRIPT);
  }
  const flags = ['-t1', `-c${CONNECTIONS}`, `-d${seconds}s`, '--timeout', '10s', '-s', script];
  const { stdout } = await promisify(execFile)('wrk', [...flags, url, '--', `/${kind}/`, `${pause}`]);
  const result = JSON.parse(stdout.slice(stdout.lastIndexOf('{')));
  if (result.faults > 0) throw new Error(`clients met ${result.faults} errors at ${url}/${kind}`);
  return result;
}
