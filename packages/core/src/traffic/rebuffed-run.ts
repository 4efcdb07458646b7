import type { Endpoints } from '../endpoints/endpoint.js';
import { endsSession, isAboutSession } from '../http/login-page.js';
import { isOutage, type Rebuff, rebuffOf } from '../http/rebuff.js';
import { isBare } from '../redaction/credentials.js';
import { distinct, groupBy } from '../support/collections.js';
import { listed, plural } from '../support/text.js';
import type { Step } from '../vocabulary/golden.js';

interface Answered {
  step: Step;
  endpoint: string;
  rebuff: Rebuff | undefined;
}

/** Flows often end with a few cases that are forbidden or invalid on purpose. */
const shortestLapse = (rebuff: Rebuff): number => (rebuff === 403 || rebuff === 'GraphQL errors and no data' ? 5 : 3);

const isMeant = ({ step: { name, named, identity, observation }, endpoint, rebuff }: Answered): boolean =>
  (named && observation.kind === 'answer' && name.includes(`${observation.status}`)) ||
  (rebuff !== undefined && !isOutage(rebuff) && (isBare(identity) || isAboutSession(endpoint)));

const adviceOn = (rebuffs: readonly Rebuff[]): string =>
  rebuffs.every(isOutage) ? 'Check that A is up' : 'Check the credentials';

function mostly(all: readonly Answered[]): string | undefined {
  const rebuffs = all.flatMap(({ rebuff }) => rebuff ?? []);
  if (rebuffs.length * 2 <= all.length) return undefined;
  const kinds = distinct(rebuffs.map((it) => (it === 401 || it === 403 ? '401 or 403' : it))).join(' or ');
  return `A refused ${rebuffs.length} of ${plural(all.length, 'case')} with ${kinds}, so the run shows little. ${adviceOn(rebuffs)}`;
}

/** Whether one caller's cases are all turned away from some point on. */
function lapseIn(cases: readonly Answered[]): string | undefined {
  const served = cases.findLastIndex(({ rebuff }) => rebuff === undefined);
  const rest = cases.slice(served + 1).filter((it) => !isMeant(it));
  const rebuff = rest.at(-1)?.rebuff;
  if (rebuff === undefined || rest.length < shortestLapse(rebuff)) return undefined;
  const last = cases[served];
  // With no sign of a login, it is a flow of what strangers are refused.
  const hadLogin = last ? !endsSession(last.endpoint) : rest[0]?.step.identity !== undefined;
  if (!isOutage(rebuff) && !hadLogin) return undefined;
  const names = listed(rest.map(({ step }) => step.name));
  return `A refused the last ${rest.length} cases of a flow with ${rebuff}, so they show little: ${names}. ${adviceOn([rebuff])}. If that is meant, put the status in their names`;
}

/** Says so if A turned away most cases of some flows, or the end of one, as it would under an expired login or an outage. */
export function doubtOfRebuffs(flows: readonly (readonly Step[])[], endpoints: Endpoints): string | undefined {
  const answered = flows.map((steps) =>
    steps.flatMap((step): Answered[] => {
      const { observation, request, probe } = step;
      // A probe is meant to be refused, and a 429 is unverified by itself.
      if (probe || observation.kind !== 'answer' || observation.status === 429) return [];
      const endpoint = endpoints.of(request).name;
      return [{ step, endpoint, rebuff: rebuffOf(observation, endpoint) }];
    }),
  );
  const callers = answered
    .filter((cases) => cases.some(({ rebuff }) => rebuff))
    .flatMap((cases) => [...groupBy(cases, ({ step }) => `${step.client} ${step.identity}`).values()]);
  return mostly(answered.flat()) ?? callers.map(lapseIn).find(Boolean);
}
