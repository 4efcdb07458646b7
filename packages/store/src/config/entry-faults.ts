import { type Config, messageOf, RedactedPlaces, Route, RuleSet, UserError } from '#core';
import { type Fault, written } from './fault.js';

function faultAmong<Entry>(path: string[], entries: Entry[] = [], read: (entry: Entry) => unknown): Fault | undefined {
  for (const [index, entry] of entries.entries()) {
    try {
      read(entry);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const place = [...path, index];
      return { path: place, title: `${written(place)}: ${messageOf(error).replace(/^rules\[0\]: /, '')}` };
    }
  }
  return undefined;
}

const route = (entry: string | { route: string }): Route => new Route(typeof entry === 'string' ? entry : entry.route);

/** Reads each rule, place and route alone, as a run will read them all, so that a fault can be given its line. */
export const entryFault = ({ rules, redact, routes, map, shadow, dependencies = {} }: Config): Fault | undefined =>
  faultAmong(['rules'], rules, (rule) => new RuleSet([rule])) ??
  faultAmong(['redact'], redact, (place) => new RedactedPlaces([place])) ??
  faultAmong(['routes'], routes, route) ??
  faultAmong(['map', 'routes'], map?.routes, ({ a, b }) => [a, b].map(route)) ??
  faultAmong(['shadow', 'include'], shadow?.include, route) ??
  faultAmong(['shadow', 'exclude'], shadow?.exclude, route) ??
  Object.entries(dependencies)
    .map(([name, { ignore }]) => faultAmong(['dependencies', name, 'ignore'], ignore, route))
    .find(Boolean);
