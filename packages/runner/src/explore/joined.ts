import { type Case, groupBy, sourceOf } from '#core';
import type { Playable } from '#player';
import { type Input, keyOf, type Stage } from './generator.js';

/** What the goldens that explore keeps have in place of an input file. */
export const EXPLORED = 'explore';

/** One flow out of several inputs. Reads share their scene, and each write has its own, with its own cookies. */
export function joined(inputs: readonly Input[], stage: Stage): { playable: Playable; positions: number[][] } {
  const cases: Case[] = [];
  const [generated, secrets] = [{}, {}];
  const apart = stage !== 'reads' && inputs.length > 1;
  const parties = stage === 'writes' ? inputs.map((it) => [it]) : [...groupBy(inputs, ({ scene }) => scene).values()];
  const positions = new Map<Input, number[]>();
  for (const [party, members] of parties.entries()) {
    const { scene } = members[0] as Input;
    const add = (item: Case): number => cases.push(apart ? { ...item, client: `${party} ${item.client}` } : item) - 1;
    scene.cases.forEach(add);
    for (const input of members) positions.set(input, input.cases.map(add));
    Object.assign(generated, scene.generated);
    Object.assign(secrets, scene.secrets);
  }
  const source = sourceOf(EXPLORED, keyOf(cases).slice(0, 10));
  return {
    playable: { flow: { source, cases, ...(Object.keys(generated).length > 0 && { generated }) }, secrets },
    positions: inputs.map((input) => positions.get(input) as number[]),
  };
}
