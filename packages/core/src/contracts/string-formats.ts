import { UUID } from '../tokens/kinds.js';
import { OWN_HOST } from '../vocabulary/observation.js';

const DAY = String.raw`\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])`;
const TIME = String.raw`(?:[01]\d|2[0-3]):[0-5]\d:(?:[0-5]\d|60)(?:\.\d+)?`;
const ZONE = String.raw`(?:Z|[-+]\d\d:\d\d)`;
const whole = (source: string): RegExp => new RegExp(`^(?:${source})$`, 'i');

/**
 * The formats that are inferred and checked. No text has two. Addresses are told by their outline alone, since real
 * data holds many that their RFCs refuse.
 */
export const STRING_FORMATS: Readonly<Record<string, RegExp>> = {
  uuid: whole(UUID),
  'date-time': whole(`${DAY}T${TIME}${ZONE}`),
  'date-time-local': whole(`${DAY}[T ]${TIME}`),
  date: whole(DAY),
  email: /^[^\s@:/]+@[^\s@:/]+$/,
  uri: /^(?:[a-z][a-z\d+.-]*:\/\/|(?:mailto|urn|data|tel):)\S/i,
};

const ENTRIES = Object.entries(STRING_FORMATS);

export const stringFormatOf = (text: string): string | undefined => ENTRIES.find(([, it]) => it.test(text))?.[0];

/** Finds what stands in a golden for a secret, for the target's own address or, in a request, for a made value. */
export const MARK = new RegExp(String.raw`REDACTED-|${OWN_HOST.replace('.', '\\.')}|\{\{`);

/** Redaction has to put quotes around the mark of a number. */
export const isMarkedNumber = (text: string): boolean => /^REDACTED-(?:number-|[\w-]+!number!$)/.test(text);
