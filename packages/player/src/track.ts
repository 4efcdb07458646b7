import {
  type Case,
  type Flow,
  freshLooking,
  type Golden,
  guessing,
  hasDigest,
  headerOf,
  keyIdOf,
  learnNoise,
  linkCases,
  NewRecords,
  type NoiseRule,
  type Observation,
  placeholdersIn,
  Redactor,
  type Secrets,
  type Step,
  setsCookies,
  View,
} from '#core';
import type { Played, Script } from './play.js';
import type { Setup } from './setup.js';
import { answersOf, cleanSamples, type Trail } from './trail.js';

export interface Learning {
  step: Step;
  /** Its samples, if A answered. */
  views: View[];
}

/** Without what changed once and then held, which is how a spent session would show. */
function lasting(noise: readonly NoiseRule[], views: readonly View[]): NoiseRule[] {
  const stillVarying = new Set(learnNoise(views, { live: true }).noise.map(({ at }) => at));
  return noise.filter((rule) => stillVarying.has(rule.at) || 'unordered' in rule || ('varies' in rule && !rule.oneOf));
}

/** One flow's samples from A, on their way to a golden. */
export class Track {
  script: Script;
  readonly trails: Trail[];
  /** Tokens that A is known not to make anew, whatever they look like. */
  stored: readonly string[] = [];
  readonly redactor: Redactor;
  /** Whether the secrets in its requests are placeholders yet. */
  concealed = false;

  constructor(
    script: Script,
    readonly setup: Setup,
    private readonly restarted: boolean,
    credentials: Secrets,
    /** Whether later samples met the state that the first left behind. */
    private readonly carried = false,
  ) {
    this.script = { ...script, recorded: (index) => this.trails[index]?.samples[0]?.observation };
    this.trails = script.flow.cases.map(() => ({ samples: [] }));
    this.redactor = new Redactor(setup.vault, script.secrets, credentials);
  }

  /** After the first pass: its made values become placeholders, and later passes play that. */
  settle(played: readonly Played[]): void {
    this.redact(linkCases(this.script.flow.cases, played, this.script.writes), played);
  }

  /** As `settle`, for cases whose made values are placeholders already. */
  redact(linked: readonly Case[], played: readonly Played[]): void {
    const cases = linked.map((item, index): Case => {
      const { request } = item;
      const sent = request.url.startsWith('{{') ? played[index]?.sent : undefined;
      const path = sent && this.setup.endpoints.of({ ...sent, path: undefined }).name.split(' ')[1];
      return { ...item, request: path ? { ...request, path } : request };
    });
    const flow: Flow = { ...this.script.flow, cases };
    this.script = {
      ...this.script,
      flow,
      cookies: played.map(({ observation }) => setsCookies(observation)),
    };
  }

  /** Whether a case was sent with a cookie or a made value. */
  isInSession(index: number): boolean {
    const made = placeholdersIn((this.script.flow.cases[index] as Case).request).some((name) => !name.startsWith('$'));
    return made || headerOf(this.trails[index]?.sent?.headers ?? [], 'cookie') !== undefined;
  }

  /** Learns the secrets in its samples. */
  notice(): void {
    const observationsOf = ({ samples }: Trail): Observation[] => samples.map(({ observation }) => observation);
    this.redactor.notice(this.trails.flatMap(observationsOf));
    this.redactor.noticeHandedOut(this.script.flow.cases, (index) => observationsOf(this.trails[index] as Trail));
  }

  /** Each case with the noise that its own samples show. */
  learn(): Learning[] {
    this.notice();
    const cleaned = cleanSamples(
      this.trails,
      this.redactor,
      this.script.flow.cases.map(({ request }) => request),
    );
    const lastLone = this.trails.findLastIndex(({ samples }) => samples.length === 1 || !this.restarted);
    const known = new Set(this.stored);
    const know = (text: string, clocksToo: boolean): void => {
      for (const token of freshLooking(text)) if (clocksToo || token.kind !== 'clock') known.add(token.text);
    };
    const anyWrite = this.script.writes.includes(true);
    const isKnown = (token: string): boolean => known.has(token);
    const records = anyWrite && !this.restarted ? new NewRecords(isKnown) : undefined;
    return this.script.flow.cases.map((item, index) => {
      const { samples, sent, writtenSince, overtaken } = this.trails[index] as Trail;
      const observations = samples.map((taken) => cleaned.get(taken) as Observation);
      const [observation] = observations as [Observation];
      if (observation.kind !== 'answer')
        return { step: { ...item, observation, noise: [], once: undefined }, views: [] };
      const answers = answersOf(observations);
      const views = answers.map((answer) => new View(answer, item.request.url));
      const times = answers.map(({ time }) => time);
      const once = answers.length === 1;
      know(
        `${item.request.url} ${item.request.headers.join(' ')} ${item.request.body ?? ''} ${Object.values(this.script.flow.generated ?? {})}`,
        true,
      );
      const hurried = Math.max(...times) - Math.min(...times) <= 1000;
      const newIds = sent && records?.take(sent, views[0] as View, writtenSince);
      const guess = guessing(observation, { once, hurried, writtenSince, newIds, known: isKnown });
      const fickle = observations.some(({ kind }) => kind === 'failure');
      const noise: NoiseRule[] = fickle
        ? [{ at: 'status', unstable: true }]
        : learnNoise(views, { guess, restarted: this.restarted, carried: this.carried }).noise;
      const { headers, body, parts = [] } = observation;
      if (anyWrite && index < lastLone) know([...headers, body, ...parts.map((part) => part.body)].join(' '), false);
      return {
        step: {
          ...item,
          observation,
          noise: overtaken ? lasting(noise, views) : noise,
          once: once || writtenSince !== undefined || undefined,
        },
        views,
      };
    });
  }

  golden(steps: Step[]): Golden {
    const { key, places } = this.setup.vault;
    const keyId = steps.some(({ observation }) => hasDigest(observation)) ? keyIdOf(key()) : undefined;
    return {
      ...this.script.flow,
      cases: steps,
      keyId,
      redacted: places.entries.length > 0 ? [[...places.entries]] : undefined,
    };
  }
}
