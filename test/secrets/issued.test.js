import { diff, record, test as testB } from 'equiv';
import { expect, test } from 'vitest';
import { proxyIn, shadowed } from '../support/live.js';
import { project } from '../support/project.js';
import { randomBytes } from '../support/random.js';
import { json, serve } from '../support/server.js';

/** Hands out a new credential as `field` at each write, and lets a read in only with one of them. */
function issuer(field, { length = 20, more } = {}) {
  const issued = [];
  function answer({ method, url, headers }) {
    if (method === 'GET') {
      const known = issued.some((it) => `${url} ${Object.values(headers)}`.includes(it));
      return json({ known }, { status: known ? 200 : 401 });
    }
    issued.push(randomBytes(length).toString('hex'));
    return json({ [field]: issued.at(-1), ...more });
  }
  return Object.assign(answer, { issued });
}

const flow = (path, use) => `###\n# @name make\nPOST {{base}}${path}\n\n### use\nGET {{base}}/me${use}\n`;
const MADE = '{{make.response.body.$.handle}}';

async function recorded(field, cases) {
  const a = issuer(field);
  const repo = project({ 'cases.http': cases });
  await record({ cwd: repo.dir, a: (await serve(a)).url, inputs: ['cases.http'], writesA: true });
  const on = async (b, more) => testB({ cwd: repo.dir, b: (await serve(b)).url, writes: true, ...more });
  const leaked = (...sides) =>
    [a, ...sides].flatMap(({ issued }) => issued).filter((it) => repo.everything().includes(it));
  return { repo, on, leaked };
}

test.for([`\nAuthorization: token ${MADE}`, `\nX-Api-Key: ${MADE}`, `\nCookie: sid=${MADE}`, `?access_token=${MADE}`])(
  'a made value that is sent as %j is a secret in the answer that made it',
  async (use) => {
    const { on, leaked } = await recorded('handle', flow('/grants', use));
    const [right, wrong] = [issuer('handle'), issuer('handle', { more: { extra: 1 } })];
    expect((await on(right)).verdict).toBe('pass');
    expect((await on(wrong, { case: ['make'] })).findings.map(({ at }) => at)).toEqual(['$.extra']);
    expect((await on(wrong, { contract: true })).verdict).toBe('fail');
    expect(leaked(right, wrong)).toEqual([]);
  },
);

test('a made value that is sent as an id stays readable', async () => {
  const { leaked } = await recorded('handle', flow('/grants', `?order=${MADE}`));
  expect(leaked()).toHaveLength(1);
});

test.for([
  ['/auth/login/', 'key'],
  ['/users/ann/tokens', 'sha1'],
])('what %s hands out as "%s" is a secret though nothing uses it', async ([path, field]) => {
  const { on, leaked } = await recorded(field, flow(path, ''));
  const b = issuer(field);
  expect((await on(b)).findings).toEqual([]);
  expect(leaked(b)).toEqual([]);
});

test("the proxy's evidence holds no token that a login calls a key", async () => {
  const [a, b] = [issuer('key'), issuer('key', { more: { extra: 1 } })];
  const { proxy, repo } = await shadowed(a, b, { writes: true });
  const { key } = (await proxy.send('POST', '/login', { body: { user: 'ann' } })).body;
  expect(await proxy.outcomeOf('GET', '/me', { headers: { authorization: `Token ${key}` } })).toBe('matched');
  expect((await proxy.settled()).findings.map(({ at }) => at)).toEqual(['$.extra']);
  await proxy.stop();
  const stored = repo.everything();
  expect(stored).toContain('REDACTED-hex-');
  expect([...a.issued, ...b.issued].filter((it) => stored.includes(it))).toEqual([]);
});

/** A proxy that starts from the goldens of an A that was played twice, so that its writes have learned noise. */
async function proxyAfterRecording(cases, side) {
  const [a, b] = [await serve(side()), await serve(side())];
  const config = { a: { url: a.url, reset: 'exit 0', writes: true }, b: { url: b.url, writes: true } };
  const repo = project({ 'cases.http': cases, 'equiv.config.json': config });
  await record({ cwd: repo.dir, inputs: ['cases.http'] });
  return proxyIn(repo);
}

test('live traffic matches where only a golden can tell that a value is a secret', async () => {
  const proxy = await proxyAfterRecording(flow('/grants', `\nX-Api-Key: ${MADE}`), () => issuer('handle'));
  expect(await proxy.outcomeOf('POST', '/grants')).toBe('matched');
});

test("the clocks in one user's recorded JWT are known in another user's", async () => {
  const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
  let lag = 0;
  const side = () => {
    const late = lag++;
    return ({ body }) => {
      const claims = { name: JSON.parse(body).user, nbf: Math.floor(Date.now() / 1000) + 2 * late };
      return json({ token: `${part({ alg: 'HS256' })}.${part(claims)}.${randomBytes(32).toString('base64url')}` });
    };
  };
  const proxy = await proxyAfterRecording('POST {{base}}/login\n\n{"user": "ann"}\n', side);
  expect(await proxy.outcomeOf('POST', '/login', { body: { user: 'dan' } })).toBe('matched');
});

const setting = (cookie) => serve(() => json({}, { headers: [['Set-Cookie', cookie]] }));

test.for([
  'redirect_to=%2Fuser%2Fsettings',
  'login_next=/user/settings',
  'back=https%3A%2F%2Fshop.example%2Fuser%2Fsettings%3Ftab%3Dkeys',
  'zone=America%2FNew_York%2F2',
])('the cookie %s is no secret, so that paths keep their names', async (cookie) => {
  const repo = project({ 'cases.http': 'GET {{base}}/user/settings\n' });
  await record({ cwd: repo.dir, a: (await setting(cookie)).url, inputs: ['cases.http'] });
  const golden = repo.read('golden/cases.golden.json');
  expect(golden).toContain('"line": "GET /user/settings"');
  expect(golden).toContain(cookie);
});

test.for(['%2Freset%2F', '%2Fin%3Ftoken%3D', '%2F'])(
  'a cookie with a token after %s is still a secret',
  async (lead) => {
    const token = 'Zq7Kd2Lm4Np6Rt8vXw3b';
    const repo = project({ 'cases.http': 'GET {{base}}/in\n' });
    const [a, b] = [await setting(`next=${lead}${token}`), await setting('next=1')];
    expect((await diff({ cwd: repo.dir, a: a.url, b: b.url, inputs: ['cases.http'] })).verdict).toBe('fail');
    expect(repo.everything()).not.toContain(token);
  },
);
