import { type Dialect, type SqlToken, sqlTokens } from '../../sql/tokens.js';
import { call, type Expression, isCall, isLiteral, NULL, number, text } from './expression.js';

/** Gives the column of a name, if the table has one. */
export type Scope = (name: string) => Expression | undefined;

/** Infix operators, from the one that binds least. Any other sign binds as `||` does. */
const LEVELS = [
  'or',
  'and',
  '= == <> != <=> is isnull notnull not in between like ilike glob regexp rlike ~~ !~~ ~ !~',
  '< <= > >=',
  '||',
  '+ -',
  '* / % mod div',
  'collate at ::',
].map((names) => names.split(' '));
const levelOf = (name: string): number => LEVELS.findIndex((names) => names.includes(name)) + 1;
const [OF_AND, OF_COMPARISON, OF_OTHERS, OF_PRODUCT] = [levelOf('and'), levelOf('<'), levelOf('||'), levelOf('*')];

const TYPE_WORDS = ['varying', 'precision', 'with', 'without', 'time', 'zone', 'integer'];
const NUMBER_TYPE = /^(?:smallint|integer|int|bigint|numeric|decimal|real|double|float)\b/;
/** Engines add such casts by themselves, and they change no value. */
const WIDE_TYPE = /^(?:text|character varying|bpchar|char|citext|numeric|double precision|bigint)(?: \[ \])?$/;
const EMPTY_JSON: Record<string, string> = { json_object: '{}', json_array: '[]' };

function cast(it: Expression, type: string): Expression {
  if (isCall(it, 'array')) return call('array', ...it.args.map((item) => cast(item, type.replace(' [ ]', ''))));
  if (it.kind === 'text' && type.endsWith('[ ]') && /^\{[^"{}]*\}$/.test(it.name))
    return cast(call('array', ...(it.name.match(/[^{},]+/g) ?? []).map(text)), type);
  if (it.kind === 'text' && type === 'bytea') return text(it.name.replace(/^\\x/, ''));
  if (isLiteral(it) && type !== 'interval') return NUMBER_TYPE.test(type) ? number(it.name) : it;
  if (it === NULL || WIDE_TYPE.test(type) || (isCall(it, 'now') && type.startsWith('timestamp'))) return it;
  return type === 'date' ? call('date', it) : call(`cast to ${type}`, it);
}

/** Reads by precedence climbing, and throws at what it does not know. */
class Reader {
  private at = 0;

  constructor(
    private readonly tokens: readonly SqlToken[],
    private readonly dialect: Dialect,
    private readonly scope: Scope,
  ) {}

  whole(): Expression {
    const found = this.above(0);
    if (this.at < this.tokens.length) throw new SyntaxError();
    return found;
  }

  /** The next keyword or sign. */
  private get ahead(): string {
    const token = this.tokens[this.at];
    return token?.kind === 'word' || token?.kind === 'sign' ? token.value : '';
  }

  private take(...values: string[]): boolean {
    if (!values.includes(this.ahead)) return false;
    this.at++;
    return true;
  }

  private need(value: string): void {
    if (!this.take(value)) throw new SyntaxError();
  }

  private next(): SqlToken {
    const token = this.tokens[this.at++];
    if (!token) throw new SyntaxError();
    return token;
  }

  /** An expression whose operators all bind more than `level`. */
  private above(level: number): Expression {
    let left = this.operand();
    for (;;) {
      const own = levelOf(this.ahead) || (/^[^\w(),[\]]+$/.test(this.ahead) ? OF_OTHERS : 0);
      if (own <= level) return left;
      left = this.infix(left, this.next().value, own);
    }
  }

  private list(closing: string): Expression[] {
    const items: Expression[] = [];
    while (!this.take(closing)) {
      items.push(this.above(0));
      this.take(',', 'from', 'for');
    }
    return items;
  }

  private type(): string {
    const start = this.at;
    do this.next();
    while (this.take('.'));
    for (;;) {
      if (this.take('(')) this.list(')');
      else if (this.take('[')) this.need(']');
      else if (!this.take(...TYPE_WORDS)) break;
    }
    return this.tokens
      .slice(start, this.at)
      .map(({ value }) => value)
      .join(' ');
  }

  private infix(left: Expression, name: string, level: number): Expression {
    switch (name) {
      case '::':
        return cast(left, this.type());
      case 'not':
        return call('not', this.take('null') ? call('is', left, NULL) : this.infix(left, this.next().value, level));
      case '!~~':
      case '!~':
        return call('not', this.infix(left, name.slice(1), level));
      case 'isnull':
        return call('is', left, NULL);
      case 'notnull':
        return call('not', call('is', left, NULL));
      case 'is': {
        const [isNegated, isDistinct] = [this.take('not'), this.take('distinct') && this.take('from')];
        const same = call('is', left, this.above(level));
        return isNegated === isDistinct ? same : call('not', same);
      }
      case 'in':
        this.need('(');
        return call('or', ...this.list(')').map((item) => call('=', left, item)));
      case 'between': {
        const low = this.above(OF_COMPARISON);
        this.need('and');
        return call('and', call('>=', left, low), call('<=', left, this.above(OF_COMPARISON)));
      }
      case 'collate': {
        const collation = this.next().value;
        return /^nocase$|_ci$/i.test(collation) ? call('lower', left) : left;
      }
      case 'at':
        this.need('time');
        this.need('zone');
        return call('timezone', this.above(level), left);
    }
    const right = this.above(level);
    const [items] = right.args;
    if (!items || !isCall(items, 'array') || !(isCall(right, 'any') || isCall(right, 'all')))
      return call(name, left, right);
    return call(right.name === 'any' ? 'or' : 'and', ...items.args.map((item) => call(name, left, item)));
  }

  private operand(): Expression {
    if (this.take('not')) return call('not', this.above(OF_AND));
    if (this.take('!')) return call('not', this.operand());
    if (this.take('-')) return call('-', this.above(OF_PRODUCT));
    if (this.take('+')) return this.operand();
    if (this.take('(')) {
      const items = this.list(')');
      return items.length === 1 ? (items[0] as Expression) : call('row', ...items);
    }
    if (this.take('case')) return this.cases();
    const token = this.next();
    const { kind, value } = token;
    if (kind === 'number') return /^0x/i.test(value) && this.dialect === 'mysql' ? hex(value.slice(2)) : number(value);
    if (kind === 'string' && /^b/i.test(token.text)) return number(`${BigInt(`0b${value}`)}`);
    if (kind === 'string') return /^x/i.test(token.text) ? hex(value) : text(value);
    if (kind !== 'word' && kind !== 'name') throw new SyntaxError();
    if (this.take('.')) return this.operand();
    if (this.take('(')) return this.applied(value);
    return (kind === 'word' && this.keyword(value)) || this.named(token);
  }

  private cases(): Expression {
    const parts = this.ahead === 'when' ? [] : [text('of'), this.above(0)];
    while (this.take('when', 'then')) parts.push(this.above(0));
    parts.push(this.take('else') ? this.above(0) : NULL);
    this.need('end');
    return call('case', ...parts);
  }

  private applied(name: string): Expression {
    if (name === 'cast') {
      const [operand, type] = [this.above(0), this.take('as') ? this.type() : ''];
      if (this.take('charset')) this.next();
      this.need(')');
      return cast(operand, type);
    }
    if (name === 'trim' && this.take('both')) this.take('from');
    const args = this.list(')');
    if (args.length === 0 && Object.hasOwn(EMPTY_JSON, name)) return text(`${EMPTY_JSON[name]}`);
    return call(name === 'length' && this.dialect === 'mysql' ? 'octet_length' : name, ...args);
  }

  private keyword(word: string): Expression | undefined {
    if (word === 'null') return NULL;
    if (word === 'true' || word === 'false') return number(word === 'true' ? '1' : '0');
    if (word === 'array' && this.take('[')) return call('array', ...this.list(']'));
    // MySQL names a string's character set before it.
    if (word.startsWith('_') && this.tokens[this.at]?.kind === 'string') return this.operand();
    return /^(?:current_\w+|localtime(?:stamp)?)$/.test(word) && !this.scope(word) ? call(word) : undefined;
  }

  /** SQLite takes a name that is no column's for a string. */
  private named({ kind, value, text: written }: SqlToken): Expression {
    return this.scope(value) ?? (this.dialect === 'sqlite' ? text(kind === 'word' ? written : value) : call(value));
  }
}

const hex = (digits: string): Expression => text(digits.toLowerCase());

/** An expression's normal form. One that cannot be read is the same only as one with the same tokens. */
export function readExpression(sql: string, dialect: Dialect, scope: Scope): Expression {
  const tokens = sqlTokens(sql, dialect);
  try {
    return new Reader(tokens, dialect, scope).whole();
  } catch {
    const leaves = tokens.map(({ kind, value }) => (kind !== 'string' && scope(value)) || text(`${kind} ${value}`));
    return call(`unread ${dialect}`, ...leaves);
  }
}
