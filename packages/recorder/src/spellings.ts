import { type HttpRequest, mapRequest, placeholdersIn, readSource, type Source, type Step, View } from '#core';

type Maker = { id: string; step: Step; source: Source };

function madeBy({ step: { observation, request }, source }: Maker): string | undefined {
  return observation.kind === 'answer' ? readSource(new View(observation, request.url), source) : undefined;
}

function written(request: HttpRequest, nameOf: (placeholder: string) => unknown): string {
  const { method, url, headers, body } = mapRequest(request, (text) =>
    text.replace(/\{\{([^{}]+)\}\}/g, (whole, name) => `${nameOf(name) ?? whole}`),
  );
  return JSON.stringify([method, url, headers, body]);
}

/**
 * Two ways to tell each step's request: by where its made values come from, and by what they were. A request that agrees
 * in either is the same. Its placeholders alone do not tell, since they are named anew whenever a flow is linked.
 */
export function spellingsOf(steps: ReadonlyMap<string, Step>): Map<Step, [byMaker: string, byValue: string]> {
  const makers = new Map<string, Maker>();
  const spellings = new Map<Step, [string, string]>();
  for (const [id, step] of steps) {
    const { request, makes = {} } = step;
    const byMaker = written(request, (name) => {
      const maker = makers.get(name);
      return maker && `{{${maker.id} ${JSON.stringify(maker.source)}}}`;
    });
    const isLinked = placeholdersIn(request).some((name) => makers.has(name));
    const byValue = (name: string): string | undefined =>
      makers.has(name) ? madeBy(makers.get(name) as Maker) : undefined;
    spellings.set(step, [byMaker, isLinked ? written(request, byValue) : byMaker]);
    for (const [name, source] of Object.entries(makes)) makers.set(name, { id, step, source });
  }
  return spellings;
}
