import { isSecretName } from '../../redaction/secret-names.js';
import { distinct } from '../../support/collections.js';
import { digest } from '../../support/digest.js';
import { listed } from '../../support/text.js';
import type { Column, ColumnPair } from '../../vocabulary/data.js';
import { SIDES } from '../../vocabulary/observation.js';
import { type Expression, heldAs, isCall, isLiteral, NULL, peculiarIn, text } from './expression.js';
import { type Both, type Change, familyOf, lookupOf, type Remark, type TableSide } from './sides.js';
import { compareTypes } from './types.js';

export type SharedColumn = ColumnPair & Both<Column>;

/** Whether two expressions that differ may still mean the same, as each uses what only its own engine has. */
export function mayBeTranslated(
  ours: readonly Expression[],
  theirs: readonly Expression[],
  sides: Both<TableSide>,
): boolean {
  const [a, b] = [ours, theirs].map((all) => `${distinct(all.flatMap(peculiarIn)).sort()}`);
  return sides.a.dialect !== sides.b.dialect && a !== '' && b !== '' && a !== b;
}

/** MySQL's definitions show each character that takes four bytes as a question mark. */
const asDefined = (it: string, { a, b }: Both<TableSide>): string =>
  a.dialect === 'mysql' || b.dialect === 'mysql' ? it.replace(/[\u{10000}-\u{10ffff}]/gu, '?') : it;

const isHidden = ({ name, settings }: ColumnPair): boolean => settings.personal === true || isSecretName(name);

/** Names a cause that only the columns share which changed in exactly this way. */
const alike = (seen: string): string => `has the change ${digest(seen)}`;

/** A property that one side has and the other lacks. `says` words the side that has it, and then the other. */
function flipped(column: string, has: Both<boolean>, says: [string, string]): Change | undefined {
  if (has.a === has.b) return undefined;
  const [a, b] = has.a ? says : [says[1], says[0]];
  const words = `${a} on A, but ${b} on B`;
  return { kind: has.a ? 'lost' : 'added', column, words, shared: words, a, b };
}

function compareValues(pair: SharedColumn, { a, b }: Both<string[] | undefined>, sides: Both<TableSide>): Remark {
  const spelled = (values: readonly string[]): string =>
    isHidden(pair)
      ? 'some values'
      : listed(
          values.map((value) => `'${value}'`),
          10,
        );
  const beyond = (own: string[], other: string[]): string[] => {
    const known = new Set(other.map((value) => asDefined(value, sides)));
    return own.filter((value) => !known.has(asDefined(value, sides)));
  };
  const seen = `values ${JSON.stringify([a?.toSorted(), b?.toSorted()])}`;
  const change = (kind: Change['kind'], words: string): Change => ({
    kind,
    column: pair.name,
    words,
    a: a ? spelled(a) : 'any value',
    b: b ? spelled(b) : 'any value',
    shared: alike(seen),
    seen,
  });
  if (!a) return b && change('added', `allows only ${spelled(b)} on B, and any value on A`);
  if (!b) return change('lost', `allows only ${spelled(a)} on A, and any value on B`);
  const say = (verb: string, values: string[]): string[] => (values.length > 0 ? [`${verb} ${spelled(values)}`] : []);
  const words = [...say('no longer allows', beyond(a, b)), ...say('also allows', beyond(b, a))];
  return words.length > 0 ? change('value', `${words.join(', and ')} on B`) : undefined;
}

function compareExpressions(pair: SharedColumn, sides: Both<TableSide>, part: 'default' | 'generated'): Remark {
  const [ours, theirs] = SIDES.map((side) => {
    const found = sides[side].read(pair[side][part] ?? 'NULL');
    if (isCall(found, 'now') && familyOf(pair) === 'date') return sides[side].read('CURRENT_DATE');
    const isList = isCall(found, 'array') && found.args.every(isLiteral);
    const items = found.args.map(({ kind, name }) => (kind === 'text' ? JSON.stringify(name) : name));
    return heldAs(familyOf(pair), isList ? text(`[${items}]`) : found);
  }) as [Expression, Expression];
  if (asDefined(ours.key, sides) === asDefined(theirs.key, sides)) return undefined;
  if (!sides.a.isShared(ours) || !sides.b.isShared(theirs)) return undefined;
  const noun = part === 'default' ? 'default' : 'formula';
  // MariaDB shows bytes as text, and loses those that are none.
  const isGarbled = [ours, theirs].every(isLiteral) && `${ours.name}${theirs.name}`.includes('\ufffd');
  if (isGarbled || mayBeTranslated([ours], [theirs], sides)) return `the ${noun} of ${sides.a.table.name}.${pair.name}`;
  const shown = (it: Expression, own: Column): string =>
    it === NULL ? `no ${noun}` : isHidden(pair) ? `a hidden ${noun}` : `the ${noun} ${own[part]}`;
  const [a, b] = [shown(ours, pair.a), shown(theirs, pair.b)];
  const kind = ours === NULL ? 'added' : theirs === NULL ? 'lost' : 'value';
  const seen = `${noun} ${ours.key} ${theirs.key}`;
  const shared = kind === 'value' ? alike(seen) : `has a ${noun} only on ${kind === 'lost' ? 'A' : 'B'}`;
  const words = `has ${a} on A and ${a === b ? 'another' : b} on B`;
  return { kind, column: pair.name, words, a, b, shared, seen };
}

/** MySQL ignores case wherever nobody chose otherwise. That changes what may be stored only in a unique column. */
function compareLetterCase(pair: SharedColumn, sides: Both<TableSide>): Remark {
  const caseless = { a: pair.a.type.caseless === true, b: pair.b.type.caseless === true };
  const change = flipped(pair.name, caseless, ['ignores letter case', 'heeds letter case']);
  const side = caseless.a ? 'a' : 'b';
  const { dialect, table } = sides[side];
  const isUnique = [table.key, ...table.uniques].flat().includes(pair[side].name);
  return change && dialect === 'mysql' && sides.a.dialect !== sides.b.dialect && !isUnique
    ? 'how queries match texts, whose letter case MySQL ignores'
    : change;
}

/** What a column that both sides have may hold, and what it is filled with. */
export function compareColumn(pair: SharedColumn, sides: Both<TableSide>): Remark[] {
  const { name, a, b } = pair;
  const [ours, theirs] = [sides.a.limits(a), sides.b.limits(b)];
  // MariaDB lets no generated column be NOT NULL.
  const nulls =
    a.generated && b.generated
      ? undefined
      : flipped(name, { a: ours.required, b: theirs.required }, ['is NOT NULL', 'may be NULL']);
  if (pair.settings.transform) return [nulls];

  const values = {
    a: ours.values ?? lookupOf(sides.a, sides.b, a.name)?.values,
    b: theirs.values ?? lookupOf(sides.b, sides.a, b.name)?.values,
  };
  const isFreeText = a.type.family === 'text' && b.type.family === 'text' && !values.a && !values.b;
  const longest = values.a && Math.max(...values.a.map((value) => [...value].length));
  const types = {
    a: { ...a.type, length: longest ?? ours.length },
    b: { ...b.type, length: (values.b && longest) ?? theirs.length },
  };
  const isUnheld =
    isFreeText && sides.b.dialect === 'sqlite' && sides.a.dialect !== 'sqlite' && b.type.length !== undefined;
  const isPaddedOnce = a.type.fixed && b.type.fixed && a.type.fixed !== b.type.fixed;
  return [
    compareTypes(name, types, { a: sides.a.dialect, b: sides.b.dialect }),
    isUnheld ? 'lengths, which SQLite does not enforce' : undefined,
    isPaddedOnce ? 'the spaces that PostgreSQL pads a char(n) with for its clients' : undefined,
    nulls,
    compareValues(pair, values, sides),
    isFreeText ? compareLetterCase(pair, sides) : undefined,
    compareExpressions(pair, sides, 'generated'),
    a.sequence || b.sequence ? undefined : compareExpressions(pair, sides, 'default'),
  ];
}
