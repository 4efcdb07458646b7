import { jsonOfTransformed, RedactedPlaces, type Rule, RuleSet, type Side, type Transcoder, Vault } from '#core';
import { Censor } from '../bodies/censor.js';
import type { Bench } from '../bodies/dossier.js';

/** One of the user's functions, which stay on the main thread and are called by number. */
export type Lent = (...input: never[]) => unknown;

/** A bench without its made values, as plain data. */
export interface Brief {
  rules: (Omit<Rule, 'compare' | 'transform'> & { compare?: number; transform?: number })[];
  formats: (Omit<Transcoder, 'toJson'> & { toJson: number })[];
  key: string;
  places: RedactedPlaces['entries'];
  secrets: Vault['echoes']['added'];
  sides: Record<Side, Censor['own']>;
  buildHeader: string | undefined;
}

export function briefOf({ rules, a, b, buildHeader }: Bench, lend: (lent: Lent) => number): Brief {
  const { vault } = a.censor;
  return {
    rules: rules.rules.map(({ compare, transform, ...rule }) => ({
      ...rule,
      compare: compare && lend(compare),
      transform: transform && lend((value: unknown, side: Side) => jsonOfTransformed(transform(value, side))),
    })),
    formats: vault.formats.map(({ toJson, ...format }) => ({ ...format, toJson: lend(toJson) })),
    key: vault.key(),
    places: vault.places.entries,
    secrets: vault.echoes.added,
    sides: { a: a.censor.own, b: b.censor.own },
    buildHeader,
  };
}

export function benchOf(brief: Brief, call: <Result>(lent: number, input: unknown[]) => Result): Omit<Bench, 'made'> {
  const formats = brief.formats.map(
    (format): Transcoder => ({ ...format, toJson: (...input) => call(format.toJson, input) }),
  );
  const vault = new Vault(() => brief.key, new RedactedPlaces(brief.places), undefined, formats);
  for (const [value, mark] of brief.secrets) vault.echoes.add(value, mark);
  const rules = brief.rules.map(
    ({ compare, transform, ...rule }): Rule => ({
      ...rule,
      compare: compare === undefined ? undefined : (...input) => call(compare, input),
      transform: transform === undefined ? undefined : (...input) => JSON.parse(call(transform, input)),
    }),
  );
  const side = (name: Side) => ({ censor: new Censor(vault, brief.sides[name]) });
  return { rules: new RuleSet(rules), a: side('a'), b: side('b'), buildHeader: brief.buildHeader };
}
