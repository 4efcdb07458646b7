import { basename } from 'node:path';
import { type Header, type HttpRequest, headerOf, percentEncode, withoutHeader } from '#core';
import { asBody, type Bytes, multipart } from '../body.js';
import { replayedHeaders } from '../raw-request.js';
import { basic, refuseAuth, withDefault } from '../written/headers.js';
import { refuse } from '../written/unsendable.js';
import type { Variables } from '../written/variables.js';
import { bytesOf } from './bash.js';
import { dataOf, escapeByte, partOf, type Read, urlEncoded } from './data.js';
import { lastOf, type Option, type Transfer, valuesOf } from './options.js';

const isData = ([name]: Option): boolean => /^(?:data|json)/.test(name);
const isForm = ([name]: Option): boolean => name.startsWith('form');
/** Those whose values go into the request. */
export const SHAPING =
  /^(?:data.*|json|form.*|request.*|header|user|user-agent|referer|cookie|oauth2-bearer|range|url-query|upload-file)$/;

export function methodOf(transfer: Transfer): string {
  const has = (name: string): boolean => lastOf(transfer, name) !== undefined;
  const sends = transfer.options.some(isForm) || (transfer.options.some(isData) && !has('get'));
  return (
    lastOf(transfer, 'request')?.toUpperCase() ??
    (has('head') ? 'HEAD' : has('upload-file') ? 'PUT' : sends ? 'POST' : 'GET')
  );
}

/** The headers of `-H`, and the names of curl's own that `Name:` takes away. */
function writtenHeaders(transfer: Transfer, read: Read): { headers: Header[]; removed: string[] } {
  const [headers, removed]: [Header[], string[]] = [[], []];
  const lines = valuesOf(transfer, 'header').flatMap((value) =>
    value.startsWith('@') ? read(value.slice(1)).split(/\r?\n/) : [bytesOf(value)],
  );
  for (const line of lines.filter((it) => it.trim() !== '' && !it.startsWith(':'))) {
    const [, name, sign, value = ''] = /^[ \t]*([^:;]*[^:; \t])[ \t]*(:|;$)[ \t]*(.*)$/s.exec(line) ?? [];
    if (name === undefined) refuse('a header has no colon after its name');
    if (sign === ':' && value === '') removed.push(name);
    // A browser's copy asks for codings that could not be read.
    else
      headers.push(...(/^accept-encoding$/i.test(name) ? replayedHeaders([[name, value]]) : [[name, value] as const]));
  }
  return { headers, removed };
}

function withoutDotSegments(url: string): string {
  const [, path = '', query = ''] = /^([^?]*)(.*)$/s.exec(url) ?? [];
  const kept: string[] = [];
  for (const segment of path.replace(/\/\.\.?$/, '$&/').split('/'))
    if (segment === '..' && kept.length > 1) kept.pop();
    else if (!/^\.\.?$/.test(segment)) kept.push(segment);
  return kept.join('/') + query;
}

function checkOptions({ options }: Transfer): void {
  for (const [name, value] of options) {
    if (name === 'proxy' && /^(?:get|head|post|put|patch|delete)$/i.test(value))
      refuse(`-x ${value} names a proxy`, 'For a method, write -X');
    if (/^(?:digest|ntlm|negotiate|anyauth|aws-sigv4)$/.test(name)) refuseAuth(name);
    if (/^(?:config|netrc.*|time-cond|etag-compare|.*unix-socket)$/.test(name))
      refuse(`equiv does not follow the cURL option --${name}`);
  }
}

/** The request that curl sends, but for its `User-Agent`. The options' variables have been filled. */
export function requestOf(transfer: Transfer, target: string, read: Read, variables: Variables): HttpRequest {
  checkOptions(transfer);
  const { options } = transfer;
  const last = (name: string): string | undefined => lastOf(transfer, name);
  const written = writtenHeaders(transfer, read);
  let { headers } = written;
  const add = (name: string, value: string | undefined): void => {
    if (value && !written.removed.some((it) => it.toLowerCase() === name.toLowerCase()))
      headers = withDefault(headers, name, value);
  };
  const [user, bearer, range, upload] = [last('user'), last('oauth2-bearer'), last('range'), last('upload-file')];
  if (user && !variables.hidden.reveal(user).includes(':'))
    refuse('curl would ask for the password', 'Write it as -u name:password');
  add('Authorization', bearer ? `Bearer ${bearer}` : user && basic(user, variables));
  add('User-Agent', last('user-agent'));
  add('Referer', last('referer')?.replace(/;auto$/, ''));
  add('Range', range && `bytes=${range}`);
  add('Accept', last('json') === undefined ? '*/*' : 'application/json');
  add('Accept-Encoding', last('compressed') === undefined ? undefined : 'deflate, gzip, br');
  const cookies = valuesOf(transfer, 'cookie').map(bytesOf);
  if (cookies.length > 0)
    headers = [
      ...withoutHeader(headers, 'cookie'),
      ['Cookie', [...cookies, headerOf(headers, 'cookie') ?? []].flat().join('; ')],
    ];

  let url = last('request-target') ?? (last('path-as-is') === undefined ? withoutDotSegments(target) : target);
  let bytes: Bytes | undefined;
  const data = options.some(isData) ? dataOf(options.filter(isData), read) : undefined;
  const query = valuesOf(transfer, 'url-query').map((value) =>
    value.startsWith('+') ? bytesOf(value.slice(1)) : urlEncoded(value, read),
  );
  if (
    [data !== undefined && last('get') === undefined, options.some(isForm), upload !== undefined].filter(Boolean)
      .length > 1
  )
    refuse('curl takes only one of -d, -F and -T');
  if (upload !== undefined) {
    bytes = read(upload);
    if (upload !== '-') url = url.replace(/^[^?]*\/(?=\?|$)/, (path) => path + percentEncode(basename(upload)));
  } else if (options.some(isForm)) {
    const form = multipart(options.filter(isForm).map((option) => partOf(option, read)));
    const type = headerOf(headers, 'content-type')?.replace(/;\s*boundary=[^;]*/i, '') ?? 'multipart/form-data';
    [bytes, headers] = [
      form.bytes,
      [...withoutHeader(headers, 'content-type'), ['Content-Type', `${type}; boundary=${form.boundary}`]],
    ];
  } else if (data !== undefined && last('get') === undefined) {
    bytes = data;
    add('Content-Type', last('json') === undefined ? 'application/x-www-form-urlencoded' : 'application/json');
  } else if (data) query.unshift(data);
  const added = query.join('&').replace(/\{\{[^{}]+\}\}|[^\x21-\x7e]/g, (it) => (it.length > 1 ? it : escapeByte(it)));
  if (added) url += (url.endsWith('?') ? '' : url.includes('?') ? '&' : '?') + added;
  return { method: methodOf(transfer), url, headers, ...(bytes === undefined ? {} : asBody(bytes)) };
}
