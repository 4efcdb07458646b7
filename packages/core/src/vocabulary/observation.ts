import type { CellType } from './data.js';
import type { Header } from './flow.js';

interface Timed {
  /** When the call began, in milliseconds since the epoch. */
  time: number;
  /** How long it took, in milliseconds. */
  took: number;
}

/** How a call ended: its exit status or signal, whether it returned or what it threw, or its success or class of error. */
export interface Ending {
  at: 'stored' | 'exit' | 'outcome' | 'result';
  text: string;
}

/** What a call gave besides its body, by its place: `stderr`, `file:PATH`, `error` or `mutated-args`. */
export interface Part {
  name: string;
  /** The media type that it is read by. Default: text or bytes. */
  type?: string;
  body: Buffer;
}

/** How the rows that a statement gave are to be compared. It is not compared itself. */
export interface RowSet {
  /** Those of its columns. */
  types: readonly CellType[];
  /** The columns that it is sorted by, or true if it is sorted by something else too. Absent where any order will do. */
  orderBy?: readonly string[] | true;
  /** The most rows that the statement asks for, or true if it does not spell the number out. */
  limit?: number | true;
  /** The statement skips its first rows. */
  offset?: true;
}

export interface Answer extends Timed {
  kind: 'answer';
  status: number;
  /** Names are in lower case. */
  headers: readonly Header[];
  body: Buffer;
  /** Set for a call. Its status and headers then only serve equiv, and are not compared. */
  ending?: Ending;
  parts?: readonly Part[];
  rowSet?: RowSet;
  /** The plugins' formats of the project that asked for it, until it is decoded. */
  formats?: readonly Transcoder[];
  /** The bytes that its body may decompress to, where that is less than any body may. */
  mostUnpacked?: number;
  /** How far the client that got it has decoded its body, whatever its headers say: its compression, or its charset too. */
  undone?: 'coding' | 'charset';
}

/** The target was called and gave no whole answer. */
export interface Failure extends Timed {
  kind: 'failure';
  reason: string;
}

/** The target was not called, or its answer could not be kept. */
export interface Unobserved {
  kind: 'unobserved';
  reason: string;
}

/** What a target did for a case. */
export type Observation = Answer | Failure | Unobserved;

export const SIDES = ['a', 'b'] as const;

export type Side = (typeof SIDES)[number];

export function unobserved(reason: string): Unobserved {
  return { kind: 'unobserved', reason };
}

/** The value of a header, with repeats joined as a list. `name` is in lower case. */
export function headerOf(headers: readonly Header[], name: string): string | undefined {
  let found: string | undefined;
  for (const [key, value] of headers) {
    if (key.length !== name.length || key.toLowerCase() !== name) continue;
    found = found === undefined ? value : `${found}, ${value}`;
  }
  return found;
}

/** The time by a side's own clock, where it gave an answer that no cache had kept. */
export function dateOf(observation: Observation): string | undefined {
  const isFresh = observation.kind === 'answer' && headerOf(observation.headers, 'age') === undefined;
  return isFresh ? headerOf(observation.headers, 'date') : undefined;
}

export function withoutHeader(headers: readonly Header[], name: string): Header[] {
  const unwanted = name.toLowerCase();
  return headers.filter(([key]) => key.toLowerCase() !== unwanted);
}

/** A plugin's format, as the engine uses it. */
export interface Transcoder {
  name: string;
  /** Both in lower case. */
  types: readonly string[];
  extensions: readonly string[];
  /** Throws an error that names the plugin. */
  toJson(body: Buffer, contentType: string): string;
}

/** Stands for a target's own address in observations. The name is reserved and never resolves. */
export const OWN_HOST = 'target.invalid';

export const OWN_ORIGIN = `http://${OWN_HOST}`;
