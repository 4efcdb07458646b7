import type { Content, Examples, JsonSchema, Operation, Parameter, Style } from '#core';
import { type Entries, entriesIn, isEntries, listIn, textIn } from '../loose.js';
import type { Document } from './document.js';
import type { Located, References } from './references.js';
import type { Schemas } from './schemas.js';

export const FORM = 'application/x-www-form-urlencoded';
export const MULTIPART = 'multipart/form-data';
const JSON_TYPE = 'application/json';
const PLACES = new Set(['path', 'query', 'querystring', 'header', 'cookie']);
const DELIMITED = new Map([
  ['ssv', 'spaceDelimited'],
  ['tsv', 'tabDelimited'],
  ['pipes', 'pipeDelimited'],
]);

type Body = Pick<Operation, 'body' | 'bodyExamples' | 'encoding'>;

/** Where a parameter or a key goes, in lower case. */
export const placeIn = (raw: Entries): string => `${raw.in}`.trim().toLowerCase();
/** YAML 1.1, which many tools still read, has more words for true. */
const isRequired = ({ required }: Entries): boolean => /^(?:true|yes)$/i.test(`${required}`);

/** Reads what operations take and give, whether as Swagger 2 or as OpenAPI 3 writes it. */
export class Messages {
  constructor(
    private readonly references: References,
    private readonly schemas: Schemas,
    private readonly swagger: boolean,
  ) {}

  private examples(holder: Entries, document: Document): Examples {
    const named = Object.entries(isEntries(holder.examples) ? holder.examples : entriesIn(holder['x-examples']));
    const values = named.flatMap(([name, entry]) => {
      const example = isEntries(entry) ? (this.references.follow(entry, document)?.value ?? {}) : { value: entry };
      const wrapped = Object.keys(example).every((key) => /^(?:summary|description|\w+Value|x-.*)$/.test(key));
      const value =
        'value' in example ? example.value : wrapped ? (example.dataValue ?? example.serializedValue) : example;
      return value === undefined ? [] : [[name, value]];
    });
    const lone = holder.example ?? holder['x-example'];
    return Object.fromEntries(values.length > 0 || lone === undefined ? values : [['', lone]]);
  }

  private style(raw: Entries, usual: 'form' | 'simple'): Style {
    const style = textIn(raw.style) ?? DELIMITED.get(`${raw.collectionFormat}`) ?? usual;
    const explode = this.swagger ? raw.collectionFormat === 'multi' : style === 'form' || style === 'cookie';
    return { style, explode: typeof raw.explode === 'boolean' ? raw.explode : explode };
  }

  /** Swagger 2 writes a parameter's schema in the parameter itself. */
  private schemaOf({ value, document }: Located<Entries>): JsonSchema {
    return this.schemas.convert(value.schema ?? { ...value, examples: undefined }, document);
  }

  private media({ value, document }: Located<Entries>): [string, Located<Entries>][] {
    return Object.entries(entriesIn(value.content)).map(([type, entry]) => [
      type,
      this.references.follow(entry, document) ?? { value: {}, document },
    ]);
  }

  private content(holder: Located<Entries>, types: readonly unknown[]): Content {
    const { value, document } = holder;
    const entries = this.media(holder).map(([type, it]) => [type, this.schemas.convert(it.value.schema, it.document)]);
    if (entries.length > 0 || !value.schema) return Object.fromEntries(entries);
    const schema = this.schemas.convert(value.schema, document);
    return Object.fromEntries((types.length > 0 ? types : [JSON_TYPE]).map((type) => [type, schema]));
  }

  parameter(given: Located<Entries>): Parameter[] {
    const { value } = given;
    const place = placeIn(value);
    if (!PLACES.has(place) || value.name === undefined) return [];
    const [[mediaType, media] = []] = this.media(given);
    return [
      {
        name: `${value.name}`,
        in: place as Parameter['in'],
        required: place === 'path' || isRequired(value),
        schema: this.schemaOf(media ?? given),
        examples: { ...(media && this.examples(media.value, media.document)), ...this.examples(value, given.document) },
        ...this.style(value, place === 'path' || place === 'header' ? 'simple' : 'form'),
        ...(mediaType && { mediaType }),
      },
    ];
  }

  private form(fields: readonly Located<Entries>[], consumes: readonly unknown[]): Body {
    const hasFile = fields.some(({ value }) => value.type === 'file');
    const type = hasFile || (consumes.includes(MULTIPART) && !consumes.includes(FORM)) ? MULTIPART : FORM;
    const schema = {
      type: 'object',
      properties: Object.fromEntries(fields.map((field) => [field.value.name, this.schemaOf(field)])),
      required: fields.flatMap(({ value }) => (isRequired(value) ? [`${value.name}`] : [])),
    };
    const encoding = Object.fromEntries(fields.map(({ value }) => [value.name, this.style(value, 'form')]));
    return { body: { [type]: schema }, bodyExamples: {}, encoding };
  }

  body(requestBody: Located<Entries>, parameters: readonly Located<Entries>[], consumes: readonly unknown[]): Body {
    const fields = parameters.filter(({ value }) => placeIn(value) === 'formdata');
    if (fields.length > 0) return this.form(fields, consumes);
    const holder = parameters.find(({ value }) => placeIn(value) === 'body') ?? requestBody;
    const body = this.content(holder, consumes);
    const media = new Map(this.media(holder));
    const examples = Object.keys(body).map((type) => {
      const { value, document } = media.get(type) ?? holder;
      return [type, this.examples(value, document)];
    });
    const encoding = [...media.values()]
      .flatMap(({ value }) => Object.entries(entriesIn(value.encoding)))
      .map(([name, entry]) => {
        const mediaType = textIn(entriesIn(entry).contentType)?.split(',')[0]?.trim();
        return [name, { ...this.style(entriesIn(entry), 'form'), ...(mediaType && { mediaType }) }];
      });
    return {
      ...(examples.length > 0 && { body }),
      bodyExamples: Object.fromEntries(examples),
      encoding: Object.fromEntries(encoding),
    };
  }

  /** Each response under its status. One whose reference leads nowhere allows any body. */
  responses(given: unknown, from: Document): [string, Located<Entries>][] {
    const { value, document } = this.references.follow(given, from) ?? { value: {}, document: from };
    return Object.entries(value)
      .filter(([status]) => /^(?:[1-5][\dx]{2}|default)$/i.test(status))
      .map(([status, response]) => [
        /^d/i.test(status) ? 'default' : status.toUpperCase(),
        this.references.follow(response, document) ?? { value: { content: { '*/*': {} } }, document },
      ]);
  }

  responseContent(response: Located<Entries>, produces: unknown): Content {
    return this.content(response, listIn(produces));
  }
}
