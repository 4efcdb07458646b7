import { expect, test } from 'vitest';
import { json, reply } from '../support/server.js';
import { http, plain, recorded } from './support.js';

const refuse = (status, error) => json({ error }, { status });
const conditionsOf = (modes) =>
  Object.fromEntries(modes.map(({ shownBy, condition }) => [shownBy.case, plain(condition)]));

function service() {
  const users = new Map();
  return ({ method, url, path, headers, body }) => {
    const query = new URLSearchParams(url.split('?')[1]);
    if (path === '/search')
      return query.get('limit') === '0' || !query.has('q') ? refuse(400, 'bad request') : json([]);
    if (path === '/report') return query.size === 2 ? refuse(400, 'bad request') : json([]);
    if (path === '/crash')
      return reply('text/html', '<title>Error</title><pre>Error: boom<br> at run (/srv/app.js:1:1)</pre>', {
        status: 500,
      });
    if (path === '/admin') return headers.authorization ? json({}) : refuse(401, 'who?');
    if (path === '/users') {
      if (headers['content-type'] !== 'application/json') return refuse(415, 'JSON only');
      if (!body.endsWith('}')) return refuse(400, 'unreadable');
      const { nick, age } = JSON.parse(body);
      if (nick === undefined) return refuse(422, 'nick is required');
      if (users.has(nick)) return refuse(age === 1 ? 409 : 400, 'taken');
      users.set(nick, age);
      return json({}, { status: 201 });
    }
    const nick = { 1: 'ann', 2: 'bob' }[path.split('/')[2]];
    if (!users.has(nick)) return refuse(nick ? 410 : 404, 'none');
    if (method === 'DELETE') users.delete(nick);
    return json({});
  };
}

test('a condition is stated where one difference shows it, and nowhere else', async () => {
  const folder = await recorded(service(), {
    'cases.http': http(
      ['found', 'GET /search?q=a&limit=5'],
      ['zero', 'GET /search?q=a&limit=0'],
      ['no words', 'GET /search?limit=5'],
      ['two at once', 'GET /search?q=b&limit=0'],
      ['from', 'GET /report?from=1'],
      ['to', 'GET /report?to=2'],
      ['both, though each is fine', 'GET /report?from=1&to=2'],
      ['crash', 'GET /crash'],
      ['admin', 'GET /admin', undefined, ['Authorization: Bearer abcdef123456']],
      ['stranger', 'GET /admin'],
      ['create', 'POST /users', { nick: 'ann', age: 1 }],
      ['again', 'POST /users', { nick: 'ann', age: 1 }],
      ['taken, not too old', 'POST /users', { nick: 'ann', age: 2 }],
      ['nameless', 'POST /users', { age: 1 }],
      ['cut short', 'POST /users', '{"nick":'],
      ['as text', 'POST /users', { nick: 'ann', age: 1 }, ['Content-Type: text/plain']],
      ['read', 'GET /users/1'],
      ['unknown', 'GET /users/99'],
      ['delete', 'DELETE /users/1'],
      ['gone', 'GET /users/1'],
    ),
  });
  const { model, at } = await folder.take();
  expect(conditionsOf(model.failures)).toStrictEqual({
    zero: '?limit is 0',
    'no words': '?q is missing',
    'two at once': undefined,
    'both, though each is fine': undefined,
    crash: undefined,
    stranger: 'no credentials',
    again: 'the same request a second time',
    'taken, not too old': undefined,
    nameless: '$.nick is missing',
    'cut short': 'a malformed body',
    'as text': 'the body is sent as text/plain',
    unknown: '{id} is 99',
    gone: 'the same request after DELETE /users/{id}',
  });
  expect(model.failures.find(({ status }) => status === 500).says).toBe('Error: boom');
  expect(at('POST /users').inputs.map(({ at, required }) => [at, required?.shownBy.case])).toEqual([
    ['$.nick', 'nameless'],
    ['$.age', undefined],
  ]);
});

test('probes give conditions, and those that A accepts are pointed out', async () => {
  const { take } = await recorded(
    ({ method, headers, body }) => {
      if (!headers.authorization?.includes('abcdef123456')) return refuse(401, 'who?');
      if (method !== 'POST') return json({});
      if (!/\}\s*\}\s*$/.test(body)) return refuse(400, 'unreadable');
      const { note } = JSON.parse(body);
      return note.text === undefined ? refuse(422, 'no') : json(note, { status: 201 });
    },
    {
      'cases.http': http([
        'note',
        'POST /notes',
        { note: { text: 'hi', pinned: true } },
        ['Authorization: Bearer abcdef123456'],
      ]),
    },
    { errors: true },
  );
  const { model, at, text } = await take();
  const summed = (modes) => modes.map(({ status, condition, basis }) => `${status} ${plain(condition)} (${basis})`);
  expect(summed(model.failures).sort()).toEqual([
    '400 a malformed body (probe)',
    '401 invalid credentials (probe)',
    '401 no credentials (probe)',
    '422 $.note.text is missing (probe)',
  ]);
  expect(summed(model.tolerated)).toEqual(
    expect.arrayContaining([
      '201 $.note.text has the wrong type: 12345 (probe)',
      '201 $.note.pinned is missing (probe)',
    ]),
  );
  expect(at('POST /notes').inputs).toMatchObject([
    { at: '$.note.text', required: {} },
    { at: '$.note.pinned', absent: {} },
  ]);
  expect(model.bodies[0].fields.map(({ types, absent }) => [types, absent])).toEqual([
    [['string'], undefined],
    [['boolean'], undefined],
  ]);
  expect(model.gaps).toMatchObject([{ kind: 'unwatched' }, { kind: 'unobserved', knownFrom: { source: 'probe' } }]);
  expect(text).toContain('### Probes that A accepted');
});

test('on a site, a redirect to the login page is a failure mode, and static files are neither probed nor gaps', async () => {
  const cookie = ['Cookie: sid=4f9a1c7e2b8d6035'];
  const paths = ['/account', '/static/site.css', '/scans/7/front.png'];
  const site = ({ method, path, headers }) =>
    method !== 'GET' && !path.startsWith('/static')
      ? json({}, { status: 405 })
      : path.startsWith('/static') || headers.cookie?.includes('4f9a')
        ? json({})
        : json({}, { status: 302, headers: [['Location', '/login']] });
  const files = { 'site.http': http(...paths.map((path) => [path, `GET ${path}`, undefined, cookie])) };
  const { take, everything } = await recorded(site, files, { errors: true });
  const { model } = await take();
  expect(everything('golden/errors')).not.toContain('site.css');
  expect(model.failures.filter(({ status }) => status === 302).map(({ endpoint }) => endpoint)).toEqual(
    expect.arrayContaining(['GET /account', 'GET /scans/{id}/front.png']),
  );
  expect(model.tolerated.filter(({ status }) => status === 302)).toEqual([]);
  expect(model.gaps).toEqual([]);
});
