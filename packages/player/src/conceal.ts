import type { Case } from '#core';
import { identify } from './identify.js';
import type { Setup } from './setup.js';
import type { Track } from './track.js';
import { cleanSamples } from './trail.js';

/**
 * Turns the secrets in the tracks' requests into placeholders, and gives their cases identities. One flow may repeat a
 * secret that only another shows to be one, so each round is done for all before the next, and always in their order.
 */
export function conceal(tracks: readonly Track[], setup: Setup, targetHasCredentials: boolean): void {
  const named = tracks.map(({ script: { flow }, redactor }) => {
    const requests = flow.cases.map(({ request }) => request);
    return redactor.name(flow.cases.some((item) => 'observation' in item) ? requests : redactor.renamed(requests));
  });
  for (const track of tracks) track.notice();
  if (setup.vault.places.entries.length > 0)
    for (const [at, { trails, redactor }] of tracks.entries()) cleanSamples(trails, redactor, named[at]);
  for (const [at, track] of tracks.entries()) {
    const { script, redactor } = track;
    const requests = redactor.repeat(named[at] ?? []);
    const cases = script.flow.cases.map(
      (item, index): Case => ({ ...redactor.labelled(item), request: requests[index] ?? item.request }),
    );
    track.concealed = true;
    track.script = { ...script, flow: { ...script.flow, cases }, secrets: redactor.secrets };
  }
  const attempts = tracks.flatMap(({ script: { flow, secrets }, trails }) =>
    flow.cases.map((item, index) => ({
      item,
      secrets,
      sent: trails[index]?.sent,
      observation: trails[index]?.samples[0]?.observation,
    })),
  );
  identify(attempts, setup, targetHasCredentials);
}
