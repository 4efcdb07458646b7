import { sqlOf } from '../calls/call.js';
import { tryJson } from '../formats/json.js';
import type { View } from '../http/view.js';
import { insertedRows } from '../sql/inserts.js';
import { outlineOf, type Tokens, tokensOf } from '../sql/outline.js';
import { parametersIn } from '../sql/parameters.js';
import { entryOf } from '../support/collections.js';
import { exactNumber } from '../values/number.js';
import { type Fields, isFields, textOf, type Value } from '../values/value.js';
import type { HttpRequest } from '../vocabulary/flow.js';

/** The columns that an INSERT set, in lower case, with their values where the statement spells them out. */
type Given = Map<string, string | undefined>;

/** A row is looked for among this many of the latest that were inserted into its table. */
const MOST_INSERTED = 200;

const spelt = (text: string | undefined): string | undefined =>
  text === undefined || text.includes('{{') ? undefined : (exactNumber(text) ?? text);

/** As `uuid()` is, which leaves the value to the database as much as a default does. */
const isBareCall = (value: Tokens): boolean => value.length === 3 && value[1]?.text === '(';

function givenIn(tokens: Tokens, body: string): Given[] {
  const input = tryJson(body);
  const params = isFields(input) && Array.isArray(input.params) ? input.params : [];
  const indexes = new Map(parametersIn(tokens));
  const literalOf = ([token, more]: Tokens): string | undefined => {
    if (!token || more) return undefined;
    if (token.kind === 'string' || token.kind === 'number') return token.value;
    return textOf(params[indexes.get(token) ?? -1]);
  };
  return [...insertedRows(tokens)].map(
    (row) =>
      new Map(row.filter(([, it]) => !isBareCall(it)).map(([name, it]) => [name.toLowerCase(), spelt(literalOf(it))])),
  );
}

const fieldsOf = (value: Value | undefined): Fields[] => (Array.isArray(value) ? value.filter(isFields) : []);

/**
 * Follows statements whose writes were sent only once, to tell the values that a database made from stored ones. A row is
 * new where it shows all that an INSERT spelt out, and no more rows do than were inserted so.
 */
export class NewRows {
  private readonly inserted = new Map<string, Given[]>();

  /** Takes the flow's next statement. Gives the texts in its new rows, but for those in columns that were set. */
  take(request: HttpRequest, { answer, body }: View): Set<string> | undefined {
    const tokens = tokensOf(sqlOf(request) ?? '');
    const inserted = entryOf(this.inserted, request.url, () => []);
    if (!isFields(body.value) || answer.status >= 400) return undefined;
    if (outlineOf(tokens).verb === 'insert') {
      if (body.value.written !== 0) inserted.push(...givenIn(tokens, request.body ?? '').slice(-MOST_INSERTED));
      inserted.splice(0, inserted.length - MOST_INSERTED);
      return undefined;
    }
    if (inserted.length === 0) return undefined;
    const rows = fieldsOf(body.value.rows);
    const names = new Map(Object.keys(rows[0] ?? {}).map((name) => [name.toLowerCase(), name]));
    const made = new Set<string>();
    for (const given of inserted) {
      const values = [...given].filter(([, value]) => value !== undefined);
      if (values.length === 0 || values.some(([name]) => !names.has(name))) continue;
      const alike = inserted.filter((other) => values.every(([name, value]) => other.get(name) === value));
      const shown = rows.filter((row) =>
        values.every(([name, value]) => spelt(textOf(row[names.get(name) as string])) === value),
      );
      for (const row of shown.length <= alike.length ? shown : [])
        for (const [name, cell] of Object.entries(row))
          if (typeof cell === 'string' && !given.has(name.toLowerCase())) made.add(cell);
    }
    return made;
  }
}
