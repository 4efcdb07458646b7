import { escapeRegExp } from '#core';
import { Unsendable } from '../written/unsendable.js';
import { type Command, Cursor, newCommand, type Statement, shellVariable } from './command.js';

const ESCAPES: Partial<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  e: '\x1b',
  E: '\x1b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '\\': '\\',
  "'": "'",
  '"': '"',
  '?': '?',
};
/** Stands for the output of `$(…)`. */
export const OUTPUT = '$(…)';
const DEEPEST = 16;
const WRITE_IT = 'Write the value, or use a variable and pass it with --var';

/** A byte that is no ASCII character is held as a lone surrogate, which no text has. */
const byte = (code: number): string => String.fromCharCode(code < 0x80 ? code : 0xdc00 + (code & 0xff));

/** The bytes of a word, one character for each. */
export const bytesOf = (word: string): string =>
  word.replace(/([\udc80-\udcff])|[^\0-\x7f\udc80-\udcff]+/gu, (text, raw) =>
    raw ? String.fromCharCode(raw.charCodeAt(0) & 0xff) : Buffer.from(text).toString('latin1'),
  );

/** The inside of `$'…'`. */
const unescaped = (text: string): string =>
  text.replace(
    /\\(?:x([\da-fA-F]{1,2})|([0-7]{1,3})|u([\da-fA-F]{1,4})|U([\da-fA-F]{1,8})|c(.)|(.))/gs,
    (whole, hex, octal, short, long, control, sign) => {
      if (hex ?? octal) return byte(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal, 8));
      if (short ?? long) return String.fromCodePoint(Math.min(Number.parseInt(short ?? long, 16), 0x10ffff));
      return control ? byte(control.charCodeAt(0) & 0x1f) : (ESCAPES[sign] ?? whole);
    },
  );

class Bash extends Cursor {
  private command = newCommand(this.at);
  private readonly documents: { command: Command; end: string; expands: boolean; indented: boolean }[] = [];

  constructor(
    text: string,
    at: number,
    /** A terminal shows `> ` before each further line of a command. */
    private readonly prompted: boolean,
    private readonly depth = 0,
  ) {
    super(text, at);
  }

  private fail(message: string, advice?: string): string {
    this.command.fault ??= new Unsendable(message, advice);
    return '';
  }

  private substitution(): string {
    if (this.depth >= DEEPEST) return this.fail('its commands are nested too deep');
    const inner = new Bash(this.text, this.at, this.prompted, this.depth + 1);
    this.command.inner.set(this.command.words.length, inner.statement().commands);
    this.at = inner.at;
    this.fail('it holds $(…), and equiv runs no shell command', WRITE_IT);
    return OUTPUT;
  }

  private expansion(): string | undefined {
    if (this.take(/\$\(/y)) return this.substitution();
    const [, bare, braced, operator, otherwise] =
      this.take(/\$(?:([A-Za-z_]\w*|\d)|\{(\w+)(?:(:?[-=?])([^{}`]*(?:\{\w+\}[^{}`]*)*))?\})/y) ?? [];
    const name = bare ?? braced;
    if (name && otherwise !== undefined && !operator?.endsWith('?'))
      this.command.defaults.push([
        name,
        otherwise.replace(/["']/g, '').replace(/\$\{?(\w+)\}?/g, (_, inner) => shellVariable(inner)),
      ]);
    if (name) return shellVariable(name);
    const other = this.take(/`[^`]*`?|\$\{[^}\n]*\}?|\$[@*#?!$]/y)?.[0];
    if (other === undefined) return undefined;
    this.fail(
      `it holds ${other.startsWith('`') ? '`…`' : other.replace(/^(\$\{\w*).*/s, '$1…}')}, which only a shell can work out`,
      WRITE_IT,
    );
    return OUTPUT;
  }

  /** The inside of double quotes, or all of a here-document. */
  private expanding(quoted: boolean): string {
    let text = '';
    while (!this.done) {
      if (quoted && this.take(/"/y)) return text;
      const escaped = this.take(quoted ? /\\(?:\n|([$`"\\]))/y : /\\(?:\n|([$`\\]))/y);
      text += escaped ? (escaped[1] ?? '') : (this.expansion() ?? this.take(/[^"$`\\]+|./sy)?.[0]);
    }
    return quoted ? text + this.fail('a double quote is never closed') : text;
  }

  private continuation(): boolean {
    // The backtick is PowerShell's.
    const goesOn = this.take(/\\[ \t]*(?:\n|$)|(?<=[ \t])`[ \t]*\n/y) !== undefined;
    if (goesOn && this.prompted) this.take(/> /y);
    return goesOn;
  }

  /** The inside of `$'…'`. */
  private escaping(): string {
    let text = '';
    while (!this.take(/'/y)) {
      if (this.done) return this.fail('a single quote is never closed');
      text += this.take(/[^'\\]+|\\.?/sy)?.[0];
    }
    return unescaped(text);
  }

  private piece(): string | undefined {
    if (this.continuation()) return '';
    if (this.take(/\$'/y)) return this.escaping();
    if (this.take(/\$?"/y)) return this.expanding(true);
    const [, single, closed] = this.take(/'([^']*)('?)/y) ?? [];
    if (single !== undefined) return closed ? single : this.fail('a single quote is never closed');
    if (this.take(/&(?=[\w%[\].-]+=)/y))
      return `&${this.fail('a shell would end the command at the & in it', 'Put the URL or the data in quotes')}`;
    return this.take(/\\(.)/sy)?.[1] ?? this.expansion() ?? this.take(/[^ \t\n\u00a0'"$`\\|&;<>()]+|\$/y)?.[0];
  }

  private word(): string {
    let word = '';
    for (let piece = this.piece(); piece !== undefined; piece = this.piece()) word += piece;
    return word;
  }

  private redirection(): boolean {
    const [, sign] = this.take(/(?:\d|&)?(<<<|<<-?|<|>>|>&?)[ \t]*/y) ?? [];
    if (sign === undefined) return false;
    const { command, at } = this;
    const word = this.word();
    if (sign === '<<<') command.input = { text: `${word}\n` };
    else if (sign === '<') command.input = { file: word };
    else if (sign.startsWith('<<'))
      this.documents.push({
        command,
        end: word,
        expands: !/["'\\]/.test(this.text.slice(at, this.at)),
        indented: sign === '<<-',
      });
    if (sign.length === 1 && this.text[this.at] === '>')
      this.fail(`<${word}> stands where a value should`, 'Write the value');
    return true;
  }

  private readDocuments(): void {
    for (const { command, end, expands, indented } of this.documents.splice(0)) {
      const written = this.take(
        new RegExp(String.raw`([^]*?)^[ \t]*${escapeRegExp(end)}[ \t]*(?:$\n?|(?=\)))`, 'my'),
      )?.[1];
      const text = indented ? written?.replace(/^\t+/gm, '') : written;
      const inner = new Bash(text ?? '', 0, false, this.depth + 1);
      command.input = { text: expands ? inner.expanding(false) : (text ?? '') };
      command.fault ??=
        text === undefined ? new Unsendable(`its here-document never reaches ${end}`) : inner.command.fault;
      command.defaults.push(...inner.command.defaults);
    }
  }

  statement(): Statement {
    const commands = [this.command];
    while (!this.done) {
      if (this.take(/[ \t\u00a0]+|#.*/y) || this.continuation() || this.redirection()) continue;
      const [separator] = this.take(/\|\||&&|[|;\n()]|&/y) ?? [];
      if (separator === '\n') this.readDocuments();
      const goesOn = this.command.piped && this.command.words.length === 0;
      if (separator === '\n' && goesOn) continue;
      if (separator === (this.depth > 0 ? ')' : '\n')) break;
      if (separator) {
        this.command = newCommand(this.at, separator === '|');
        commands.push(this.command);
        continue;
      }
      const { at, command } = this;
      const word = this.word();
      if (command.words.length === 0) command.start = at;
      if (/^\$\{?\w+\}?$/.test(this.text.slice(at, this.at))) command.unquoted.add(command.words.length);
      command.words.push(word);
    }
    if (this.done) this.readDocuments();
    return { commands: commands.filter(({ words }) => words.length > 0), end: this.at };
  }
}

/** Splits the statement that starts at `at` as bash would. Nothing in it is run. */
export const readBash = (text: string, at: number, prompted: boolean): Statement =>
  new Bash(text, at, prompted).statement();
