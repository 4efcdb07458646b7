import { UserError } from './error.js';

const MiB = 1024 * 1024;

/** Past one of these, a body is compared in a plainer way or its case is unverified. */
export const LIMITS = {
  /** The bytes of a body, before and after decompression. */
  body: 64 * MiB,
  /** The content codings that one body is packed in. */
  codings: 4,
  /** The bytes of a message's headers. */
  headers: 256 * 1024,
  /** The lines of an answer's headers. */
  headerLines: 4096,
  /** How deep a body may nest and still be compared as a tree. */
  depth: 512,
  /** How deep multipart bodies may lie in each other. */
  partDepth: 8,
  /** The parts of a multipart body. */
  parts: 100_000,
  /** The values of a body that is compared as a tree. */
  values: 4_000_000,
  /** The tags of XML or HTML, each of which takes several times the memory of a value. */
  tags: 1_000_000,
  /** The tokens of a GraphQL document that is read to name its operation. */
  graphqlTokens: 100_000,
  /** The bytes of A's later answers to one read that differ from its first. Past that, it is asked less often. */
  samples: 64 * MiB,
  /** How deep an inferred schema goes. ajv compiles one by recursion. */
  schemaDepth: 32,
} as const;

/** A text cannot be read in its format. The message follows "it" or "its body". */
export class PastLimit extends RangeError {}

/** Why work on an answer or a file was given up, if an error says that it ran into a limit, ours or JavaScript's. Any other is thrown on. */
export function whyTooMuch(error: unknown): string {
  if (error instanceof PastLimit) return `it ${error.message}`;
  if (error instanceof RangeError && /^(?:Maximum call stack|Invalid string length)/.test(error.message))
    return 'it holds a text or a structure that is too long or too deep to read';
  throw error;
}

/** The error for a user's file whose reading ran into a limit. Any other is thrown on. */
export const tooMuchIn = (place: string, error: unknown): UserError =>
  new UserError(`the file cannot be read: ${whyTooMuch(error)}`, { place });

export function withinLimits<Result>(place: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw tooMuchIn(place, error);
  }
}
