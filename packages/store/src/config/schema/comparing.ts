import type { ColumnConfig, DataConfig, MapConfig, Rule, TableConfig } from '#core';
import {
  byName,
  code,
  duration,
  flag,
  list,
  object,
  oneOrMore,
  orText,
  type Schema,
  type Setting,
  text,
} from './parts.js';

export const endpoint: Setting = [text, 'Only at this endpoint, such as `GET /orders/{id}` or `/admin/*`', 'all'];

export const rule = object<Rule>(
  {
    at: [
      text,
      'The place, such as `status`, `body`, `header:NAME`, `cookie:NAME`, a JSONPath, an XPath or `css:SELECTOR`',
    ],
    endpoint,
    pattern: [
      code('string', 'regexp'),
      'Only for what this regular expression matches there. The rest of the text must be the same',
    ],
    reason: [text, 'Why the rule is right. `ignore` needs one'],
    ignore: [flag, 'Anything goes there, absence too', '`false`'],
    unordered: [flag, 'The items of the array may come in any order', '`false`'],
    key: [oneOrMore, 'The fields that pair the items of the array', 'detected'],
    tolerance: [{ type: 'number', minimum: 0 }, 'Numbers may differ by this much'],
    format: [
      code('string', 'regexp'),
      'B may give any `uuid`, `objectid`, `hex`, `integer`, `jwt`, `number`, `date` or match of a `/regexp/`',
    ],
    sameInstant: [flag, 'A time may be written otherwise', '`false`'],
    nullEqualsAbsent: [flag, 'A field may be null on one side and absent on the other', '`false`'],
    allowAdded: [flag, 'B may have fields, elements or headers that A lacks', '`false`'],
    strict: [flag, 'Nothing there is taken as noise or representation', '`false`'],
    compare: [code('function'), 'Decides whether two unequal values are the same'],
    transform: [code('function'), "Rewrites each side's value before it is compared"],
  },
  'at',
);

type EntryOf<Key extends 'routes' | 'fields'> = NonNullable<MapConfig[Key]>[number];

export const map = object<MapConfig>({
  routes: [
    list(object<EntryOf<'routes'>>({ a: [text, "A's route"], b: [text, "B's, with the same parameters"] }, 'a', 'b')),
    'Routes that B serves elsewhere',
  ],
  fields: [
    list(
      object<EntryOf<'fields'>>({ at: [text, 'Its JSONPath on A'], b: [text, 'Its name on B'], endpoint }, 'at', 'b'),
    ),
    'JSON fields that B names otherwise',
  ],
  request: [code('function'), 'Rewrites a request before it goes to B'],
  response: [code('function'), "Rewrites B's response into A's terms"],
});

const named = (entry: Schema): Schema => byName({ ...orText(entry), minLength: 1 });
const nameOnB: Setting = [text, 'Its name on B', 'the same, in any letter case'];

const column = object<ColumnConfig>({
  b: nameOnB,
  transform: [code('function'), "Gives the value that B should hold, from A's value and row"],
  personal: [flag, 'Its values are shown only as keyed digests', 'only if it may repeat a column that is'],
});

const table = object<TableConfig>({
  b: nameOnB,
  key: [oneOrMore, 'The columns that identify a row', 'the primary key'],
  columns: [named(column), 'By their names on A. A plain string is short for `b`'],
  where: [
    orText(
      object<Exclude<TableConfig['where'], string>>({
        a: [text, 'The condition on A'],
        b: [text, 'The condition on B'],
      }),
    ),
    'An SQL condition for the rows to read: one for both sides, or one for each',
    'all rows',
  ],
  filter: [code('function'), 'Says whether a row of A is meant to be on B'],
  transform: [code('function'), "Gives the row that B should hold, from A's"],
  group: [text, 'The one group whose gate it holds', 'every group'],
});

export const data = object<DataConfig>({
  tables: [named(table), 'By their names on A. A plain string is short for `b`'],
  lag: [duration, 'How long to wait before differing rows are read again from a live database', '`1s`'],
});
