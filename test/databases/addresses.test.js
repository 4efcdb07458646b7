import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { driver } from '../../packages/core/dist/index.js';
import { databaseAt, LaunchError } from '../../packages/targets/dist/index.js';
import { DATABASE_PASSWORD, database } from '../support/databases.js';

const failureAt = (address) =>
  databaseAt(address, '/')
    .snapshot()
    .then(
      (snapshot) => snapshot.close(),
      (error) => error,
    );

test.for([
  ['postgresql://u:s3cret@db/shop?sslmode=require&schema=b', 'postgres://u@db/shop?schema=b', 's3cret'],
  ['postgres://u:s3%2Fc@ret@db:5433/shop', 'postgres://u@db:5433/shop', 's3/c@ret'],
  ['postgres://u:s3cret@/shop?host=/run/pg', 'postgres://u@localhost/shop?host=%2Frun%2Fpg', 's3cret'],
  ['MariaDB://db/shop?password=s3%26cret', 'mysql://db/shop', 's3&cret'],
  ['mysql://u:100%s3cret@db/shop', 'mysql://u@db/shop', '100%s3cret'],
])('%s is named without its password', ([address, identity, password]) => {
  const store = databaseAt(address, '/');
  expect(store.identity).toBe(identity);
  expect(Object.values(store.secrets)).toContain(password);
});

test.for([
  'postgres://u:s3cret/x@db/shop',
  'postgres://u:12/s3cret@db/shop',
  'postgres://u:12#s3cret@db/shop',
  'mysql://u:12?s3cret@db/shop',
  'mongodb://u:s3cret@db/shop',
  'host=db password=s3cret',
  'sqlite:',
  'sqlite:a.db?key=s3cret',
])('%s is refused, and not repeated', (address) => {
  expect(() => databaseAt(address, '/')).toThrow(/^a database address (?!.*s3cret)/s);
});

test('a SQLite file that is missing is not made, and one that is no database is refused', async (context) => {
  const { address, file } = await database('sqlite', context);
  await expect(databaseAt(`${address}2`, '/').session()).rejects.toThrow('there is no such file');
  expect([(await failureAt(`${address}2`)).constructor, existsSync(`${file}2`)]).toEqual([LaunchError, false]);
  writeFileSync(file, 'id,name\n1,green\n');
  expect((await failureAt(address)).message).toBe(`cannot open ${file}: file is not a database`);
});

test.for(['postgres', 'mysql'])('%s says why it cannot be reached', async (engine, context) => {
  const { address } = await database(engine, context);
  const wrong = await failureAt(address.replace(DATABASE_PASSWORD, 'wr0ng'));
  expect(wrong).toBeInstanceOf(LaunchError);
  expect(wrong.message).toMatch(
    /^cannot connect to \w+:\/\/equiv@127\S+: (?:password authentication failed|Access denied)/,
  );
  const tls = await failureAt(`${address}?ssl=true`);
  expect(tls.message).toMatch(/does not support (?:SSL|secure)/);
  const option = await failureAt(`${address}?${engine === 'mysql' ? 'multipleStatements=true' : 'schema=none'}`);
  expect(option.message).toMatch(/unknown option|no such schema/);

  const silent = createServer((socket) => socket.resume().on('error', () => {}));
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  const at = `${engine}://u:p@127.0.0.1:${silent.address().port}/shop`;
  const patience = engine === 'mysql' ? 'connectTimeout=100' : 'connect_timeout=0.1';
  expect((await failureAt(`${at}?${patience}`)).message).toMatch(/it did not answer in time$/);
  await once(silent.close(), 'close');
  expect((await failureAt(at)).message).toMatch(/the connection was refused$/);
});

test('a driver that is missing is named with its install command', () => {
  expect(() => driver('not-a-driver', 'A store')).toThrow(
    /^A store needs its driver\nInstall it with: npm install --save-dev not-a-driver$/,
  );
});

test("a MySQL address's certificate is looked for from the project's root", async () => {
  const opening = databaseAt('mysql://u@127.0.0.1:1/shop?sslrootcert=absent.pem', '/project').snapshot();
  await expect(opening).rejects.toThrow('/project/absent.pem: there is no such file for sslrootcert');
});
