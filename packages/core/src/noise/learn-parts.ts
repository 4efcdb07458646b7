import type { View } from '../http/view.js';
import { inPart } from '../places/print.js';
import { distinct } from '../support/collections.js';
import type { NoiseRule } from '../vocabulary/golden.js';
import { isEffect } from '../vocabulary/part-names.js';
import type { Lesson } from './learn.js';

/** A name with a star for each stretch that holds a digit, such as a time or a process id. */
const generalName = (name: string): string => name.replace(/[A-Za-z\d]*\d[A-Za-z\d:-]*/g, '*');

/** Learns each part of some samples as an answer of its own. A part that only some of them have cannot be judged. */
export function learnParts(views: readonly View[], learn: (views: readonly View[]) => Lesson): Lesson[] {
  const names = distinct(views.flatMap(({ others }) => [...others.keys()])).filter((name) => !isEffect(name));
  const steady = names.filter((name) => views.every(({ others }) => others.has(name)));
  const fickle = distinct(names.filter((name) => !steady.includes(name)).map(generalName));
  const lessons = steady.map((name) => {
    const lesson = learn(views.map(({ others }) => others.get(name) as View));
    const own = lesson.noise.filter(({ at }) => !at.startsWith('header:'));
    return { ...lesson, noise: own.map((rule) => ({ ...rule, at: inPart(name, rule.at) })) };
  });
  return [...lessons, { noise: fickle.map((at): NoiseRule => ({ at, unstable: true })), written: false }];
}
