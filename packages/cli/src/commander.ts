import { createRequire } from 'node:module';

// Its ES module wraps these, and Node takes longer to load that than to print the help.
const commander: typeof import('commander') = createRequire(import.meta.url)('commander');

export const { Command, CommanderError, Help, InvalidArgumentError, Option } = commander;
export type Command = import('commander').Command;
export type Option = import('commander').Option;
