import {
  childrenOf,
  Dictionary,
  eachAttached,
  eachText,
  fieldName,
  groupBy,
  OWN_ORIGIN,
  type PersonalPlace,
  PlaceTree,
  parsePlace,
  percentEncode,
  secretNameOf,
  type Value,
} from '#core';
import type { Exchange, Placeholder, Recording } from './exchanges.js';

/** Gives the text to show for a string or a number. `name` is that of the field that holds it. */
export type Respell = (text: string, name?: string) => string;

/** Without what is left of secrets in a golden: a digest, and a JWT's claims. */
export function unmarked(text: string): string {
  return text
    .replace(/REDACTED-number-(?=\{\{|<)/g, '')
    .replace(/REDACTED-(jwt-)?[\w-]+(?:![\w%.~=!-]*!)?/g, (_, jwt) => (jwt ? '<JWT>' : '<secret>'))
    .replaceAll(OWN_ORIGIN, '<origin>');
}

function labelOf({ name, maker }: Placeholder): string {
  if (maker) return `<${maker.at.replace(/^\$\.|^header:/, '')} from ${maker.exchange.endpoint}>`;
  return secretNameOf(name) ? '<secret>' : `<${name.replace(/^\$| .*/g, '')}>`;
}

/** Turns the texts of goldens into what the inventory shows, which is read more widely than they are. */
export class Display {
  private readonly hidden = new Dictionary<string>();
  /** Kinds of personal data, by the name of the field and its value. */
  private readonly personal = new Map<string, string>();

  constructor(
    private readonly recording: Recording,
    places: readonly PersonalPlace[],
  ) {
    for (const placeholder of recording.placeholders) {
      const { maker, generated = '' } = placeholder;
      const value = maker?.random ? (maker.value ?? '') : generated;
      if (value.length >= 12 && !value.includes('REDACTED-')) this.hidden.set(value, labelOf(placeholder));
    }
    const byEndpoint = groupBy(recording.exchanges, ({ endpoint }) => endpoint);
    const placed = places.flatMap((place) => place.endpoints.map((endpoint) => ({ endpoint, place })));
    for (const [endpoint, own] of groupBy(placed, (it) => it.endpoint)) {
      const tree = new PlaceTree<string>();
      for (const { at, kind } of own.map(({ place }) => place))
        tree.add(at.startsWith('query:') ? [{ type: 'key', key: at }] : parsePlace(at), kind);
      for (const exchange of byEndpoint.get(endpoint) ?? []) this.hidePersonal(exchange, tree);
    }
  }

  private hidePersonal({ ask, view }: Exchange, tree: PlaceTree<string>): void {
    const parameters = (['query', 'header', 'cookie'] as const).flatMap((part) =>
      [...childrenOf(ask[part])].map(([name, value]) => [`${part}:${name}`, value]),
    );
    const asked: Value = { ...Object.fromEntries(parameters), body: ask.body?.value ?? null };
    for (const parts of [asked, view?.parts ?? null])
      eachAttached(parts, [tree], (kind, value, path) =>
        eachText(value, (text) => {
          if (/^(?:|REDACTED-.*|\{\{\d+\}\})$/s.test(text)) return;
          this.personal.set(`${fieldName(path).replace(/^(?:query|header|cookie):/, '')}\0${text}`, kind);
          for (const spelling of [text, percentEncode(text), percentEncode(text).replaceAll('%20', '+')])
            this.hidden.set(spelling, `<${kind}>`);
        }),
      );
  }

  personalKind(text: string, name = ''): string | undefined {
    return this.personal.size > 0 ? this.personal.get(`${name}\0${text}`) : undefined;
  }

  /** A text of an answer, with no secret, random made value or personal data. */
  readonly answered: Respell = (text, name) => {
    const kind = this.personalKind(text, name);
    return kind ? `<${kind}>` : this.hidden.replace(unmarked(text), (label) => label);
  };

  /** The same for a text of a request, with each placeholder named. */
  readonly asked: Respell = (text, name) =>
    this.answered(text, name).replace(/\{\{(\d+|\$braces|\$origin)\}\}/g, (_, number) =>
      number === '$braces' ? '{{' : labelOf(this.recording.placeholders[Number(number)] ?? { name: number }),
    );
}
