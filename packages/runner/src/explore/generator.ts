import type { Random } from 'fast-check';
import { type Arbitrary, type Case, clip, digest, type HttpRequest, lazy, lineOf, type Secrets } from '#core';

export type FastCheck = typeof import('fast-check');
export const fastCheck = lazy<FastCheck>('fast-check');

/** What has to be in place before a generated case is sent: a login, and the steps that make its ids. */
export interface Scene {
  cases: Case[];
  generated?: Record<string, string>;
  secrets: Secrets;
}

export const NO_SCENE: Scene = { cases: [], secrets: {} };

/** A recorded case that inputs are made from. */
export interface Seed {
  endpoint: string;
  scene: Scene;
  item: Case;
  /** False if A was asked it, and did not succeed. */
  succeeded: boolean;
  /** Whether A answered it with the `id` of something new. */
  creates: boolean;
}

/** One generated input: a case, or a sequence of them. */
export interface Input {
  scene: Scene;
  cases: Case[];
  /** Simpler inputs, the simplest first. */
  shrinks(): Iterable<Input>;
}

/** A run takes these in order, so that no read meets what a generated write has left. */
export const STAGES = ['reads', 'reads after writes', 'writes', 'sequences'] as const;
export type Stage = (typeof STAGES)[number];

export type InputSource = 'schema' | 'mutation' | 'arbitrary' | 'sequence';

export interface Generator {
  /** Its endpoint, or the name that the user gave it. */
  name: string;
  from: InputSource;
  stage: Stage;
  /** Set where A is not known ever to succeed there, so that its refusals are no sign of bad inputs. */
  failing?: boolean;
  /** Set where it has only arguments to change, and may not. */
  locked?: boolean;
  /** The copy of fast-check that its arbitraries come from. Default: equiv's. */
  library?: FastCheck;
  /** Undefined where what was drawn must not be sent. */
  draw(random: Random): Input | undefined;
}

/** A case like `model`, with another request. It has no name of the user's, so its findings gather by endpoint and place. */
export function caseOf(request: HttpRequest, model: Partial<Case> = {}): Case {
  const { identity, ownCookies, client } = model;
  return { name: clip(lineOf(request), 200), named: false, request, identity, ownCookies, client };
}

export const keyOf = (cases: readonly Case[]): string =>
  digest(JSON.stringify(cases.map(({ request: { method, url, headers, body } }) => [method, url, headers, body])), 16);

export const keyOfInput = ({ scene, cases }: Input): string => keyOf([...scene.cases, ...cases]);

export const pick = <Item>(random: Random, items: readonly Item[]): Item =>
  items[random.nextInt(0, items.length - 1)] as Item;

/** A source of chance that depends on the seed and the name alone, so that one generator does not disturb another. */
export function randomFor(seed: number, name: string, fc = fastCheck()): Random {
  // fast-check hands its generator of numbers to arbitraries alone.
  const taker = Object.assign(Object.create(fc.Arbitrary.prototype), {
    generate: (random: Random) => new fc.Value(random.clone(), undefined),
    shrink: () => fc.Stream.nil(),
  });
  return fc.sample<Random>(taker, { seed: Number.parseInt(digest(`${seed} ${name}`, 7), 16), numRuns: 1 })[0] as Random;
}

/** Draws from an arbitrary, and shrinks as it does. `build` gives no case for a value that must not be sent. */
export function drawFrom<Value>(
  arbitrary: Arbitrary<Value>,
  random: Random,
  scene: Scene,
  build: (value: Value) => Case | undefined,
): Input | undefined {
  function inputOf({ value, context }: ReturnType<Arbitrary<Value>['generate']>): Input | undefined {
    const item = build(value);
    function* shrinks(): Iterable<Input> {
      for (const simpler of arbitrary.shrink(value, context)) {
        const input = inputOf(simpler);
        if (input) yield input;
      }
    }
    return item && { scene, cases: [item], shrinks };
  }
  // A low bias draws small and extreme values more often.
  return inputOf(arbitrary.generate(random, random.nextInt(2, 5)));
}
