import type { Random } from 'fast-check';
import { type Endpoints, entryOf, type Fields, groupBy, isFields, placeholdersIn, type Value } from '#core';
import { type Draft, draftOf } from './draft.js';
import { hasToken } from './draft-text.js';
import { edited, type Material, simplerTrees } from './edits.js';
import { caseOf, type Generator, type Input, pick, type Seed } from './generator.js';
import { guarded, stageOf } from './guard.js';
import type { Harvest } from './harvest.js';
import { type Licence, sitesIn } from './sites.js';

const MOST_SAID = 20;

export interface Ground {
  seeds: readonly Seed[];
  endpoints: Endpoints;
  /** The endpoints of the seeds and of the OpenAPI files. */
  known: ReadonlySet<string>;
  harvest: Harvest;
  /** What the targets are, unless they are HTTP services. */
  callee?: 'command' | 'function';
  mutateArgs: boolean;
}

/** Makes inputs by changing recorded cases. */
export class Mutator {
  private readonly drafts = new Map<Seed, Draft>();
  private readonly materials = new Map<string, Material>();

  constructor(private readonly ground: Ground) {
    for (const [endpoint, seeds] of groupBy(ground.seeds, (seed) => seed.endpoint)) {
      const kind = ground.callee ?? (endpoint.split(' ').length > 2 ? 'graphql' : 'http');
      const licence: Licence = { kind, mutateArgs: ground.mutateArgs };
      const said = new Map<string, Map<string, Value[]>>();
      for (const draft of seeds.map((seed) => this.draftOf(seed)))
        for (const { path, name, value, replaceable } of sitesIn(draft.tree, draft, licence)) {
          // A token stands for a placeholder of its own draft alone.
          if (!replaceable || isFields(value) || Array.isArray(value) || hasToken(`${value}`)) continue;
          const values = entryOf(
            entryOf(said, `${path[0]}`, () => new Map()),
            name,
            (): Value[] => [],
          );
          if (values.length < MOST_SAID && !values.includes(value)) values.push(value);
        }
      const { harvest } = ground;
      this.materials.set(endpoint, { licence, harvest, fields: harvest.namesAt(endpoint), said });
    }
  }

  private draftOf(seed: Seed): Draft {
    return entryOf(this.drafts, seed, () => draftOf(seed.item.request, seed.endpoint));
  }

  /** The seed with some changes, or with none. */
  draw(seed: Seed, random: Random, changes = pick(random, [1, 1, 1, 2, 2, 3])): Input | undefined {
    const { endpoints, known } = this.ground;
    const [draft, material] = [this.draftOf(seed), this.materials.get(seed.endpoint) as Material];
    const sitesOf = (tree: Fields) => sitesIn(tree, draft, material.licence);

    function inputOf(tree: Fields, scene = seed.scene): Input | undefined {
      const request = tree === draft.tree ? seed.item.request : guarded(draft.write(tree), seed, endpoints, known);
      function* shrinks(): Iterable<Input> {
        if (request && scene.cases.length > 0 && placeholdersIn(request).every((name) => name.startsWith('$')))
          yield inputOf(tree, { ...scene, cases: [] }) as Input;
        for (const simpler of simplerTrees(tree, sitesOf(tree), material.licence)) {
          const input = inputOf(simpler, scene);
          if (input) yield input;
        }
      }
      return request && { scene, cases: [caseOf(request, seed.item)], shrinks };
    }

    let { tree } = draft;
    for (let done = 0; done < changes; done++) {
      const sites = sitesOf(tree);
      if (sites.length > 0) tree = edited(tree, sites, material, random);
    }
    return changes > 0 && tree === draft.tree ? undefined : inputOf(tree);
  }

  /** One for each endpoint and stage. Cases in which A succeeded are drawn most. */
  get generators(): Generator[] {
    const stage = ({ item, scene }: Seed) => stageOf(item.request, scene, this.ground.endpoints);
    const hasContent = (seed: Seed): boolean => ['stdin', 'files'].some((key) => key in this.draftOf(seed).tree);
    return [...groupBy(this.ground.seeds, (seed) => `${seed.endpoint} ${stage(seed)}`).values()].map((seeds) => {
      const [first] = seeds as [Seed];
      const weighted = seeds.flatMap((seed) => (seed.succeeded ? [seed, seed, seed] : [seed]));
      return {
        name: first.endpoint,
        from: 'mutation',
        stage: stage(first),
        failing: !seeds.some(({ succeeded }) => succeeded),
        locked: this.ground.callee === 'command' && !this.ground.mutateArgs && !seeds.some(hasContent),
        draw: (random) => this.draw(pick(random, weighted), random),
      };
    });
  }
}
