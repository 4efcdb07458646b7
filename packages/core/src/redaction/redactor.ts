import { bodyTypeOf } from '../formats/plugged.js';
import { mapAnswer, type Text, textsOf } from '../http/answer-texts.js';
import { decode } from '../http/decode.js';
import type { OwnOrigins } from '../http/origin.js';
import { asBytes, disjoint, percentDecode, splice } from '../support/text.js';
import type { HttpRequest } from '../vocabulary/flow.js';
import { whyTooMuch } from '../vocabulary/limits.js';
import { type Observation, unobserved } from '../vocabulary/observation.js';
import { isCallPart, isEffect, isPlaybackPart } from '../vocabulary/part-names.js';
import { CLAIMS } from './claims.js';
import type { Echo } from './echoes.js';
import { unescapeJson } from './escapes.js';
import { type FoundSecret, mayHoldSecrets } from './find-secrets.js';
import { type Asking, handedOut } from './handed-out.js';
import { secretsInCalls } from './in-calls.js';
import { secretsInAnswer } from './in-headers.js';
import { leavesIn } from './json-leaves.js';
import { dataMark, keyedDigest, MARK } from './marks.js';
import type { RedactedPlaces, Scope } from './redacted-places.js';
import { RequestRedactor } from './request-redactor.js';

const CLAIM = /(?<=!)([^!=\s]+)=([^!\s]*)(?=!)/g;

const OF_A_TOKEN = new RegExp(`^${MARK}(?:jwt|token)-[0-9a-f]{16}`);

/**
 * Whether an echo is all of a JSON string, and that string is not the value itself: it is percent-encoded, say, or a `+` has
 * become a space. A token that each side makes is left out, since chance decides whether it has any sign to escape.
 */
function isRespelt(json: string, { start, end, form, mark, value }: Echo): boolean {
  if (form !== 'whole' || json[start - 1] !== '"' || json[end] !== '"' || OF_A_TOKEN.test(mark)) return false;
  const written = unescapeJson(json.slice(start, end)) ?? value;
  return written !== value && written !== asBytes(value);
}

/**
 * The one step between what was sent or received and all that is compared, stored or printed. One instance serves one
 * flow, and shares with the others, through the vault, the secrets that could not be taken for plain data.
 */
export class Redactor extends RequestRedactor {
  private readonly noticed = new WeakMap<Observation, { decoded: Observation; found: FoundSecret[][] }>();

  private markOfEcho({ mark, form, text }: Echo): string {
    if (form === 'whole') return mark;
    if (form !== 'base64') return `${mark}!${form === 'part' ? `part=${text.length}` : form}!`;
    // The rest of the run is still compared, and must not depend on the length of the secret.
    const inner = Buffer.from(text, 'base64').toString('latin1');
    const rest = this.replace(inner, this.noticeIn(inner));
    return `${mark}!base64${rest === mark ? '' : `=${Buffer.from(rest.replaceAll(mark, '*'), 'latin1').toString('base64url')}`}!`;
  }

  private noticeIn(text: string, header?: string, part = ''): FoundSecret[] {
    const found =
      isCallPart(part) || isPlaybackPart(part)
        ? secretsInCalls(text, part.startsWith('reply:'))
        : secretsInAnswer(text, header);
    for (const { value, bare } of found) this.learn(value, bare);
    return found;
  }

  /** Replaces what was found, and the echoes of all that is known. */
  replace(
    text: string,
    found: readonly FoundSecret[] = [],
    personal = false,
    markFor = (it: FoundSecret) => this.marks.get(it.value) as string,
  ): string {
    const echoes = this.echoesIn(text, this.sources(personal));
    if (found.length + echoes.length === 0) return text;
    const json = /^\s*[[{]/.test(text);
    // Digits between commas may be inside a string, which quotes around their mark would break.
    let numbers: Set<number> | undefined;
    const isBare = (start: number): boolean => {
      numbers ??= new Set(leavesIn(text).flatMap((leaf) => (leaf.bare ? [leaf.start] : [])));
      return numbers.has(start);
    };
    const isNumber = ({ start, end, text: spelled }: Echo): boolean =>
      json &&
      /^\d+$/.test(spelled) &&
      /(?:":|[[,])\s*$/.test(text.slice(Math.max(0, start - 40), start)) &&
      /^\s*[,}\]]/.test(text.slice(end, end + 40)) &&
      isBare(start);
    return splice(text, disjoint<FoundSecret | Echo>([...found, ...echoes]), (it) => {
      if (json && 'form' in it && isRespelt(text, it)) return `${it.mark}!escaped!`;
      const mark = 'form' in it ? this.markOfEcho(it) : markFor(it);
      if (!('form' in it ? isNumber(it) : it.bare)) return mark;
      // It has to stay apart from the same digits in a string.
      return mark.startsWith(`${MARK}number-`) ? `"${mark}"` : `"${mark}!number!"`;
    });
  }

  /** Nothing follows its loop: Node 20 compiles a long loop before what follows has run, and then bails out at each call. */
  private noticeEach(observations: readonly Observation[], read?: Map<Observation, Text[]>): void {
    for (const observation of observations) {
      if (observation.kind !== 'answer' || this.noticed.has(observation)) continue;
      try {
        const decoded = decode(observation);
        const texts = decoded.kind === 'answer' ? textsOf(decoded) : [];
        read?.set(observation, texts);
        this.noticed.set(observation, { decoded, found: texts.map((text) => this.noticeIn(...text)) });
      } catch (error) {
        this.noticed.set(observation, { decoded: unobserved(whyTooMuch(error)), found: [] });
      }
    }
  }

  /** Learns the secrets in some observations. An echo may come before the secret does, and in another flow. `read` gets their texts. */
  notice(observations: readonly Observation[], read?: Map<Observation, Text[]>): void {
    this.vault.settleLoans();
    this.noticeEach(observations, read);
    for (const value of this.hints.keys()) this.learn(value);
    this.hints.clear();
  }

  /** Learns the credentials that a flow's answers hand out under other names. `observationsOf` takes a case's index. False if there is none. */
  noticeHandedOut(cases: readonly Asking[], observationsOf: (index: number) => readonly Observation[]): boolean {
    const values = handedOut(cases, observationsOf);
    for (const value of values) this.learn(value);
    return values.length > 0;
  }

  /** A side's redacted observations of a golden's cases, without the made values that those show to be credentials. */
  withoutHandedOut(cases: readonly Asking[], observations: readonly Observation[]): readonly Observation[] {
    const hasAny = this.noticeHandedOut(cases, (index) => observations.slice(index, index + 1));
    return hasAny ? observations.map((it) => this.again(it)) : observations;
  }

  /** True only if there is no secret in some decoded observations. It is much quicker than `notice`, and false says nothing. */
  leavesAlone(observations: readonly Observation[]): boolean {
    this.vault.settleLoans();
    if (this.sources(true).length + this.hints.size > 0) return false;
    let clean: Buffer | undefined;
    for (const it of observations) {
      if (it.kind !== 'answer' || it.parts || mayHoldSecrets(it.body, clean)) return false;
      if (it.headers.some(([name, value]) => secretsInAnswer(value, name).length > 0)) return false;
      clean = it.body;
    }
    return true;
  }

  /** Decodes one side's observations, and replaces its own origin and each secret with a mark. */
  observations(observations: readonly Observation[], origins: OwnOrigins): Observation[] {
    const read = new Map<Observation, Text[]>();
    this.notice(observations, read);
    return observations.map((observation) => {
      const { decoded = observation, found = [] } = this.noticed.get(observation) ?? {};
      if (decoded.kind !== 'answer') return { ...decoded, reason: this.replace(decoded.reason) };
      const redact = (text: string, header: string | undefined, index: number): string => {
        const clean = this.replace(text, found[index]);
        return header ? origins.replaceInHeader(header, clean) : origins.replace(clean);
      };
      return mapAnswer(decoded, redact, read.get(observation));
    });
  }

  /** A redacted observation, without the echoes of what has become known since. */
  again(observation: Observation, personal = false): Observation {
    return observation.kind === 'answer'
      ? mapAnswer(observation, (text) => this.replace(text, [], personal))
      : observation;
  }

  /** Replaces the values at the places, in redacted observations of these requests. */
  hide(
    observations: readonly Observation[],
    requests: readonly HttpRequest[],
    places: RedactedPlaces = this.vault.places,
  ): Observation[] {
    if (places.entries.length === 0) return [...observations];
    const markFor = ({ value, bare }: FoundSecret): string => dataMark(this.vault.key(), value, bare);
    const found = observations.map((observation, index) => {
      const request = requests[index] as HttpRequest;
      const scope = places.for(request);
      if (!scope || observation.kind !== 'answer') return { scope, leaves: [] };
      const type = bodyTypeOf(observation.headers);
      const texts = textsOf(observation);
      const leaves = texts.map(([text, header, part = '']) => {
        if (isEffect(part) || isPlaybackPart(part)) return scope.inEffect(part, text);
        return header ? scope.inHeader(header, text) : scope.inBody(text, type);
      });
      for (const leaf of leaves.flat()) {
        if (leaf.bare || leaf.value.includes(MARK)) continue;
        const mark = markFor(leaf);
        if (!this.vault.mark(leaf.value, mark, this.vault.personal)) this.personal.add(leaf.value, mark);
      }
      return { scope, leaves, texts };
    });
    return observations.map((observation, at) => {
      const { scope, leaves = [], texts } = found[at] ?? {};
      if (observation.kind !== 'answer') return observation;
      return mapAnswer(
        observation,
        (text, _, index) => this.withoutClaims(this.replace(text, leaves[index], true, markFor), scope),
        texts,
      );
    });
  }

  private withoutClaims(text: string, scope: Scope | undefined): string {
    if (!scope || !text.includes('!alg=')) return text;
    return text.replace(new RegExp(CLAIMS, 'g'), (claims) =>
      claims.replace(CLAIM, (claim, name: string, value: string) =>
        name !== 'alg' && !value.startsWith(MARK) && scope.hasClaim(percentDecode(name))
          ? `${name}=${MARK}text-${keyedDigest(this.vault.key(), percentDecode(value))}`
          : claim,
      ),
    );
  }
}
