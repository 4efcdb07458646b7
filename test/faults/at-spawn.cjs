// Preloaded into the CLI: kills it just after it has started a process whose command holds AT, which it notes in `pids`.
const { ChildProcess } = require('node:child_process');
const { appendFileSync } = require('node:fs');

const { spawn } = ChildProcess.prototype;
ChildProcess.prototype.spawn = function (options) {
  const result = spawn.call(this, options);
  if (!options.args.join(' ').includes(process.env.AT)) return result;
  appendFileSync('pids', `${this.pid}\n`);
  process.kill(process.pid, 'SIGKILL');
};
