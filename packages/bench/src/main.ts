// usage: npm run bench -- [replay] [compare] [report] [soak] [data] [data-large]. With no name it runs all but the last. A ratio depends on the machine, so only a soak can fail.
import { cpus } from 'node:os';
import { compare } from './compare.js';
import { data, dataLarge } from './data.js';
import { replay } from './replay.js';
import { report } from './report.js';
import { soak } from './soak.js';

const BENCHMARKS = { replay, compare, report, soak, data, 'data-large': dataLarge };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS).slice(0, -1);
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exit(2);
}

console.log(
  `Node ${process.version} on ${cpus().length} × ${cpus()[0]?.model}. Times are medians, with their range.\n`,
);
let missed = false;
for (const name of names) {
  for (const { work, result, mark, reached } of await BENCHMARKS[name as keyof typeof BENCHMARKS]()) {
    console.log(`${reached ? '✓' : '✗'} ${work} (aim: ${mark})\n    ${result}`);
    missed ||= name === 'soak' && !reached;
  }
}
process.exit(missed ? 1 : 0);
