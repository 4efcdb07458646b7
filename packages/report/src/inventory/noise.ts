import { clip, DERIVED_HEADERS, distinct, groupBy, type NoiseRule, withoutIndexes } from '#core';
import type { Respell } from './display.js';
import type { Exchange } from './exchanges.js';
import type { NoiseFacts } from './model.js';

const MOST_VALUES = 8;

const WORDS: Record<NoiseFacts['kind'], string> = {
  clock: 'a time that follows the clock',
  date: 'any date',
  uuid: 'any UUID',
  jwt: 'any JWT',
  secret: 'any secret of its format',
  integer: 'any integer',
  number: 'any number',
  hex: 'any hex string',
  token: 'any token',
  word: 'any word',
  flips: 'one of a few values',
  name: 'a key that is made anew',
  order: 'any order',
  unstable: 'too unstable to compare',
};

/** What may stand at a noisy place. */
export const noiseWords = (kind: NoiseFacts['kind']): string => WORDS[kind];

export function kindOfNoise(rule: NoiseRule): NoiseFacts['kind'] {
  if ('varies' in rule) return rule.varies;
  if ('flips' in rule) return 'flips';
  if ('nameVaries' in rule) return 'name';
  return 'unordered' in rule ? 'order' : 'unstable';
}

/** A golden has a JWT's claims behind its mark, as `!name=value`. */
export const claimOf = (rule: NoiseRule): string | undefined =>
  'after' in rule ? /!([\w%.-]+)=$/.exec(rule.after ?? '')?.[1] : undefined;

/** The text before a token says nothing where it is part of a digest or of another claim. */
const isTelling = (rule: NoiseRule): boolean => !claimOf(rule) && !DERIVED_HEADERS.has(rule.at.replace('header:', ''));

function generalPlace(rule: NoiseRule): string {
  const place = 'nameVaries' in rule ? rule.at.replace(/(?:\.[^.[]*|\["(?:[^"\\]|\\.)*"\])$/, '[*]') : rule.at;
  return withoutIndexes(place);
}

/** What A varies from one call to the next: each place and kind once, the most widespread first. */
export function noiseOf(exchanges: readonly Exchange[], respell: Respell): NoiseFacts[] {
  const seen = exchanges.flatMap((exchange) =>
    exchange.step.noise.map((rule) => ({
      exchange,
      at: clip(respell(generalPlace(rule)), 200),
      kind: kindOfNoise(rule),
      claim: claimOf(rule),
      after: 'after' in rule && rule.after && isTelling(rule) ? respell(rule.after) : undefined,
      among: 'flips' in rule ? rule.flips : 'oneOf' in rule ? rule.oneOf : undefined,
    })),
  );
  return [...groupBy(seen, ({ at, kind, after, claim }) => `${at}\0${kind}\0${after}\0${claim}`).values()]
    .map((own): NoiseFacts => {
      const { at, kind, after, claim } = own[0] as (typeof seen)[number];
      const showing = distinct(own.map(({ exchange }) => exchange));
      const learned = showing.find(({ step }) => !step.once);
      const among = distinct(own.flatMap((it) => it.among ?? []));
      const isClosed = own.every((it) => it.among) && among.length <= MOST_VALUES;
      return {
        at,
        kind,
        after,
        claim,
        among: isClosed ? among.map((value) => clip(respell(value), 40)) : undefined,
        endpoints: distinct(showing.map(({ endpoint }) => endpoint)).sort(),
        cases: showing.length,
        guessed: !learned,
        shownBy: (learned ?? (showing[0] as Exchange)).cited,
      };
    })
    .sort((one, other) => other.endpoints.length - one.endpoints.length);
}
