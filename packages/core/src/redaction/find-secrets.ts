import { SQL_START } from '../calls/call.js';
import { utf16Of } from '../http/packing.js';
import { disjoint, type Span } from '../support/text.js';
import { inLists, inTags, inTypedForm, inVariables, named, TAG_LEADS } from './by-name.js';
import { SHAPE_LEADS, shaped } from './by-shape.js';
import { layersOf } from './escapes.js';
import { inArguments, LOGIN_LEADS } from './in-arguments.js';
import { inLines } from './in-lines.js';
import { inStatement } from './in-statements.js';
import { inTables } from './in-tables.js';
import { Leads } from './leads.js';
import { matchesAt } from './matches.js';
import { ENDING_LEADS, SECRET_ENDING } from './secret-names.js';
import { inSettings } from './settings.js';

export interface FoundSecret extends Span {
  name: string;
  /** Without the escapes of the text around it. */
  value: string;
  /** It stands in JSON as a number. */
  bare?: true;
}

/** Where the patterns are tried, since each would be slow to read a whole text. A place too many changes nothing. */
type Starts = Record<'endings' | 'lists' | 'words' | 'shapes' | 'tags' | 'escapes', readonly number[]>;

const NESTED = /%(?:25)?(?:3[AD]|22)|&(?:quot|#0?34|#x22);|\\u00(?:22|3d)/iy;

const LEADS = new Leads({
  endings: ENDING_LEADS,
  logins: LOGIN_LEADS,
  shapes: SHAPE_LEADS,
  tags: TAG_LEADS,
  escapes: ['%25', '%3A', '%3D', '%22', '&quot;', '&#34', '&#034', '&#x22', '\\u0022', '\\u003d'],
});

/** No pattern has more letters after a secret's name than the `s` of a list. */
const ENDING = new RegExp(`(?:${SECRET_ENDING})s?(?![a-z])`, 'iy');
/** Nor does one look further back for the start of the name. */
const LONGEST_NAME = 40;

function wordStart(text: string, at: number): number {
  let start = at;
  while (start > at - LONGEST_NAME && /[\w.-]/.test(text[start - 1] ?? '')) start--;
  // The rest of an escape, such as that of a line end inside JSON, is no part of the name.
  return start < at && text[start - 1] === '\\' ? start + 1 : start;
}

const merged = (one: number[], other: number[]): number[] =>
  one.length === 0 || other.length === 0 ? one.concat(other) : one.concat(other).sort((a, b) => a - b);

function startsIn(text: string): Starts | undefined {
  const leads = LEADS.in(text);
  if (!leads) return undefined;
  const { logins = [], shapes = [], tags = [], escapes = [] } = leads;
  const endings = (leads.endings ?? []).filter((at) => {
    ENDING.lastIndex = at;
    return ENDING.test(text);
  });
  const words = endings.map((at) => wordStart(text, at));
  const after = (sign: string): number[] => words.filter((at) => text[at - 1] === sign).map((at) => at - 1);
  return {
    endings,
    lists: after('"'),
    words: merged(words, logins),
    shapes: merged(shapes, after('/')),
    tags,
    escapes,
  };
}

function inPlain(text: string, starts: Starts | undefined): FoundSecret[] {
  if (!starts) return inStatement(text);
  return [
    ...inStatement(text),
    ...inSettings(text),
    ...inTables(text, starts.endings),
    ...named(text, starts.endings),
    ...inLines(text, starts.words),
    ...inTypedForm(text),
    ...inTags(text, starts.tags),
    ...shaped(text, starts.shapes),
    ...inLists(text, starts.lists),
    ...inVariables(text, starts.endings),
    ...inArguments(text, starts.words),
  ];
}

/** What the patterns find from the places that `startsOf` gives. */
export function secretsFrom(text: string, startsOf: typeof startsIn): FoundSecret[] {
  const starts = startsOf(text);
  const plain = disjoint(inPlain(text, starts));
  // A URL or a document may lie escaped inside another.
  if (!starts || matchesAt(NESTED, text, starts.escapes).next().done) return plain;
  const nested = layersOf(text)
    .slice(1)
    .flatMap((layer) =>
      inPlain(layer.text, startsOf(layer.text)).map(({ bare: _, ...found }) => ({ ...found, ...layer.origin(found) })),
    );
  return disjoint([...plain, ...nested]);
}

/** The secrets in a URL or a body of any format, known by their names or their shapes. */
export const findSecrets = (text: string): FoundSecret[] => secretsFrom(text, startsIn);

/** Short texts are made and read much faster than a long one. No word that starts a pattern is as long as the overlap. */
const PIECE = { step: 1 << 15, overlap: 128 };

/** False only if `findSecrets` would find nothing in a body. What it shares with a `clean` one is not read again. */
export function mayHoldSecrets(body: Buffer, clean?: Buffer): boolean {
  if (utf16Of(body) || body.toString('latin1', 0, SQL_START.length) === SQL_START) return true;
  for (let at = 0; at < body.length; at += PIECE.step) {
    const piece = body.subarray(at, at + PIECE.step + PIECE.overlap);
    const places = clean ? [at, at + clean.length - body.length] : [];
    if (places.some((from) => clean?.subarray(from, from + piece.length).equals(piece))) continue;
    if (Object.values(startsIn(piece.toString('latin1')) ?? {}).some(({ length }) => length > 0)) return true;
  }
  return false;
}
