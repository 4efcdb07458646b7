import { asBytes, type HttpRequest, percentEncode, withoutHeader } from '#core';
import { type Entries, entriesIn } from '../loose.js';
import { basic, refuseAuth } from '../written/headers.js';
import { refuse } from '../written/unsendable.js';
import { encodeAround, type Variables } from '../written/variables.js';
import { textOf } from './json.js';

/** Version 2.0 has an object of settings, and 2.1 a list of them. */
function settingsOf(written: unknown): Entries {
  return Array.isArray(written)
    ? Object.fromEntries(written.map(entriesIn).map(({ key, value }) => [textOf(key), value]))
    : entriesIn(written);
}

/** A request with the credentials that Postman would add to it. */
export function authorized(request: HttpRequest, auth: Entries, variables: Variables): HttpRequest {
  const type = textOf(auth.type);
  const settings = { ...settingsOf(auth[type]) };
  const setting = (name: string, otherwise = ''): string => variables.fill(textOf(settings[name] ?? otherwise));
  // Whatever a credential is called, it is a secret.
  const secret = (name: string, label: string): string => {
    const value = setting(name);
    return value.includes('{{') ? value : variables.hidden.hide(label, value, true);
  };
  const inHeader = (name: string, value: string): HttpRequest => ({
    ...request,
    headers: [...withoutHeader(request.headers, name), [name, asBytes(value)]],
  });
  const inQuery = (name: string, value: string): HttpRequest => ({
    ...request,
    url: `${request.url}${request.url.includes('?') ? '&' : '?'}${[name, value].map((it) => encodeAround(it, percentEncode)).join('=')}`,
  });
  switch (type) {
    case '':
    case 'noauth':
      return request;
    case 'basic':
      return inHeader('Authorization', basic(`${setting('username')}:${setting('password')}`, variables));
    case 'bearer': {
      const token = secret('token', 'token');
      return token ? inHeader('Authorization', `Bearer ${token}`) : request;
    }
    case 'apikey': {
      const name = setting('key');
      return name ? (settings.in === 'query' ? inQuery : inHeader)(name, secret('value', name)) : request;
    }
    case 'oauth2': {
      if (!settings.accessToken && !variables.definitionOf('accessToken'))
        refuse('the collection holds no OAuth 2 token, and equiv does not fetch one', 'Pass --var accessToken=…');
      settings.accessToken ||= '{{accessToken}}';
      const token = secret('accessToken', 'access-token');
      if (settings.addTokenTo === 'queryParams') return inQuery('access_token', token);
      return inHeader('Authorization', `${setting('headerPrefix', 'Bearer').trim()} ${token}`.trim());
    }
    default:
      return refuseAuth(type);
  }
}
