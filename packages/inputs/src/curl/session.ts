import { randomUUID } from 'node:crypto';
import { type Bytes, bytesOfFile } from '../body.js';
import type { ReadCase } from '../reader.js';
import { includedFile } from '../written/included-file.js';
import { attempt, refuse, Unsendable } from '../written/unsendable.js';
import { type Definition, SHELL } from '../written/variables.js';
import type { WrittenFile } from '../written/written-file.js';
import { bytesOf, OUTPUT } from './bash.js';
import { type Command, shellVariable } from './command.js';
import { expandGlob } from './glob.js';
import { lastOf, type Option, type Transfer, transfersOf, valuesOf } from './options.js';
import { methodOf, requestOf, SHAPING } from './request.js';

const CURL = /^(?:.*[/\\])?@?curl(?:\.exe)?$/i;
/** What may stand before a command. */
const PREFIX = /^(?:export|local|readonly|set|sudo|time|env|command|exec|call|if|then|elif|else|while|until|do|!|\{)$/i;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const JQ_PATH = /^(?:\.[A-Za-z_]\w*|\.?\[(?:\d+|"[^"\\]+")\])+$/;

/** The text that some commands come from. */
interface Whence {
  /** The name of its cases. */
  name?: string;
  lineAt(offset: number): number;
}

const isStrayWord = (word: string): boolean =>
  !/[./]|\{\{|^localhost/.test(word) || /^[^/]*[\s"]/.test(word.replace(/\{\{.*?\}\}/g, ''));

/** The URLs that curl would ask for. A misplaced quote leaves words that it takes for more of them. */
function urlsOf(transfer: Transfer): string[] {
  const { urls } = transfer;
  const expanded = lastOf(transfer, 'globoff') === undefined ? urls.flatMap(expandGlob) : urls;
  if (urls.length > 1 && urls.some(isStrayWord))
    refuse('it has a word that is neither an option nor a URL', 'Check its quotes');
  return expanded;
}

/** Follows the commands of a shell session, and adds a case for each request of each `curl`. */
export class Session {
  /** The files that `-c` writes. A flow has one cookie jar, which stands for them. */
  private readonly jars = new Set<string>();
  /** The cases of the latest `curl`. */
  private made: ReadCase[] = [];
  /** The variables that hold a whole response, with its case. */
  private readonly bodies = new Map<string, ReadCase>();

  constructor(readonly file: WrittenFile) {}

  /** In data, `{{name}}` is as likely a template that is meant to be sent. */
  private fillData(text: string): string {
    const { variables } = this.file;
    return variables.fill(
      text,
      (name) =>
        !name.startsWith(SHELL) && !name.startsWith('$') && !name.includes('.response.') && !variables.isDeclared(name),
    );
  }

  private contentOf(path: string): Bytes {
    return bytesOfFile(includedFile(this.file.pathOf(path), this.file.context));
  }

  /** What a command is given to read: by a redirection, or by `echo` or `cat` through a pipe. */
  private inputOf({ input, piped }: Command, before: Command | undefined): Bytes {
    if (input)
      return 'text' in input
        ? bytesOf(this.fillData(input.text))
        : this.contentOf(this.file.variables.fill(input.file));
    const [program, ...words] = (piped && !before?.fault && before?.words) || [];
    if (program === 'cat' && before?.input && words.length === 0) return this.inputOf(before, undefined);
    if (program === 'cat' && words.length > 0)
      return words.map((word) => this.contentOf(this.file.variables.fill(word))).join('');
    if (program !== 'echo' || /^-(?!n$)/.test(words[0] ?? ''))
      refuse('it reads what another command writes, and equiv runs no shell command');
    return bytesOf(this.fillData(words[0] === '-n' ? words.slice(1).join(' ') : `${words.join(' ')}\n`));
  }

  private filled(transfer: Transfer): Transfer {
    const options = transfer.options.flatMap(([name, written]): Option[] => {
      if (!SHAPING.test(name)) return [[name, written]];
      if (name === 'cookie' && (written === '' || this.jars.has(written))) return [];
      const value = /^(?:data|json|form)/.test(name) ? this.fillData(written) : this.file.variables.fill(written);
      if (name === 'cookie' && !/=|\{\{/.test(value))
        refuse(`equiv does not read the cookie file ${value}`, "Write the cookies as -b 'name=value'");
      const path = name === 'upload-file' ? /.+/ : /(?<=^@|^[^=]*=[@<])[^;]+/;
      return [[name, value.includes('{{') ? value.replace(path, (it) => this.file.pathOf(it)) : value]];
    });
    return { ...transfer, options };
  }

  private curl(command: Command, words: string[], before: Command | undefined, { name, lineAt }: Whence): ReadCase[] {
    const { file } = this;
    const line = lineAt(command.start);
    const read = (path: string): Bytes => (path === '-' ? this.inputOf(command, before) : this.contentOf(path));
    return transfersOf(words).flatMap((transfer) => {
      for (const jar of valuesOf(transfer, 'cookie-jar')) this.jars.add(jar);
      const urls = command.fault ?? transfer.fault ?? attempt(() => urlsOf(transfer));
      const fault = urls instanceof Unsendable ? urls : undefined;
      if (transfer.urls.length === 0 && !fault && transfer.options.every(([option]) => !SHAPING.test(option))) {
        file.skip(line, 'this cURL command has no URL');
        return [];
      }
      const likeliest = transfer.urls.find((url) => url.includes('://')) ?? transfer.urls[0] ?? '';
      const targets = urls instanceof Unsendable || urls.length === 0 ? [likeliest] : urls;
      return targets.map((target) =>
        file.add(
          {
            name,
            line,
            method: file.variables.sketch(methodOf(transfer)),
            target: target.startsWith(OUTPUT) ? '/' : target,
          },
          (url) => {
            if (fault) throw fault;
            return requestOf(this.filled(transfer), url, read, file.variables);
          },
        ),
      );
    });
  }

  /** The value of `NAME=$(…)`, where that is a common way to draw one or to take it from a response. */
  private outputOf(name: string, commands: readonly Command[]): string | undefined {
    const { variables } = this.file;
    const written = commands.map(({ words }) => words.join(' ')).join(' | ');
    if (written === 'uuidgen') return variables.generate('$uuid', randomUUID());
    if (written === 'date +%s') return variables.fill('{{$timestamp}}');
    const [first, second, third] = commands;
    const echoed =
      first?.words[0] === 'echo' && first.words.length === 2 ? this.bodies.get(first.words[1] as string) : undefined;
    const [maker = echoed, other] = first && CURL.test(first.words[0] ?? '') ? this.made : [];
    if (
      !maker ||
      other ||
      third ||
      first?.words.some((word) => /^(?:-[a-zA-Z]*[wiIoO]|--(?:write-out|include|head|output))$/.test(word))
    )
      return undefined;
    if (!second) {
      this.bodies.set(shellVariable(name), maker);
      return variables.capture(name, maker, { at: 'body' });
    }
    const [program, ...rest] = second.words;
    const [path = '', extra] = rest.filter((word) => !/^(?:-[rec]+|--raw-output)$/.test(word));
    if (program !== 'jq' || !second.piped || extra !== undefined || !JQ_PATH.test(path)) return undefined;
    return variables.capture(name, maker, { at: `$${path.replaceAll('.[', '[')}` });
  }

  private assign(name: string, written: string, inner: Command[] | undefined, line: number): void {
    const { variables } = this.file;
    const unknown = new Unsendable(
      `$${name} is set on line ${line} by a shell command, which equiv does not run`,
      `Pass --var ${name}=…`,
    );
    this.bodies.delete(shellVariable(name));
    const value = attempt(() => {
      if (!written.includes(OUTPUT)) return this.fillData(written);
      const output = inner && written.split(OUTPUT).length === 2 ? this.outputOf(name, inner) : undefined;
      if (output === undefined) throw unknown;
      return written
        .split(OUTPUT)
        .map((piece) => this.fillData(piece))
        .join(output);
    });
    // `API=$BASE/v1` may yet begin a URL, where a variable with no value stands for the target.
    const postponed =
      value !== unknown &&
      written.startsWith('{{') &&
      !written.includes(shellVariable(name)) &&
      !written.includes(OUTPUT);
    const definition: Definition =
      value instanceof Unsendable ? (postponed ? { text: written } : value) : { filled: value };
    variables.define(name, definition);
  }

  /** The words of a command, with each unquoted variable that holds options split as a shell would. */
  private wordsOf({ words, unquoted }: Command, from: number): string[] {
    return words.flatMap((word, index) => {
      if (index < from) return [];
      const definition = unquoted.has(index) ? this.file.variables.definitionOf(word.slice(2, -2)) : undefined;
      const value =
        definition && 'filled' in definition && !definition.filled.includes('{{') ? definition.filled : undefined;
      return value !== undefined && /^(?:-|curl\b|$)/.test(value) ? value.split(/\s+/).filter(Boolean) : [word];
    });
  }

  /** Gives the cases that the commands add, or nothing if none of them is `curl` or sets a variable. */
  run(commands: readonly Command[], whence: Whence): ReadCase[] | undefined {
    const { variables } = this.file;
    let added: ReadCase[] | undefined;
    for (const [position, command] of commands.entries()) {
      for (const [variable, text] of command.defaults)
        if (!variables.definitionOf(SHELL + variable)) variables.define(variable, { text });
      const start = command.words.findIndex((word) => !PREFIX.test(word) && !ASSIGNMENT.test(word));
      for (const [index, word] of command.words.entries()) {
        const inner = this.run(command.inner.get(index) ?? [], whence);
        if (inner) added = [...(added ?? []), ...inner];
        const [, variable, value = ''] = ((start < 0 || index < start) && ASSIGNMENT.exec(word)) || [];
        if (variable === undefined) continue;
        this.assign(variable, value, command.inner.get(index), whence.lineAt(command.start));
        added ??= [];
      }
      const [program = '', ...words] = start < 0 ? [] : this.wordsOf(command, start);
      if (/^(?:for|read)$/.test(program))
        for (const variable of program === 'for' ? words.slice(0, 1) : words)
          variables.define(
            variable,
            new Unsendable(`$${variable} is set by "${program}", which equiv does not run`, `Pass --var ${variable}=…`),
          );
      if (!CURL.test(program)) continue;
      this.made = this.curl(command, words, commands[position - 1], whence);
      added = [...(added ?? []), ...this.made];
    }
    return added;
  }
}
