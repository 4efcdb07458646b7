import { DIALECTS, type Dialect, type SqlToken, sqlTokenAt } from './tokens.js';

export interface Statement {
  start: number;
  /** Without the comments before it and the delimiter behind it. */
  text: string;
  /** The comments before it. */
  comments: string[];
  /** Why it is nothing to send to a database. */
  skipped?: string;
}

export interface Split {
  dialect: Dialect;
  statements: Statement[];
  /** A string, name or comment that the text ends in. */
  unclosed?: SqlToken;
  /** Whether it has signs that only another dialect can read. */
  foreign: boolean;
}

/** Lines that a database's own shell acts on. */
const DELIMITER = /delimiter[ \t]+(\S+).*/iy;
const GO = /go(?:[ \t]+\d+)?[ \t;]*(?:--.*)?$/imy;
const BACKSLASH = /\\.*/y;
const DOT = /\.[a-z].*/y;

const HAS_BODY = /^create (?:(?!table |view |index )\S+ ){0,12}?(?:trigger|function|procedure|event) /;
const COPY = /^copy\s[^;]*\sfrom\s+stdin\b/i;

class Splitter {
  readonly result: Split;
  private at = 0;
  private delimiter = ';';
  private tokens: SqlToken[] = [];
  private comments: string[] = [];
  /** How many blocks of a trigger's or a routine's body are open. */
  private depth = 0;

  constructor(
    private readonly sql: string,
    private readonly dialect: Dialect,
  ) {
    this.result = { dialect, statements: [], foreign: false };
    for (let token = this.next(); token; token = this.next()) this.take(token);
    this.close(sql.length);
  }

  private next = (): SqlToken | undefined => sqlTokenAt(this.sql, this.at, this.dialect);

  private startsLine({ start }: SqlToken): boolean {
    return this.at === 0 || /[\r\n]/.test(this.sql.slice(this.at, start));
  }

  /** Ends the statement so far with its last token, or at `limit` if that comes first. */
  private close(limit: number): void {
    const [first, last] = [this.tokens[0], this.tokens.at(-1)];
    if (!first || !last) return;
    const text = this.sql.slice(first.start, Math.min(limit, last.start + last.text.length)).trimEnd();
    const skipped = COPY.test(text) ? 'COPY … FROM stdin takes its rows from psql' : undefined;
    if (text) this.result.statements.push({ start: first.start, text, comments: this.comments, skipped });
    [this.tokens, this.comments, this.depth] = [[], [], 0];
    if (!skipped) return;
    const end = /^\\\.$|$(?![\s\S])/gm;
    end.lastIndex = this.at;
    this.at = end.test(this.sql) ? end.lastIndex : this.at;
  }

  private takesCommand(token: SqlToken): boolean {
    const { start } = token;
    const match = (pattern: RegExp): RegExpExecArray | null => {
      pattern.lastIndex = start;
      return pattern.exec(this.sql);
    };
    const [isFirst, startsLine] = [this.tokens.length === 0, this.startsLine(token)];
    const delimiter = isFirst ? match(DELIMITER) : null;
    // A column may be named `go`.
    const isItem = /^(?:,|select|as)$/.test(this.tokens.at(-1)?.value ?? '');
    const line = delimiter ?? match(BACKSLASH) ?? (startsLine && !isItem && (match(GO) ?? (isFirst && match(DOT))));
    if (!line) return false;
    // A backslash may also be left over from a string that was ended too soon.
    if (!isFirst && !startsLine && !/^\\(?:g\w*|G)\b/.test(line[0]) && token.text === '\\') this.result.foreign = true;
    this.at = start + line[0].length;
    this.close(start);
    if (delimiter) {
      this.delimiter = delimiter[1] as string;
      this.result.foreign ||= this.dialect !== 'mysql';
    } else {
      const skipped = `${/^\S+/.exec(line[0])?.[0]} is a command for a database's shell, and no SQL`;
      this.result.statements.push({ start, text: line[0], comments: [], skipped });
    }
    return true;
  }

  private followBlocks({ kind, value }: SqlToken): void {
    const before = this.tokens.at(-1)?.value;
    if (kind !== 'word' || before === '.') return;
    if (this.depth === 0) {
      const head = value === 'begin' ? this.tokens.slice(0, 16).map((it) => `${it.value.replace(/\s/g, '')} `) : [];
      if (HAS_BODY.test(head.join(''))) this.depth = 1;
    } else if (value === 'begin' || (value === 'case' && before !== 'end')) this.depth++;
    else if (value === 'end' && !/^(?:if|loop|while|repeat)$/.test(this.next()?.value ?? '')) this.depth--;
  }

  /** Where the delimiter starts in a token. One such as `$$` may be joined to a word. */
  private delimiterIn({ kind, text, start }: SqlToken): number | undefined {
    const { delimiter } = this;
    if (kind === 'string' || kind === 'name' || (delimiter === ';' && this.depth > 0)) return undefined;
    const offset = this.sql.slice(start, start + text.length + delimiter.length - 1).indexOf(delimiter);
    return offset < 0 ? undefined : start + offset;
  }

  private take(token: SqlToken): void {
    const { kind, text, start } = token;
    const isFirst = this.tokens.length === 0;
    if (token.unclosed) this.result.unclosed = token;
    const isMysql = text === '`' || /^\/\*M?!/.test(text) || (text === '#' && (isFirst || this.startsLine(token)));
    this.result.foreign ||= isMysql && this.dialect !== 'mysql';
    if (this.takesCommand(token)) return;
    this.at = start + text.length;
    // The marks around what only MySQL runs belong to the statement.
    if (kind === 'comment' && !/^\/\*M?!\d*$|^\*\/$/.test(text)) {
      if (isFirst) this.comments.push(text);
      return;
    }
    const end = this.delimiterIn(token);
    if (end === undefined) this.followBlocks(token);
    if (end !== start) this.tokens.push(token);
    if (end === undefined) return;
    this.at = end + this.delimiter.length;
    this.close(end);
  }
}

/** A script's statements, in the first dialect that can read all of it. */
export function splitSql(sql: string): Split {
  const tried: Split[] = [];
  for (const dialect of DIALECTS) {
    const { result } = new Splitter(sql, dialect);
    if (!result.unclosed && !result.foreign) return result;
    tried.push(result);
  }
  return tried.find(({ unclosed }) => !unclosed) ?? tried.find(({ foreign }) => !foreign) ?? (tried[0] as Split);
}
