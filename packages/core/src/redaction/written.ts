import { unpacked } from '../http/packing.js';
import { type Context, mapRequest, secretNameOf, secretPlaceholder } from '../http/template.js';
import type { HttpRequest, Secrets } from '../vocabulary/flow.js';
import { fromForm, unescapeJson, withoutEntities } from './escapes.js';

/** The value that a placeholder needs so that it is filled as `written` was. Undefined where only those very signs will do. */
export function readIn(context: Context, written: string): string | undefined {
  if (context === 'json') return unescapeJson(written);
  if (context === 'xml') return withoutEntities(written);
  if (context !== 'url' && context !== 'form') return written;
  if (/[ &]/.test(written)) return undefined;
  // A server may take a plus in a URL either way, and a slash for a step in the path.
  if (context === 'url' && /[+/]/.test(written)) return undefined;
  const value = fromForm(written);
  return value.includes('%') && value === written.replaceAll('+', ' ') ? undefined : value;
}

/** What stands in a text for each placeholder of a template, or undefined if the rest is not the same. */
function filling(template: string, text: string): [name: string, written: string][] | undefined {
  const [lead = '', ...pieces] = template.split(/\{\{([^{}]+)\}\}/);
  if (!text.startsWith(lead)) return undefined;
  const found: [string, string][] = [];
  let at = lead.length;
  for (let piece = 0; piece < pieces.length; piece += 2) {
    const next = pieces[piece + 1] as string;
    const end =
      piece + 2 < pieces.length ? text.indexOf(next, at) : text.endsWith(next) ? text.length - next.length : -1;
    if (end < at) return undefined;
    found.push([pieces[piece] as string, text.slice(at, end)]);
    at = end + next.length;
  }
  return at === text.length ? found : undefined;
}

/** The values that a request as it is written has for the secrets of its template. Undefined if it asks for something else. */
export function secretsFilledBy(
  template: HttpRequest,
  written: HttpRequest,
  given: Secrets,
): [name: string, value: string][] | undefined {
  // The written URL may start with the target's base path.
  const url = written.url.slice(Math.max(0, written.url.indexOf(template.url.split('{{')[0] as string)));
  if (template.method !== written.method || !filling(template.url, url)) return undefined;
  const { headers, body, binary } = template.packing ? unpacked(written) : written;
  const found: [string, string][] = [];
  mapRequest(template, (text, context, header) => {
    if (!text.includes('{{$secret ')) return text;
    const texts = header
      ? headers.flatMap(([name, value]) => (name.toLowerCase() === header ? [value] : []))
      : [context === 'url' ? url : (body ?? '')];
    for (const [name, bytes] of texts.map((it) => filling(text, it)).find(Boolean) ?? []) {
      const secret = secretNameOf(name);
      const signs =
        binary && template.binary && !header && context !== 'url' ? Buffer.from(bytes, 'latin1').toString() : bytes;
      // More than the secret has changed there.
      const overruns =
        header === 'cookie' ? signs.includes(';') : (context === 'url' || context === 'form') && signs.includes('&');
      const variable = secretNameOf(/^\{\{([^{}]+)\}\}$/.exec(signs)?.[1] ?? '');
      const verbatim = secret && secretPlaceholder(secret, true) === `{{${name}}}`;
      const value = variable ? given[variable] : verbatim ? signs : readIn(context, signs);
      if (secret && value && !overruns && !value.includes('{{')) found.push([secret, value]);
    }
    return text;
  });
  return found;
}
