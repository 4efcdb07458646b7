import type { Cell, Column, Family } from '#core';
import { postgresType } from '../catalog/types.js';
import { integerCell, shortFloat } from '../rows.js';

/** How to read the text that the server sends for a type. */
export interface Reader {
  family: Family;
  read: (text: string) => Cell;
}

export interface TypeRow {
  id: number;
  name: string;
  kind: string;
  /** What a domain is built on, or an array holds. */
  base: number;
  isArray: boolean;
  /** The places of `money`, which the server's locale sets. */
  cents: number;
}

export const TYPES = `
  SELECT oid AS id, format_type(oid, NULL) AS name, typtype AS kind, CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END AS base,
    typinput = 'array_in'::regproc AND typdelim = ',' AS "isArray", scale(0::money::numeric) AS cents
  FROM pg_catalog.pg_type`;

const asText = (text: string): string => text;
export const UNKNOWN: Reader = { family: 'other', read: asText };
const OFFSET = /^(\d{4}-\d\d-\d\d) ([\d:]{8})(\.\d+)?([-+])(\d\d):?(\d\d)?:?(\d\d)?$/;

/** A session keeps the server's zone, since it bears on what statements mean. */
function inUtc(text: string): string {
  const [, day, clock, fraction = '', sign, hours, minutes = 0, seconds = 0] =
    (!text.endsWith('+00') && OFFSET.exec(text)) || [];
  if (!day) return text;
  const offset = Number(`${sign}1000`) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
  return `${new Date(Date.parse(`${day}T${clock}Z`) - offset).toISOString().slice(0, -5).replace('T', ' ')}${fraction}+00`;
}

function asMoney(text: string, cents: number): string {
  const digits = text.replace(/\D/g, '');
  return `${/[-(]/.test(text) ? '-' : ''}${digits.slice(0, digits.length - cents)}${cents ? `.${digits.slice(-cents)}` : ''}`;
}

const BY_FAMILY: Partial<Record<Family, Reader['read']>> = {
  boolean: (text) => (text === 't' ? 1 : 0),
  integer: integerCell,
  float: Number,
  bytes: (text) => (text.startsWith('\\x') ? Buffer.from(text.slice(2), 'hex') : text),
  instant: inUtc,
};

type Items = string | null | Items[];

function asJson(items: Items, item: Reader): string {
  if (items === null) return 'null';
  if (Array.isArray(items)) return `[${items.map((inner) => asJson(inner, item))}]`;
  if (item.family === 'boolean') return `${items === 't'}`;
  if (item.family === 'json') return items.trim() === 'null' ? '{"$json":null}' : items;
  if (['integer', 'decimal', 'float'].includes(item.family) && /^-?\d[\d.e+-]*$/.test(items)) return items;
  return JSON.stringify(item.family === 'instant' ? inUtc(items) : items);
}

function arrayLiteral(cell: string): string {
  const respell = (part: string): string =>
    part === '[' ? '{' : part === ']' ? '}' : `"${JSON.parse(part).replace(/["\\]/g, '\\$&')}"`;
  return cell.endsWith(']') ? cell.replace(/"(?:[^"\\]|\\.)*"|[[\]]/g, respell) : cell;
}

/** A cell as the server reads it. */
export function parameterOf(cell: Cell, { type }: Column): Cell {
  const [, bits] = /^bit\((\d+)\)$/.exec(type.declared) ?? [];
  if (bits) return (cell as number).toString(2).padStart(Number(bits), '0');
  return type.family === 'array' ? arrayLiteral(`${cell}`) : cell;
}

/** The reader of each type, by its id. */
export function readersOf(types: readonly TypeRow[], parseArray: (text: string) => Items): Map<number, Reader> {
  const byId = new Map(types.map((type) => [type.id, type]));
  function readerOf(id: number): Reader {
    const { name, kind, base, isArray, cents } = byId.get(id) as TypeRow;
    if (kind === 'd') return readerOf(base);
    if (kind === 'e') return { family: 'enum', read: asText };
    if (name === 'money') return { family: 'decimal', read: (text) => asMoney(text, cents) };
    if (name === 'real') return { family: 'float', read: (text) => shortFloat(Number(text)) };
    if (name === 'bit') return { family: 'other', read: (text) => integerCell(`0b0${text}`) };
    if (name === 'oid') return { family: 'integer', read: Number };
    if (!isArray) {
      const { family } = postgresType(name);
      return { family, read: BY_FAMILY[family] ?? asText };
    }
    const item = readerOf(base);
    // JSON cannot say that an array starts at another index than 1.
    return { family: 'array', read: (text) => (text[0] === '{' ? asJson(parseArray(text), item) : text) };
  }
  return new Map(types.map(({ id }) => [id, readerOf(id)]));
}
