import type { AddHelpTextContext, HelpConfiguration } from 'commander';
import { type Command, Help } from './commander.js';

/** With less room than this beside the names, each description goes under its name. */
const LEAST_BESIDE = 40;
const UNDER = '\n      ';

export const HELP: HelpConfiguration = {
  minWidthToWrap: 10,
  subcommandTerm: (command) => `${command.name()} ${command.usage().replace('[options]', '').trim()}`.trim(),
  formatItem(term, termWidth, description, help) {
    const columns = help.helpWidth ?? 80;
    if (columns - termWidth - 4 >= LEAST_BESIDE)
      return Help.prototype.formatItem.call(help, term, termWidth, description, help);
    return `  ${term}${UNDER}${help.boxWrap(description, columns - UNDER.length).replaceAll('\n', UNDER)}`;
  },
};

/** Ends a command's help with examples, which stay whole so that they can be pasted, and with a note. */
export function addExamples(command: Command, examples: readonly string[], note?: string): void {
  command.addHelpText('after', ({ error }: AddHelpTextContext) => {
    const { columns } = error ? process.stderr : process.stdout;
    const lines = ['', examples.length > 1 ? 'Examples:' : 'Example:', ...examples.map((it) => `  ${it}`)];
    return [...lines, ...(note ? ['', command.createHelp().boxWrap(note, columns || 80)] : [])].join('\n');
  });
}
