// Installs the dependencies if they are missing or stale, and builds. Every npm script starts here, so that each works on a fresh clone.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

function run(command) {
  const env = { JOBS: 'max', ...process.env, TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1' };
  const { status, stdout, stderr } = spawnSync(command, { shell: true, env, encoding: 'utf8' });
  if (status === 0) return;
  process.stderr.write(stdout + stderr);
  process.exit(status ?? 1);
}

const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changed('node_modules/.package-lock.json') < changed('package-lock.json') - 2000) {
  console.error('Installing dependencies…');
  run('npm ci --include=dev --ignore-scripts');
}
// SQLite's driver has a compiled part. package.json denies its script, so that an install from git need not wait for it.
const opensSqlite = () => spawnSync(process.execPath, ['-e', "require('better-sqlite3')(':memory:')"]).status === 0;
if (!process.argv.includes('--without-sqlite') && !opensSqlite()) {
  console.error("Compiling SQLite's driver, which may take a minute or two…");
  run('npm rebuild better-sqlite3 --ignore-scripts=false --dangerously-allow-all-scripts');
}
run('npm exec --no -- turbo run build --output-logs=errors-only');
