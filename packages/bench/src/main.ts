// usage: npm run bench -- [NAME[:PART]...]. With no name it runs all but the last. A ratio depends on the machine, so only a soak can fail.
import { cpus } from 'node:os';
import { compare } from './compare.js';
import { data, dataLarge } from './data.js';
import { gate } from './gate.js';
import { growth } from './growth/growth.js';
import type { Row } from './measure.js';
import { replay } from './replay.js';
import { report } from './report.js';
import { shadowCost } from './shadow/cost.js';
import { shadowLatency } from './shadow/latency.js';
import { shadowStall } from './shadow/stall.js';
import { soak } from './soak.js';
import { start } from './start.js';

type Benchmark = (part?: string) => Promise<Row[]> | AsyncIterable<Row>;

const BENCHMARKS: Record<string, Benchmark> = {
  shadow: shadowCost,
  latency: shadowLatency,
  stall: shadowStall,
  replay,
  compare,
  gate,
  start,
  report,
  growth,
  soak,
  data,
  'data-large': dataLarge,
};
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS).slice(0, -1);
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name.replace(/:.*/, '')));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exit(2);
}

console.log(
  `Node ${process.version} on ${cpus().length} × ${cpus()[0]?.model}. Times are medians, with their range.\n`,
);
// Each folder and program that a benchmark leaves is cleared away at the exit.
process.setMaxListeners(0);
let missed = false;
for (const [name = '', part] of names.map((it) => it.split(':'))) {
  for await (const { work, result, mark, reached } of await (BENCHMARKS[name] as Benchmark)(part)) {
    console.log(`${reached ? '✓' : '✗'} ${work} (aim: ${mark})\n    ${result}`);
    missed ||= name === 'soak' && !reached;
  }
}
process.exit(missed ? 1 : 0);
