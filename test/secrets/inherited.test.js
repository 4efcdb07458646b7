import { expect, test } from 'vitest';
import { project, reads } from '../support/project.js';
import { reply, serve } from '../support/server.js';

const [ONE, OTHER] = ['Zq81xK0pLm42Vb7Tn3Rw9c', 'Hy27dF5sWa90Ce4Uk6Jm1b'];
const SAID = "'using ' + process.env.SHOP_API_KEY + ' on 5432 in /srv/shop2/keys as postgres, true'";
const ORDINARY = { A_TOKEN: 'true', B_PASS: '5432', C_CREDENTIALS: '/srv/shop2/keys', D_PASSWORD: 'postgres' };

const KINDS = {
  command: [{ command: [process.execPath, 'side.mjs'] }, `console.log(${SAID})`, 'cases.json'],
  function: [{ module: './side.mjs' }, `export default () => ${SAID}`, 'cases.json'],
  service: [
    { start: 'node side.mjs', url: 'http://127.0.0.1:{port}' },
    `(await import('node:http')).createServer((_, out) => out.end(${SAID})).listen(process.env.PORT, '127.0.0.1')`,
    'cases.http',
  ],
};

async function recorded(kind) {
  const [side, code, input] = KINDS[kind];
  const repo = project({
    'side.mjs': code,
    'cases.json': [{ name: 'one', args: [] }],
    'cases.http': reads('one'),
    'equiv.config.json': { a: side, b: side, inputs: [input] },
  });
  expect(await repo.run(['record'], { ...ORDINARY, SHOP_API_KEY: ONE })).toMatchObject({ code: 0 });
  return repo;
}

test.for(Object.keys(KINDS))('a secret that a %s inherits goes by its variable, whatever its value', async (kind) => {
  const repo = await recorded(kind);
  expect(repo.everything('golden')).toContain(
    'using REDACTED-inherited-shop-api-key on 5432 in /srv/shop2/keys as postgres, true',
  );
  expect((await repo.json(['test'], { SHOP_API_KEY: OTHER })).verdict).toBe('pass');
  const unset = await repo.run(['test']);
  expect(unset.code).not.toBe(0);
  expect(unset.stdout).toContain('the secret in SHOP_API_KEY');
  repo.write('side.mjs', repo.read('side.mjs').replace('SHOP_API_KEY', 'MAIL_API_KEY'));
  const wrong = await repo.json(['test'], { SHOP_API_KEY: ONE, MAIL_API_KEY: OTHER });
  expect(wrong.verdict).toBe('fail');
  expect(JSON.stringify(wrong) + repo.everything()).not.toMatch(new RegExp(`${ONE}|${OTHER}`));
});

test('a B that was started elsewhere is held to the variable as it is here', async () => {
  const repo = await recorded('service');
  const { url } = await serve(() => reply('text/plain', `using ${ONE} on 5433`));
  repo.write('equiv.config.json', { b: { url }, inputs: ['cases.http'] });
  for (const env of [{ SHOP_API_KEY: ONE }, {}]) {
    const result = await repo.json(['test'], env);
    expect(result.verdict).toBe(env.SHOP_API_KEY ? 'fail' : 'unproven');
    expect(JSON.stringify(result) + repo.everything()).not.toContain(ONE);
  }
});
