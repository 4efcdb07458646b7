import { distinct, type Flow, Redactor, secretNamesIn, secretVariable } from '#core';
import type { Playable } from '#player';
import { recordsOf } from '#store';
import { standingIn } from '../findings/standing.js';
import type { Project } from '../project/project.js';
import { type InputOptions, inputFlows } from './flows.js';

/** Names the secrets in the inputs, as a run over them does. */
export async function learnSecrets(project: Project, options: InputOptions): Promise<void> {
  for (const { cases, secrets } of await inputFlows(project, options, () => {})) {
    const redactor = new Redactor(project.vault, secrets);
    redactor.name(redactor.renamed(cases.map(({ request }) => request)));
  }
}

/** A flow from the evidence with the values of its secrets, as far as the project knows them. */
export function withSecrets(project: Project, flow: Flow): Required<Pick<Playable, 'flow' | 'secrets'>> {
  const names = distinct(flow.cases.flatMap(({ request }) => secretNamesIn(request)));
  const values = names.map((name) => [name, project.vault.values.get(name) ?? process.env[secretVariable(name)]]);
  return { flow, secrets: Object.fromEntries(values.filter(([, value]) => value)) };
}

/** The generated inputs whose findings are still open. */
export async function openInputs(project: Project, group: string | undefined): Promise<Flow[]> {
  const { runs } = await project.readEvidence();
  const flows = standingIn(project, runs).flatMap(({ run, key, divergence }) =>
    group === undefined || project.endpoints.groupOf(divergence.endpoint) === group
      ? recordsOf(run, 'flow').flatMap(([, { explored, cases }]) =>
          explored && cases.some((row) => row.divergence === key) ? [explored] : [],
        )
      : [],
  );
  return [...new Map(flows.map((flow) => [flow.source, flow])).values()];
}
