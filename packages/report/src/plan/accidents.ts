import { distinct, groupBy, listed } from '#core';
import { type Page, phrase } from '../inventory/document/page.js';
import type { FailureMode, Phrase } from '../inventory/model.js';
import { code, text } from '../markdown.js';
import { nameOfEndpoint } from './criteria.js';
import type { PlanSources } from './model.js';

const MOST_PLACES = 8;

/** By the words of the probe's condition, the gravest first. */
const LENIENCIES: [RegExp, string][] = [
  [/credentials$/, 'serves requests without valid credentials'],
  [/^an unknown/, 'succeeds for an id that does not exist'],
  [/wrong type/, 'accepts a value of the wrong type'],
  [/^sent as/, 'accepts the wrong method'],
  [/is missing$/, 'accepts a missing field, which is right if it is optional'],
  [/^/, 'accepts a malformed request'],
];

const leniencyOf = ({ condition = [] }: FailureMode): string | undefined =>
  LENIENCIES.find(([words]) => words.test(condition.filter((piece) => typeof piece === 'string').join('')))?.[1];

/** The field, parameter or method that a probe spoilt. */
const subjectOf = (condition: Phrase): string =>
  phrase(condition.filter((piece) => typeof piece !== 'string').slice(0, 1));

function faultOf({ status, ending, basis, trace }: FailureMode): string | undefined {
  // A 501, or a 503 that no probe brought on, is an answer that someone chose.
  const isCrash = !ending && (status === 500 || (status > 501 && basis !== undefined));
  if (isCrash) return `answers ${status}${trace ? ' with a stack trace' : ''}`;
  return trace && 'shows a stack trace';
}

/** What the goldens show A to do that nobody is likely to have meant: one bullet for each kind. */
export function accidentsOf({ inventory: { failures, tolerated }, specBreaks }: PlanSources, page: Page): string[] {
  function told(
    what: string | undefined,
    modes: readonly FailureMode[],
    causeOf: (condition: Phrase) => string,
  ): string[] {
    const byEndpoint = [...groupBy(modes, ({ endpoint }) => endpoint).values()];
    const places = byEndpoint.slice(0, MOST_PLACES).map((own) => {
      const [first] = own as [FailureMode];
      const causes = distinct(own.flatMap(({ condition }) => (condition && causeOf(condition)) || []));
      return (
        page.cite(first, code(nameOfEndpoint(first.endpoint))) + (causes.length > 0 ? ` (${listed(causes, 2)})` : '')
      );
    });
    return what && modes.length > 0 ? [`- A ${what}: ${listed(places, MOST_PLACES, byEndpoint.length)}`] : [];
  }
  const lenient = groupBy(tolerated, leniencyOf);
  return [
    ...[...groupBy(failures, faultOf)].flatMap(([what, modes]) => told(what, modes, phrase)),
    ...LENIENCIES.flatMap(([, what]) => told(what, lenient.get(what) ?? [], subjectOf)),
    ...specBreaks
      .flatMap((notice) => notice.split('\n').slice(1))
      .map((line) => {
        const [, file, at, what = line] = /^(.+?):(\d+): (.*)$/.exec(line) ?? [];
        return `- ${file ? `A breaks ${page.file(file, Number(at))} at ` : ''}${text(what)}`;
      }),
  ];
}
