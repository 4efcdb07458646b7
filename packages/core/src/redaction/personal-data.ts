import type { Endpoints } from '../endpoints/endpoint.js';
import { readBody } from '../formats/body.js';
import { bodyTypeOf } from '../formats/plugged.js';
import { queryOf } from '../http/route.js';
import { bodyBytes } from '../http/template.js';
import { printGeneralPlace } from '../places/print.js';
import { distinct, entryOf, groupBy } from '../support/collections.js';
import { childrenOf, type Key, textOf, type Value } from '../values/value.js';
import type { Header } from '../vocabulary/flow.js';
import type { Golden, Step } from '../vocabulary/golden.js';
import { MARK } from './marks.js';

export type PersonalKind =
  'email' | 'phone' | 'name' | 'address' | 'birth date' | 'IBAN' | 'card number' | 'national id' | 'IP address';

/** A place that looks as if it held personal data. It never holds the data. */
export interface PersonalPlace {
  /** As the config's `redact` takes it. */
  at: string;
  kind: PersonalKind;
  endpoints: string[];
}

/** Enough to meet every field, with work that does not grow with the suite. */
const MOST = { steps: 20, items: 20, text: 2000 };

function passesLuhn(digits: string): boolean {
  const sum = [...digits]
    .reverse()
    .reduce((total, digit, at) => total + (at % 2 ? ((+digit * 2) % 10) + Number(+digit > 4) : +digit), 0);
  return sum % 10 === 0;
}

function isIban(text: string): boolean {
  if (!/^[A-Z]{2}\d\d[A-Z\d]{11,30}$/.test(text)) return false;
  return (
    BigInt((text.slice(4) + text.slice(0, 4)).replace(/[A-Z]/g, (letter) => `${Number.parseInt(letter, 36)}`)) % 97n ===
    1n
  );
}

function byShape(text: string, name: string): PersonalKind | undefined {
  if (/[\w.+-]@(?!\dx\.)[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,}/i.test(text)) return 'email';
  const packed = text.replace(/[ -]/g, '');
  if (isIban(packed)) return 'IBAN';
  if (/^(?:4\d{15}|5[1-5]\d{14}|3[47]\d{13}|6011\d{12})$/.test(packed) && !/id$/.test(name) && passesLuhn(packed))
    return 'card number';
  if (/^(?!000|666|9)\d{3}-\d\d-\d{4}$/.test(text)) return 'national id';
  if (/^(?:\+[1-9][\d ()-]{7,18}\d|\(\d{3}\) ?\d{3}-\d{4})$/.test(text)) return 'phone';
  const address =
    /^(?!127\.|0\.)(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)(?:\.(?=\d)|$)){4}$|^[23][\da-f]{3}:(?:[\da-f]{0,4}:){1,6}[\da-f]{1,4}$/i;
  return address.test(text) && !/version|build|release|server|host/.test(name) ? 'IP address' : undefined;
}

/** A name in lower case with nothing between its words, and what a value under it has to look like. */
const BY_NAME: [PersonalKind, name: RegExp, value: RegExp][] = [
  ['phone', /(?:phone|mobile|msisdn|fax|^tel)(?:number|no)?$/, /^[\d+(][\d ()./-]{6,}$/],
  [
    'name',
    /(?:first|last|full|given|family|middle|maiden|sur|fore|customer|contact|holder|recipient|patient)name$|cardholder$/,
    /\p{L}/u,
  ],
  [
    'address',
    /(?:street(?:name|address)?|(?:address|addr)(?:line)?)\d?$|^(?:zip|zipcode|postcode|postalcode)$/,
    /^(?!https?:|0x|[\d.:]{7,}$).*(?:\d|\p{L} \p{L})/u,
  ],
  ['birth date', /birth(?:date|day)$|(?:dateofbirth|^dob|^born(?:on|at)?)$/, /\d/],
  ['IBAN', /(?:iban|bankaccount(?:number)?)$/, /\d{6}/],
  [
    'national id',
    /(?:^ssn|socialsecurity|nationalid|nationalinsurance|passport|taxid|^nino|^bsn|^cpf|drivers?licen[cs]e)(?:number|no)?$/,
    /\d{3}/,
  ],
];
const PERSON =
  /^(?:user|customer|client|author|owner|contact|member|employee|patient|person|people|buyer|recipient|profile|billing|shipping)s?$/i;

export function personalKindOf(text: string, name: string, ofPerson: boolean): PersonalKind | undefined {
  if (text.length > MOST.text || text.startsWith(MARK) || text.includes('{{')) return undefined;
  const plain = name.toLowerCase().replace(/[^a-z\d]/g, '');
  const named = BY_NAME.find(([, names, values]) => names.test(plain) && values.test(text))?.[0];
  const isName = ofPerson && /^(?:display)?name$/.test(plain) && /^\p{Lu}[\p{L} .'-]+$/u.test(text);
  return byShape(text, plain) ?? named ?? (isName ? 'name' : undefined);
}

type Note = (at: string, kind: PersonalKind | undefined) => void;

function inBody(bytes: Buffer | undefined, headers: readonly Header[], note: Note): void {
  if (!bytes?.length) return;
  const { value: root, markup, format } = readBody(bytes, bodyTypeOf(headers) ?? 'application/json');
  if (format === 'text' || format === 'bytes' || format === 'multipart') return;
  function walk(value: Value, path: Key[], ofPerson: boolean): void {
    const text = textOf(value);
    const name = `${path.findLast((key) => typeof key === 'string' && key !== 'text()' && key !== 'body') ?? ''}`;
    const kind = text === undefined ? undefined : personalKindOf(text, name, ofPerson);
    // A field is listed once, wherever it occurs.
    const short = !markup && /^[A-Za-z_][\w-]*$/.test(name) && !/^(?:name|value|text|id)$/i.test(name);
    if (kind) note(short ? `$..${name}` : printGeneralPlace(path, { markup, tree: true }), kind);
    const children = [...childrenOf(Array.isArray(value) ? value.slice(0, MOST.items) : value)];
    const person = PERSON.test(name) || children.some(([key]) => /^e-?mail/i.test(`${key}`));
    for (const [key, child] of children)
      walk(child, [...path, key], typeof key === 'number' || key === 'text()' ? ofPerson : person);
  }
  walk(root, ['body'], false);
}

function inStep({ request, observation }: Step, note: Note): void {
  for (const [name, value] of new URLSearchParams(queryOf(request.url)))
    note(`query:${name}`, personalKindOf(value, name, false));
  // A placeholder may stand where JSON wants a value.
  const body = request.body?.replace(/(":\s*)\{\{[^{}]+\}\}/g, '$1null');
  inBody(bodyBytes({ ...request, body }), request.headers, note);
  const answered = observation.kind === 'answer' ? observation : undefined;
  for (const [name, value] of [...request.headers, ...(answered?.headers ?? [])]) {
    if (!/^(?:set-)?cookie$/i.test(name)) {
      if (!/^(?:host|user-agent|referer|location|link)$/i.test(name))
        note(`header:${name.toLowerCase()}`, personalKindOf(value, name, false));
    } else
      for (const [cookie, text] of new URLSearchParams(value.replace(/;\s*/g, '&')))
        note(`cookie:${cookie}`, personalKindOf(text, cookie, false));
  }
  if (answered) inBody(answered.body, answered.headers, note);
}

/** The places in some goldens that look like personal data, by the shapes of their values and by their names. */
export function findPersonalData(goldens: readonly Golden[], endpoints: Endpoints): PersonalPlace[] {
  const places = new Map<string, PersonalPlace>();
  const steps = groupBy(
    goldens.flatMap(({ cases }) => cases),
    ({ request }) => endpoints.of(request).name,
  );
  for (const [endpoint, own] of steps)
    for (const step of own.slice(0, MOST.steps))
      inStep(
        step,
        (at, kind) =>
          kind && entryOf(places, at, () => ({ at, kind, endpoints: [] as string[] })).endpoints.push(endpoint),
      );
  return [...places.values()].map((place) => ({ ...place, endpoints: distinct(place.endpoints) }));
}
