import type { GapKind, JsonSchema, JsonType, TokenKind } from '#core';
import type { StoredData } from './stored.js';

/** A case of a golden. */
export interface Cited {
  /** The file, from the project's root. */
  golden: string;
  line: number;
  /** Absent where the user gave it no name. */
  case?: string;
  probe?: true;
}

/** Something that the goldens show, with one case that shows it. */
export interface Claim {
  shownBy: Cited;
}

export interface Ended {
  status: number;
  /** For a command or a function, in place of the status: such as `exit 2`. */
  ending?: string;
}

export const endedAs = ({ status, ending }: Ended): string => ending ?? `${status}`;

/** One place in some JSON values. */
export interface FieldFacts extends Claim {
  at: string;
  /** How many distinct records hold it. */
  samples: number;
  /** Without `null`. Empty where nothing else was seen. */
  types: (JsonType | 'integer')[];
  null?: Claim;
  absent?: Claim;
  format?: string;
  /** Set where the samples support that there is no other value. */
  enum?: string[];
  /** Set where they support a limit on its length. */
  maxLength?: number;
  /** The first few values, as JSON, and how many there were. Secrets and made values are not among them. */
  seen: { values: string[]; distinct: number; lengths?: [number, number]; range?: [number, number] };
  /** Set for an array or an object in which nothing was ever seen. */
  empty?: true;
  /** Set where it holds a secret. Of a JWT, these are the names of the claims. */
  secret?: { claims?: string[] };
  /** The kind of personal data that it seems to hold. Its values are then left out. */
  personal?: string;
  /** How B may differ here and in all that it holds. With none, B has to give A's value. */
  leeway: string[];
}

/** The JSON of answers that have the same fields. */
export interface BodyFacts {
  name: string;
  answers: (Ended & { endpoint: string })[];
  fields: FieldFacts[];
  /** How many more fields there are than are listed. */
  more: number;
}

export interface InputFacts extends FieldFacts {
  in: 'path' | 'query' | 'header' | 'cookie' | 'body';
  /** A case in which A refused a request for lacking it. */
  required?: Claim;
}

/** A header or a cookie of an answer. */
export interface HeadFacts extends Claim {
  /** `header:NAME` or `cookie:NAME`. */
  at: string;
  /** The first few, with `<uuid>` and the like for what A makes anew. */
  values: string[];
  distinct: number;
  cases: number;
}

export interface AnswerFacts extends Claim, Ended {
  /** What a command or a function gave besides: `stderr`, its files, and so on. */
  parts?: string[];
  /** Empty where the answer names none. */
  mediaType: string;
  cases: number;
  /** Whether no case had a body. */
  empty: boolean;
  head: HeadFacts[];
  /** The name of one of the inventory's `bodies`. */
  body?: string;
}

export interface AccessFacts extends Claim {
  /** Such as `Authorization: Bearer` or `cookie sid`. Empty where none was sent. */
  credentials: string[];
  identity?: string;
  status: number;
}

export interface Example extends Claim {
  request: string;
  answer: string;
}

/** One thing that an endpoint does besides answering, in the cases with one status. */
export interface Effect extends Claim {
  /** `call:DEPENDENCY` or `table:NAME`. */
  at: string;
  /** The dependency's endpoint, or else `inserted`, `updated` or `deleted`. */
  what: string;
  status: number;
  /** The fewest and the most calls or rows in a case that has it. */
  times: [number, number];
  /** How many cases have it, of those with that status. */
  cases: number;
  of: number;
}

export interface EndpointFacts {
  endpoint: string;
  /** Whether it changes nothing. */
  read: boolean;
  cases: number;
  access: AccessFacts[];
  inputs: InputFacts[];
  requestBodies: (Claim & { mediaType: string; schema?: JsonSchema; example?: unknown })[];
  answers: AnswerFacts[];
  /** For a write over HTTP, and a read that has any. `watched` is what was looked for, as a golden has it. */
  effects?: { watched: string[]; seen: Effect[] };
  example: Example;
  /** What an OpenAPI file says of it, and no golden shows. */
  unverified?: { source: string; line: number; summary?: string; inputs: string[]; statuses: string[] };
}

/** A value that one endpoint makes and another is sent. It cites the case that sends it. */
export interface Handover extends Claim {
  from: { endpoint: string; at: string } & Claim;
  to: { endpoint: string; at: string };
  /** A makes it anew each time, so that B may give its own. */
  random: boolean;
}

/** What A answered on one condition: an error, or a success where the request was meant to be wrong. */
export interface FailureMode extends Claim, Ended {
  endpoint: string;
  /** Absent where no probe and no contrast shows one. */
  condition?: Phrase;
  basis?: 'probe' | 'contrast';
  /** The successful case that the contrast is with. */
  contrast?: Claim;
  request: string;
  /** The start of the body. */
  says: string;
  /** Set where the answer shows a stack trace. */
  trace?: true;
  cases: number;
}

/** Words, with the pieces that are names or values kept apart. */
export type Phrase = (string | { code: string })[];

export interface NoiseFacts extends Claim {
  at: string;
  kind: TokenKind | 'flips' | 'name' | 'order' | 'unstable';
  /** The text just before the token, where only a part of the value varies. */
  after?: string;
  /** Where it is a claim of a JWT. */
  claim?: string;
  /** The values among which it varies, where they are known. */
  among?: string[];
  endpoints: string[];
  cases: number;
  /** A was asked only once in each of them. */
  guessed: boolean;
}

/** A way in which the config or an accepted finding lets B differ. */
export interface Leeway {
  by: 'rule' | 'map' | 'accepted';
  /** Absent where it is not about a place. */
  at?: string;
  allows: string;
  reason?: string;
  /** Absent where it holds for all. */
  endpoints?: string[];
  finding?: string;
  until?: string;
  /** A case that it bears on. Absent where there is none. */
  shownBy?: Cited;
}

export interface Gap {
  kind: GapKind;
  endpoint: string;
  /** For one that was never observed: what tells of it. */
  knownFrom?: { source: 'spec'; file: string; line: number } | { source: 'routes' | 'traffic' | 'probe' };
  detail?: string;
  shownBy?: Cited;
  /** The command that would close it, and what to do before. */
  command: string;
  first?: string;
}

/** What the goldens show of A. It depends on nothing but the project's files and evidence, and A's database. */
export interface Inventory {
  format: 1;
  name: string;
  /** The first and last day of recording. */
  recorded?: [string, string];
  counts: { goldens: number; cases: number; probes: number; endpoints: number };
  groups: { name: string; endpoints: EndpointFacts[] }[];
  handovers: Handover[];
  bodies: BodyFacts[];
  /** Absent where A has no database, or it could not be read. */
  stored?: StoredData;
  leeway: Leeway[];
  failures: FailureMode[];
  /** Probes that A answered with a success. */
  tolerated: FailureMode[];
  noise: NoiseFacts[];
  gaps: Gap[];
}

export const hasEffects = ({ groups }: Inventory): boolean =>
  groups.some(({ endpoints }) => endpoints.some(({ effects }) => effects?.seen.length));
