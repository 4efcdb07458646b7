import { changesIn, isTablePart, jsonPart } from '../effects/rows/changes.js';
import { View } from '../http/view.js';
import { inPart } from '../places/print.js';
import { distinct } from '../support/collections.js';
import type { Lesson } from './learn.js';

/** A table's changed rows alone, as the body of an answer. */
function rowsIn({ answer, others }: View, name: string): View {
  const { inserted, updated, deleted } = changesIn(others.get(name));
  const parts = [jsonPart(name, { inserted, updated, deleted })];
  return new View({ ...answer, ending: undefined, parts }, '/').others.get(name) as View;
}

/** Learns how the rows that a write changes differ from one sample to the next. */
export function learnRows(views: readonly View[], learn: (views: readonly View[]) => Lesson): Lesson[] {
  return distinct(views.flatMap(({ others }) => [...others.keys()].filter(isTablePart))).map((name) => {
    const lesson = learn(views.map((view) => rowsIn(view, name)));
    return { ...lesson, noise: lesson.noise.map((rule) => ({ ...rule, at: inPart(name, rule.at) })) };
  });
}
