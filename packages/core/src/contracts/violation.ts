import { article } from '../findings/describe.js';
import { formatInWords } from '../findings/patterns.js';
import { printGeneralPlace } from '../places/print.js';
import { clip } from '../support/text.js';
import { canonical } from '../values/canonical.js';
import { type Key, textOf, type Value } from '../values/value.js';
import { jsonTypeOf } from './observe.js';

export type Keywords = Record<string, unknown>;

/** One place at which a body breaks a schema. */
export interface Violation {
  /** `limit` is any other keyword, such as a length, a pattern or a range. */
  rule: 'lost' | 'added' | 'type' | 'integer' | 'enum' | 'format' | 'limit';
  /** From the body's root. For `lost` and `added`, that of the field. */
  path: Key[];
  value: Value | undefined;
  /** What the schema asks for, in words that follow "where the contract has". */
  wanted: string;
  /** The part of the schema that it breaks. */
  schema: Keywords;
  /** Set where that is in an OpenAPI file. */
  written?: true;
}

export const placeIn = (path: readonly Key[]): string =>
  printGeneralPlace(['body', ...path], { markup: false, tree: true });

/** What a body does wrong, in words that follow the place and are the same for other data. */
export function faultOf({ rule, value, wanted }: Violation): string {
  switch (rule) {
    case 'lost':
      return 'is missing';
    case 'added':
      return 'is added';
    case 'type':
      return `is ${article(jsonTypeOf(value as Value))}`;
    case 'integer':
      return 'is a fraction';
    case 'enum':
      return `is ${clip(canonical(value), 60)}`;
    case 'format': {
      const written = formatInWords(textOf(value) ?? '');
      return written.startsWith('a time like') ? `is ${written}` : `is not ${wanted}`;
    }
    case 'limit':
      return `breaks ${wanted}`;
  }
}

/** As `faultOf`, with what was wanted where that does not say it. `side` is who did it. */
export function sentenceOf(violation: Violation, side = ''): string {
  const { rule, wanted } = violation;
  const fault = faultOf(violation);
  const said = rule === 'lost' || rule === 'added' || fault.endsWith(wanted);
  return `${fault}${side && ` on ${side}`}${said ? '' : `, where the contract has ${wanted}`}`;
}

/** Some breaks of schemas. A schema that endpoints share is broken for all of them. */
export class Breaks {
  private readonly bySchema = new Map<Keywords, Set<string>>();

  private static keyOf({ rule, path, value, wanted }: Violation): string {
    if (rule === 'lost' || rule === 'added') return `${rule} ${path.at(-1)}`;
    return `${rule} ${rule === 'type' ? jsonTypeOf(value as Value) : wanted}`;
  }

  add(violation: Violation): void {
    const { schema } = violation;
    this.bySchema.set(schema, (this.bySchema.get(schema) ?? new Set<string>()).add(Breaks.keyOf(violation)));
  }

  has(violation: Violation): boolean {
    return this.bySchema.get(violation.schema)?.has(Breaks.keyOf(violation)) ?? false;
  }

  /** Whether a schema is wrong about the value that it describes, and not just about that value's fields. */
  discredits(schema: Keywords): boolean {
    return [...(this.bySchema.get(schema) ?? [])].some((key) => !/^(?:lost|added) /.test(key));
  }
}
