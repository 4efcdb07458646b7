import { distinct, groupBy, listed } from '#core';
import { behavioursOf, nameOfEndpoint } from '../criteria.js';
import type { PlanSources } from '../model.js';
import type { Order } from '../orders.js';
import type { Sheet } from '../sheet.js';
import { unrecordedOf } from '../work.js';
import { at, type Found, mentions } from './found.js';

/** Whether what follows "shall" is about an ending. With none named, it is about all. */
function speaksOf(duty: string, ending: string): boolean {
  const named: string[] =
    duty.replace(/ with [[{"].*/, '').match(/\bexit \d+|\b[1-5]\d\d\b|\breturn\b|\bthrow\b/g) ?? [];
  if (duty.includes('end with')) return mentions(duty, ending);
  return (
    named.length === 0 ||
    named.includes(/^a return/.test(ending) ? 'return' : /^a thrown/.test(ending) ? 'throw' : ending)
  );
}

export function coverageProblems(sheet: Sheet, orders: readonly Order[], sources: PlanSources): Found[] {
  const { inventory, groupOf, checks } = sources;
  const criteria = orders
    .flatMap((order) => order.criteria)
    .map(({ words, codes }) => ({ words, subject: codes[0], duty: words.replace(/^.*\bshall\b/i, '') }));
  const bySubject = groupBy(criteria, ({ subject }) => subject);
  const wholesale = criteria.filter(({ words }) => words.includes('of the group '));
  const placeOf = (group: string) => sheet.byKey.get(`group:${group}`) ?? sheet.byKey.get('tasks') ?? { from: 0 };
  const remedy = (group: string): string =>
    sheet.byKey.has(`group:${group}`) ? 'Run: equiv plan, or write a "When …, B shall …" for it' : 'Run: equiv plan';
  const uncovered = inventory.groups.flatMap(({ name: group, endpoints }): Found[] => {
    if (wholesale.some(({ words }) => mentions(words, `of the group ${group}`))) return [];
    const left = behavioursOf(endpoints).filter(({ endpoint, ending }) => {
      const name = nameOfEndpoint(endpoint);
      const covers = ({ words, duty }: (typeof criteria)[number]): boolean =>
        mentions(words, name) && speaksOf(duty, ending);
      // Most sentences open with their endpoint, which spares a search of all.
      return !bySubject.get(name)?.some(covers) && !criteria.some(covers);
    });
    const names = left.map(({ endpoint, ending }) => `${nameOfEndpoint(endpoint)} (${ending})`);
    return left.length > 0
      ? [at(placeOf(group), 'uncovered', `no order covers ${listed(names, 5)}. ${remedy(group)}`)]
      : [];
  });
  const words = orders.flatMap(({ part }) => part.blocks.map((block) => block.words)).join('\n');
  const unknown = distinct(unrecordedOf(sources).map(({ endpoint }) => endpoint)).filter(
    (endpoint) => !sheet.byKey.has(`group:${groupOf(endpoint)}`) && !mentions(words, nameOfEndpoint(endpoint)),
  );
  const tasks = sheet.byKey.get('tasks') ?? { from: 0 };
  return [
    ...uncovered,
    ...(unknown.length > 0 ? [at(tasks, 'uncovered', `no order covers ${listed(unknown, 5)}. Run: equiv plan`)] : []),
    ...checks
      .filter(({ id }) => !sheet.byKey.has(`checkpoint:${id}`))
      .map(({ id }) => at(tasks, 'uncovered', `the manual check ${id} has no checkpoint. Run: equiv plan`)),
    ...(sources.data && !sheet.byKey.has('data')
      ? [at(tasks, 'uncovered', 'no order moves the stored data. Run: equiv plan')]
      : []),
    ...(sheet.byKey.has('cutover')
      ? []
      : [at(tasks, 'uncovered', 'no order observes the live build. Run: equiv plan')]),
  ];
}
