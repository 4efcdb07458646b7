import { gzipSync } from 'node:zlib';
import { test } from 'vitest';
import { different, expectVerdicts, same, withHeaders } from '../support/pairs.js';
import { json, reply } from '../support/server.js';

const lines = (name, values) => withHeaders(...[values].flat().map((value) => [name, value]));
const ofHeader = (pair) => (title, name, a, b) => pair(title, lines(name, a), lines(name, b));
const [alike, unlike] = [ofHeader(same), ofHeader(different)];
const tagged = (tag, body) => json(body, { headers: [['ETag', tag]] });

function packed(tag, level) {
  const body = gzipSync(JSON.stringify({ text: 'abc'.repeat(99) }), { level });
  const headers = [
    ['ETag', tag],
    ['Content-Encoding', 'gzip'],
    ['Content-Length', `${body.length}`],
  ];
  return reply('application/json', body, { headers });
}

test('headers are compared by their meaning', () =>
  expectVerdicts([
    alike('a set over two lines', 'Vary', 'Origin, Cookie', ['cookie', 'origin']),
    alike('directives', 'Cache-Control', 'private, max-age=5', 'Max-Age="5",private'),
    alike(
      'a security policy',
      'Content-Security-Policy',
      "img-src a b; base-uri 'none'",
      "base-uri 'none';img-src b a;",
    ),
    alike('a file name', 'Content-Disposition', 'attachment; filename="r.csv"', 'Attachment;filename=r.csv'),
    alike('a challenge', 'WWW-Authenticate', 'Bearer realm="api", error="gone"', 'bearer error=gone,realm=api'),
    alike('links', 'Link', '</p?n=2>; rel="next", </p?n=9>; rel=last', ['</p?n=9>;rel="last"', '<p?n=2>; rel=next']),
    alike('an escape that is not needed', 'Location', '/~ann/%c3%a9', '/%7Eann/%C3%A9'),
    unlike('an escaped slash', 'Location', '/p/q', '/p%2Fq'),
    unlike('a trailing slash', 'Location', '/p', '/p/'),
    unlike('another host', 'Location', '/p', '//other.invalid/p'),
    unlike('links that trade relations', 'Link', '</1>; rel=prev, </3>; rel=next', '</3>; rel=prev, </1>; rel=next'),
    unlike('a lost directive', 'Cache-Control', 'private, max-age=5', 'max-age=5'),
    unlike('which repeat comes first', 'Cache-Control', 'max-age=5, max-age=9', 'max-age=9, max-age=5'),
    unlike('the case of a method', 'Access-Control-Allow-Methods', 'PATCH', 'patch'),
    unlike('an origin sent twice', 'Access-Control-Allow-Origin', '*', ['*', '*']),
    unlike('which crawler is meant', 'X-Robots-Tag', 'nofollow, bot: noindex', 'bot: noindex, nofollow'),
    unlike('a source that moves', 'Content-Security-Policy', 'img-src a; font-src b', 'img-src b; font-src a'),
    unlike('the case of a file name', 'Content-Disposition', 'inline; filename=R.csv', 'inline; filename=r.csv'),
    unlike(
      'a disposition that is not first',
      'Content-Disposition',
      'attachment; filename=r',
      'filename=r; attachment',
    ),
    unlike('a realm', 'WWW-Authenticate', 'Basic realm="shop"', 'Basic realm="Shop"'),
    unlike('an unknown list in another order', 'X-Steps', ['1', '2'], ['2', '1']),
    unlike('an empty header', 'X-Flag', '', []),
    different('a parameter of the type', reply('application/json; v=1', '{}'), reply('application/json; v=2', '{}')),
    same('an ETag over other bytes', tagged('"p"', '{"n":1}'), tagged('W/"q"', '{ "n": 1 }')),
    different('an ETag over the same bytes', tagged('"p"', '{"n":1}'), tagged('"q"', '{"n":1}')),
    same('an ETag over the same content, packed otherwise', packed('"p"', 0), packed('"q"', 9)),
    different('an ETag over the same packed bytes', packed('"p"', 9), packed('"q"', 9)),
    different('an ETag with no value', tagged('"p"', '{"n":1}'), tagged('"undefined"', '{ "n": 1 }')),
  ]));

test('cookies are compared attribute by attribute', () => {
  const cookies = (pair) => (title, a, b) => pair(title, 'Set-Cookie', a, b);
  const [kept, changed] = [cookies(alike), cookies(unlike)];
  const expires = 'lang=en; Expires=Tue, 01 Jan 2999 00:00:00 GMT';
  return expectVerdicts([
    kept('order and case', ['lang=en; Secure; SameSite=Lax', 'tz=1'], ['tz=1', 'lang=en;samesite=lax;secure']),
    kept('a date with dashes', expires, 'lang=en; expires=Tue, 01-Jan-2999 00:00:00 GMT'),
    kept(
      'two dates that delete',
      'lang=; Expires=Thu, 01 Jan 1970 00:00:00 GMT',
      'lang=; Expires=Thu, 01 Jan 1970 00:00:01 GMT',
    ),
    changed('a date that browsers cannot read', expires, 'lang=en; Expires=2999-01-01T00:00:00Z'),
    changed('an age that browsers cannot read', 'lang=en; Max-Age=60', 'lang=en; Max-Age=60.0'),
    changed('an age that is no number', 'lang=en', 'lang=en; Max-Age=NaN'),
    changed('an unknown attribute', 'lang=en; Priority=High', 'lang=en'),
    changed('a path', 'lang=en; Path=/', 'lang=en; Path=/app'),
    changed('one of two scopes', ['lang=en; Path=/p', 'lang=en; Path=/q'], 'lang=en; Path=/q'),
    changed('which of two values wins', ['lang=en', 'lang=fr'], ['lang=fr', 'lang=en']),
    changed('the case of a name', 'lang=en', 'Lang=en'),
    changed('an escaped value', 'lang=en/GB', 'lang=en%2FGB'),
    changed('a cookie named constructor', 'constructor=1', 'constructor=2'),
    changed('two cookies on one line', ['lang=en', 'tz=1'], 'lang=en, tz=1'),
  ]);
});
