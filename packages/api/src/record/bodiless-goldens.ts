import { type Flow, type Reporter, type Step, splitSource } from '#core';
import { shown } from '#store';
import type { Project } from '../project/project.js';

/**
 * Deletes the golden of a logged request that had no body, once the inputs no longer give it and A has answered a whole request
 * to its endpoint. It holds no observation, and would keep every later test unproven.
 */
export function removeSpentStandIns({ goldens, endpoints }: Project, flows: readonly Flow[], report: Reporter): void {
  const endpointOf = ({ request }: Step): string => endpoints.of(request).name;
  const given = new Set(flows.map(({ source }) => source));
  const hollow = goldens.all.filter(
    ({ golden: { source, cases } }) =>
      !given.has(source) && cases.every((step) => step.problem && endpointOf(step) === splitSource(source).part),
  );
  if (hollow.length === 0) return;
  const steps = goldens.all.flatMap(({ golden }) => golden.cases);
  const answered = new Set(
    steps.filter(({ observation, probe }) => observation.kind === 'answer' && !probe).map(endpointOf),
  );
  for (const { golden, path } of hollow) {
    if (!golden.cases.every((step) => answered.has(endpointOf(step)))) continue;
    goldens.change((draft) => goldens.remove(draft, golden.source));
    report({
      type: 'notice',
      message: `Deleted ${shown(path)}, which had no body to send. Its endpoint now has a golden`,
    });
  }
}
