import {
  type Answer,
  type CaseEvent,
  type Column,
  callAnswer,
  type HttpRequest,
  inputOf,
  type Judgement,
  type Observation,
  OwnOrigins,
  outcomeOf,
  plural,
  type Redactor,
  type Side,
  TABLE,
  type Table,
  tableEndpoint,
} from '#core';
import type { RunSetup } from '../setup.js';

export type RowCounts = Record<Side, number>;

/** Defaults are left out, since one may be a secret that only its column's name gives away. */
function columnLine({ name, type, nullable, sequence }: Column): string {
  return [name, type.declared, !nullable && 'NOT NULL', sequence && `(next: ${sequence.next})`]
    .filter(Boolean)
    .join(' ');
}

/** A side's table, as the evidence shows it beside a finding. */
export function describeTable(table: Table | undefined, rows?: number): Answer {
  const lines = table && [
    ...table.columns.map(columnLine),
    ...(table.key ? [`PRIMARY KEY (${table.key.join(', ')})`] : []),
    ...table.uniques.map((columns) => `UNIQUE (${columns.join(', ')})`),
    ...table.checks.map((check) => `CHECK (${check})`),
    ...table.foreignKeys.map((it) => `FOREIGN KEY (${it.columns.join(', ')}) REFERENCES ${it.table}`),
  ];
  const size = rows === undefined ? '' : ` of ${plural(rows, 'row')}`;
  return callAnswer({
    ending: { at: 'stored', text: table ? `a ${table.kind}${size}` : 'nothing' },
    body: Buffer.from(lines?.join('\n') ?? ''),
    time: Date.now(),
    took: 0,
  });
}

/** A table's outcome, with no secret that its schema or a store's message may hold. */
export function tableEvent(
  name: string,
  judged: Judgement,
  sides: Record<Side, Observation>,
  { ledger }: RunSetup,
  redactor: Redactor,
): CaseEvent {
  const endpoint = tableEndpoint(name);
  const request: HttpRequest = { method: TABLE, url: name, headers: [] };
  const clean = (text: string): string => redactor.label(text);
  const differences = judged.differences.map((it) =>
    it.rows ? it : { ...it, summary: clean(it.summary), a: clean(it.a), b: clean(it.b) },
  );
  const unverified = judged.unverified && clean(judged.unverified);
  const open = ledger.open(endpoint, differences);
  const outcome = outcomeOf(open.length, differences.length, unverified !== undefined);
  return {
    type: 'case',
    name,
    endpoint,
    origin: { source: endpoint, index: 0 },
    outcome,
    reason: outcome === 'unverified' ? unverified : undefined,
    judgement: { ...judged, differences, unverified },
    open,
    took: {},
    input: () => inputOf(request),
    sample() {
      const [a, b] = redactor.observations([sides.a, sides.b], new OwnOrigins([])) as [Observation, Observation];
      return { request, a, b, noise: [] };
    },
  };
}
