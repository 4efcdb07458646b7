#!/usr/bin/env node
import { Console } from 'node:console';
import module from 'node:module';
import { CommanderError } from './commander.js';
import { createProgram } from './program.js';

const USAGE_ERROR = 2;
const LINGER_MS = 1000;

// A config may import the code under test, whose logging must not spoil --json.
Object.assign(console, new Console(process.stderr));

// A reader that has seen enough, such as `head`, changes no verdict and stops no proxy.
process.stderr.on('error', () => {});
let lost: Error | undefined;
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') lost ??= error;
});

// Node 22 and later can keep the compiled code of what loads from here on.
(module as { enableCompileCache?(): void }).enableCompileCache?.();

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : USAGE_ERROR;
  else {
    const { name, message, stack, syscall } = error as NodeJS.ErrnoException;
    const { printError } = await import('./terminal/print.js');
    printError(name === 'UserError' || syscall ? message : `equiv has a bug:\n${stack ?? error}`);
    process.exitCode = USAGE_ERROR;
  }
}

// Nor may its timers and connections keep equiv from ending.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
if (lost) {
  process.stderr.write(`the output cannot be written: ${lost.message}\n`);
  process.exitCode = USAGE_ERROR;
}
setTimeout(() => process.exit(), LINGER_MS).unref();
