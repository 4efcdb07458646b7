import { distinct, encodeUrl } from '#core';
import { Unsendable } from './unsendable.js';
import { plainName, type Variables } from './variables.js';

export interface WrittenUrl {
  origin?: string;
  /** `user:password`, where the URL holds that. */
  credentials?: string;
  url: string;
}

/** A variable that is a whole URL and has no value is a missing request, unless its name says that it is an origin. */
const NAMES_AN_ORIGIN = /base|host|root|origin|server|domain/i;
const LEADING_VARIABLE = /^(https?:\/\/(?:[^/?{]*[.:@-])?)?\{\{\s*([^{}\s](?:[^{}]*[^{}\s])?)\s*\}\}/i;

/**
 * Takes off the start of a URL an origin that depends on a variable with no value, which stands for the target. So does
 * one that differs between environments in nothing but its origin.
 */
export function withoutUnknownBase(written: string, variables: Variables, depth = 0): { base?: string; text: string } {
  const [whole, lead = '', name = ''] = LEADING_VARIABLE.exec(written) ?? [];
  if (!whole || depth > 20) return { text: written };
  const rest = written.slice(whole.length);
  const definition = variables.definitionOf(name);
  if (definition && 'text' in definition)
    return withoutUnknownBase(lead + definition.text + rest, variables, depth + 1);
  const isSettled = definition ? !('texts' in definition) : plainName(name).startsWith('$');
  if (isSettled || definition instanceof Unsendable || /^[^/?]*@/.test(rest)) return { text: written };
  if (rest.startsWith('://')) return withoutUnknownBase(`http${rest}`, variables, depth + 1);
  const texts = definition && 'texts' in definition ? definition.texts : [''];
  const paths = distinct(texts.map((text) => text?.replace(/^(?:https?:\/\/)?[^/?{]*/i, '').replace(/\/$/, '')));
  if (paths.length > 1 || (!definition && !lead && rest === '' && !NAMES_AN_ORIGIN.test(name)))
    return { text: written };
  const authority = (lead ? /^[^/?]*/ : /^:(?:\d+|\{\{[^{}]+\}\})/).exec(rest)?.[0] ?? '';
  const path = paths[0] + rest.slice(authority.length);
  return {
    base: `${lead.replace(/(?<=\/\/).*@/, '')}{{${plainName(name)}}}${lead && authority}`,
    // A placeholder that follows brings its own slash.
    text: path.startsWith('{{') ? path : path.replace(/^\/?/, '/'),
  };
}

/** A filled URL with any secret in its host in plain: an origin is compared with A's, and is never stored. */
export function withPlainHost(filled: string, variables: Variables): string {
  return filled.replace(/^([a-z]+:\/\/(?:[^/?@]*@)?)?([^/?]+)/i, (whole, lead = '', host: string) => {
    const plain = variables.hidden.reveal(host);
    return /^[\w.-]+(?::\d+)?$/.test(plain) && (lead || /[.:]|^localhost$/.test(plain)) ? lead + plain : whole;
  });
}

/** Splits a filled URL, which may lack its scheme or its whole origin. */
export function splitWrittenUrl(target: string): WrittenUrl {
  const bare = target.trim().replace(/#.*/s, '');
  const [, scheme = 'http://', credentials, host, rest = ''] =
    /^(?![/*]|\{\{)([a-z][a-z\d+]*:\/\/)?(?:([^/?]*)@)?((?:(?!\{\{)[^/?])*)(.*)$/is.exec(bare) ?? [];
  const path = host === undefined ? bare : rest.startsWith('{{') ? rest : rest.replace(/^\/?/, '/');
  const url = path.replace(/\{\{[^{}]+\}\}|[^\x21-\x7e]+/g, (piece) =>
    piece.startsWith('{{') ? piece : encodeUrl(piece),
  );
  if (host === undefined) return { url };
  const origin =
    /^https?:/i.test(scheme) && URL.canParse(scheme + host) ? new URL(scheme + host).origin : scheme + host;
  return { origin, credentials, url };
}
