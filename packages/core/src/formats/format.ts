import type { Value } from '../values/value.js';

export interface MediaType {
  /** Such as `application/json`, in lower case. */
  essence: string;
  parameters: ReadonlyMap<string, string>;
}

export interface Body {
  /** The name of the format that read it: `text` or `bytes` where none did. */
  format: string;
  markup: boolean;
  value: Value;
  /** Why it was too much to read in its own format, in words that follow "its body". */
  pastLimit?: string;
}

/** A way to read a body into a value in which respellings are equal. */
export interface Format {
  name: string;
  /** Its name in a sentence. */
  title: string;
  /** Which media types it reads. */
  types: RegExp;
  /** Whether places in it are written as XPath. */
  markup?: true;
  /** The signs of which there is about one for each value, by which a body is sized up before it is read. */
  separators: string;
  /** Throws if the body is not of this format, or if reading it would lose some of its meaning. */
  parse(body: Buffer, type: MediaType, readPart: (body: Buffer, type: string | undefined) => Body): Value;
}
