// Preloaded into the CLI: sends it SIGNAL just before it first moves a file to a path that ends with AT.
const fs = require('node:fs');

const { renameSync } = fs;
let sent = false;
fs.renameSync = (from, to) => {
  if (!sent && to.endsWith(process.env.AT)) {
    sent = true;
    process.kill(process.pid, process.env.SIGNAL);
  }
  renameSync(from, to);
};
require('node:module').syncBuiltinESMExports();
