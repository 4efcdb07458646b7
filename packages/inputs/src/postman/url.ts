import { percentEncode } from '#core';
import { entriesIn } from '../loose.js';
import { enabledIn, listOf, textOf } from './json.js';

/** A request's URL with its variables unfilled. As in Postman, its parts count for more than `raw`. */
export function urlOf(written: unknown): string {
  if (typeof written !== 'object') return textOf(written);
  const { raw, protocol, auth, host, port, path, query, variable } = entriesIn(written);
  const { user, password } = entriesIn(auth);
  const segments = listOf(path).map((segment) =>
    textOf(typeof segment === 'object' ? entriesIn(segment).value : segment),
  );
  const parameters = enabledIn(query).map(({ key, value }) =>
    [key, ...(value === null || value === undefined ? [] : [value])]
      .map((it) => textOf(it).replace(/[&#]/g, percentEncode))
      .join('='),
  );
  const whole =
    host === undefined && raw !== undefined
      ? textOf(raw)
      : [
          protocol ? `${textOf(protocol)}://` : '',
          user ? `${textOf(user)}:${textOf(password)}@` : '',
          listOf(host).map(textOf).join('.'),
          port ? `:${textOf(port)}` : '',
          segments.length > 0 || !host ? `/${segments.join('/').replace(/^\//, '')}` : '',
          parameters.length > 0 ? `?${parameters.join('&')}` : '',
        ].join('');
  const values = new Map(enabledIn(variable).map(({ key, id, value }) => [textOf(key ?? id), textOf(value)]));
  // One that is declared with no value is left to --var.
  return whole.replace(/^[^?]*/, (start) =>
    start.replace(/(?<=\/):([^/.]+)/g, (segment, name: string) =>
      values.has(name) ? values.get(name) || `{{${name}}}` : segment,
    ),
  );
}
