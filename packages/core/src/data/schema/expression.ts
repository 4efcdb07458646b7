import { canonical } from '../../values/canonical.js';
import { exactNumber } from '../../values/number.js';
import type { Family } from '../../vocabulary/data.js';
import { cellReader } from '../cells.js';

/** An SQL expression in a normal form. Two that have the same `key` mean the same. */
export interface Expression {
  kind: 'column' | 'text' | 'number' | 'call';
  /** A column's name in A's terms, a literal's value, or an operator's or function's name. */
  name: string;
  args: readonly Expression[];
  key: string;
  /** Of a column. */
  family?: Family;
}

function node(kind: Expression['kind'], name: string, args: readonly Expression[] = []): Expression {
  return { kind, name, args, key: `${kind} ${JSON.stringify(name)}(${args.map(({ key }) => key)})` };
}

export const column = (name: string, family?: Family): Expression => ({ ...node('column', name), family });
export const text = (value: string): Expression => node('text', value);
export const number = (literal: string): Expression =>
  node('number', exactNumber(literal.replace(/^(-?)\./, '$10.').replace(/\.$/, '')) ?? literal);
export const NULL = node('call', 'null');

export const isLiteral = ({ kind }: Expression): boolean => kind === 'text' || kind === 'number';
export const isCall = (it: Expression | undefined, name: string): boolean => it?.kind === 'call' && it.name === name;
/** Itself and all that it is made of. */
export const partsOf = (it: Expression): Expression[] => [it, ...it.args.flatMap(partsOf)];
/** The operands of an AND or an OR, where anything else is its own only operand. */
export const operandsOf = (it: Expression, name: 'and' | 'or'): readonly Expression[] =>
  isCall(it, name) ? it.args : [it];

const SYNONYMS = new Map(
  Object.entries({
    '=': '==',
    '<>': '!=',
    '%': 'mod',
    is: '<=>',
    like: '~~',
    regexp: '~ rlike regexp_like',
    length: 'char_length character_length',
    lower: 'lcase',
    upper: 'ucase',
    trim: 'btrim',
    substr: 'substring',
    coalesce: 'ifnull',
    ceil: 'ceiling',
    concat: '||',
    now: 'current_timestamp localtimestamp utc_timestamp transaction_timestamp statement_timestamp clock_timestamp',
    current_date: 'curdate utc_date',
    current_time: 'curtime utc_time localtime',
    uuid: 'gen_random_uuid uuid_generate_v4 uuid_generate_v1 uuidv4',
  }).flatMap(([name, others]) => others.split(' ').map((other) => [other, name])),
);

/** What every engine has, so that another engine has no reason to say it another way. */
const COMMON = new Set(
  `and or not = <> < <= is + - * / % like null case lower upper length octet_length trim ltrim rtrim substr replace
   coalesce nullif abs round ceil floor concat now current_date current_time`.split(/\s+/),
);
const SQLITE_CLOCKS: Record<string, string> = { datetime: 'now', date: 'current_date', time: 'current_time' };
const NUMERIC: readonly Family[] = ['boolean', 'integer', 'decimal', 'float'];
const TRUTH: Record<string, string> = { t: '1', true: '1', f: '0', false: '0' };

/** The functions and operators in it that only some engines have. */
export function peculiarIn(it: Expression): string[] {
  return partsOf(it).flatMap(({ kind, name }) => (kind === 'call' && !COMMON.has(name) ? [name] : []));
}

/** A literal as a column of this family holds it. */
export function heldAs(family: Family | undefined, it: Expression): Expression {
  if (!family || !isLiteral(it)) return it;
  if (family === 'text' || family === 'enum') return text(it.name);
  if (NUMERIC.includes(family)) {
    const literal = (family === 'boolean' && TRUTH[it.name.toLowerCase()]) || it.name;
    return exactNumber(literal) ? number(literal) : it;
  }
  const isBareDay = (family === 'timestamp' || family === 'instant') && /^\d{4}-\d\d-\d\d$/.test(it.name);
  const value = cellReader({ family })(isBareDay ? `${it.name} 00:00` : it.name);
  if (typeof value !== 'string') return text(canonical(value));
  return it.kind === 'text' ? text(family === 'instant' ? value.replace(/\+00:00$/, '') : value) : it;
}

const sorted = (args: readonly Expression[]): Expression[] =>
  [...args].sort((one, other) => (one.key < other.key ? -1 : 1));

/** A column that stands alone as a condition is true unless it is 0. */
export const condition = (it: Expression): Expression => (it.kind === 'column' ? call('<>', it, number('0')) : it);

function joined(name: 'and' | 'or', args: readonly Expression[]): Expression {
  const operands = new Map(args.flatMap((it) => operandsOf(condition(it), name)).map((it) => [it.key, it]));
  const all = sorted([...operands.values()]);
  return all.length === 1 ? (all[0] as Expression) : node('call', name, all);
}

function negated(it: Expression): Expression {
  const [one, other] = it.args as [Expression, Expression];
  if (isCall(it, 'and') || isCall(it, 'or')) return joined(it.name === 'and' ? 'or' : 'and', it.args.map(negated));
  if (isCall(it, '=') || isCall(it, '<>')) return call(it.name === '=' ? '<>' : '=', one, other);
  if (isCall(it, '<') || isCall(it, '<=')) return call(it.name === '<' ? '<=' : '<', other, one);
  return isCall(it, 'not') ? one : node('call', 'not', [it]);
}

const isWhole = (it: Expression): boolean => it.family === 'integer' || isCall(it, 'length');
const shifted = (it: Expression, by: bigint): Expression | undefined =>
  it.kind === 'number' && /^-?\d+$/.test(it.name) ? number(`${BigInt(it.name) + by}`) : undefined;

function compared(name: string, left: Expression, right: Expression): Expression {
  const beside = (it: Expression, partner: Expression): Expression =>
    // A text is empty whether its bytes or its characters are counted.
    isCall(it, 'octet_length') && partner.name === '0' ? call('length', ...it.args) : heldAs(partner.family, it);
  const [one, other] = [beside(left, right), beside(right, left)];
  if (name === '<') {
    const [above, below] = [isWhole(other) && shifted(one, 1n), isWhole(one) && shifted(other, -1n)];
    if (above || below) return node('call', '<=', [above || one, below || other]);
  }
  if (name.startsWith('<') && name !== '<>') return node('call', name, [one, other]);
  const [first, second] = sorted([one, other]) as [Expression, Expression];
  if (name === '<>' && first.family === 'boolean' && /^[01]$/.test(second.name))
    return node('call', '=', [first, number(`${1 - Number(second.name)}`)]);
  return node('call', name, [first, second]);
}

/** The clock that a call reads, if that is all that it does. */
function clockIn(name: string, [one, other, ...more]: readonly Expression[]): string | undefined {
  const isNow = (it?: Expression): boolean => isCall(it, 'now') || it?.key === text('now').key;
  if (['now', 'current_date', 'current_time'].includes(name)) return name;
  if (more.length > 0) return undefined;
  if (!other || other.name === 'localtime') return isNow(one) ? SQLITE_CLOCKS[name] : undefined;
  const spells = name === 'strftime' && /^%Y-%m-%d[ T]%H:%M:%[Sf]Z?$/.test(`${one?.name}`);
  return isNow(other) && (spells || (name === 'timezone' && /^utc$/i.test(`${one?.name}`))) ? 'now' : undefined;
}

/** Applies an operator or function to expressions in normal form, and gives the normal form of that. */
export function call(written: string, ...args: Expression[]): Expression {
  const name = SYNONYMS.get(written) ?? written;
  const [one, other] = args;
  const clock = clockIn(name, args);
  if (clock) return node('call', clock);
  if (name === 'and' || name === 'or') return joined(name, args);
  if (name === 'not' && one) return negated(condition(one));
  if (name === '-' && one?.kind === 'number' && !other) return number(`-${one.name}`.replace('--', ''));
  if (name === 'concat')
    return node(
      'call',
      name,
      args.flatMap((it) => (isCall(it, name) ? it.args : [it])),
    );
  if (!one || !other) return node('call', name, args);
  if (name === 'left') return call('substr', one, number('1'), other);
  if (name === '>' || name === '>=') return compared(name.replace('>', '<'), other, one);
  if (['=', '<>', '<', '<=', 'is'].includes(name)) return compared(name, one, other);
  return node('call', name, name === '+' || name === '*' ? sorted(args) : args);
}
