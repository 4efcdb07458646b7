import { spawn } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(ROOT, 'packages/bundle/dist/bin.js');

/** Starts a program that is ended when the test is. `done` gives its status and output. */
export function start(command, args, { cwd, env, input } = {}) {
  const child = spawn(command, args, { cwd, env: { ...process.env, FORCE_COLOR: '0', ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  child.stdin.end(input);
  const done = new Promise((resolve) => child.on('close', (code, signal) => resolve({ code, signal, ...output })));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await done;
  });
  return { child, output, done };
}

/** A throwaway folder in which the built CLI runs. A file's content that is not text or bytes is written as JSON. */
export function project(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'equiv-test-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }));

  function write(name, content) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(
      join(dir, name),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
    );
  }
  for (const [name, content] of Object.entries(files)) write(name, content);

  const launch = (args, env) => start(process.execPath, [BIN, ...args], { cwd: dir, env });
  const read = (name) => readFileSync(join(dir, name), 'utf8');
  return {
    dir,
    write,
    read,
    launch,
    run: (args, env) => launch(args, env).done,
    /** Runs a command with --json, and gives its document with the exit status as `code`. */
    async json(args, env) {
      const { code, stdout, stderr } = await launch([...args, '--json'], env).done;
      if (!stdout) throw new Error(`equiv ${args.join(' ')} exited ${code}: ${stderr}`);
      return { ...JSON.parse(stdout), code };
    },
    /** The names and contents of all files below a folder, as one text. */
    everything(folder = '.') {
      const names = readdirSync(join(dir, folder), { recursive: true }).map((name) => join(folder, name));
      return names
        .filter((name) => statSync(join(dir, name)).isFile())
        .map((name) => `${name}\n${read(name)}`)
        .join('\n');
    },
  };
}

/** An .http file with a GET of `/NAME` for each name. */
export const reads = (...names) => names.map((name) => `### ${name}\nGET {{base}}/${name}\n`).join('\n');
