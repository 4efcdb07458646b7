import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Duplex } from 'node:stream';
import type Mysql from 'mysql2';
import { type Cell, driver, percentDecode, type Row, sqlTokens, tryJson, UserError } from '#core';
import { droppedError } from '../../http/errors.js';
import type { Query } from '../catalog/contents.js';
import { CONNECT_TIMEOUT, type Connection, type Sent, type Server, unreachable } from '../connection.js';
import type { Statement } from '../select.js';
import { converterOf, familyOf } from './cells.js';

export interface MysqlConnection extends Connection {
  /** For equiv's own statements. */
  query: Query;
  /** Has the server parse a statement and open its tables, without running it. */
  prepare(sql: string): Promise<void>;
  inTransaction(): Promise<boolean>;
}

/** The driver's options that an address may set. Its others would change how values are read, or what may run. */
const OPTIONS = [
  'user',
  'password',
  'ssl',
  'sslrootcert',
  'socketPath',
  'connectTimeout',
  'charset',
  'allowPublicKeyRetrieval',
  'serverPublicKey',
  'enableCleartextPlugin',
];
const NOT_PREPARABLE = 1295;
const IN_TRANSACTION = 1;
const COUNTED = ['insert', 'replace', 'update', 'delete', 'load'];

/** The driver would drop a shape's reference system, and whether it is one shape or several. */
const shapesAsBytes: Mysql.TypeCast = (field, next) =>
  ['GEOMETRY', 'VECTOR'].includes(field.type) ? field.buffer() : next();

/** What to do where the driver refuses a login that is not safe, in the terms of an address. */
const ADVICE: Partial<Record<string, string>> = {
  PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED:
    'its login needs TLS or its public key. Add ?ssl=true to the address, ?sslrootcert=FILE for a certificate of its own or, on a network that you trust, ?allowPublicKeyRetrieval=true',
};

const isOn = (option = ''): boolean => /^(?:true|on|1)$/i.test(option);

function certificateAt(path: string): Buffer {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new UserError('there is no such file for sslrootcert', { place: path });
  return readFileSync(path);
}

function optionsOf({ url, identity, root }: Server): Mysql.ConnectionOptions {
  const given = Object.fromEntries(url.searchParams);
  if (Object.keys(given).some((name) => !OPTIONS.includes(name)))
    throw new UserError('its address has an unknown option', {
      place: identity,
      detail: `MySQL takes ${OPTIONS.join(', ')}.`,
    });
  const { ssl, sslrootcert, connectTimeout, allowPublicKeyRetrieval, enableCleartextPlugin, ...texts } = given;
  // By itself, the driver takes any host's certificate.
  const tls =
    ssl === 'true' ? { verifyIdentity: true } : ssl && ((tryJson(ssl) as Mysql.SslOptions | undefined) ?? ssl);
  return {
    host: percentDecode(url.hostname.replace(/^\[|\]$/g, '')),
    port: Number(url.port),
    database: percentDecode(url.pathname.slice(1)),
    user: percentDecode(url.username),
    password: percentDecode(url.password),
    ...texts,
    allowPublicKeyRetrieval: isOn(allowPublicKeyRetrieval),
    enableCleartextPlugin: isOn(enableCleartextPlugin),
    ssl: sslrootcert ? { ...(typeof tls === 'object' && tls), ca: certificateAt(resolve(root, sslrootcert)) } : tls,
    connectTimeout: Number(connectTimeout) || CONNECT_TIMEOUT,
    charset: /^utf8mb4_/i.test(given.charset ?? '') ? given.charset : undefined,
    flags: ['-LOCAL_FILES'],
    supportBigNumbers: true,
    dateStrings: true,
    jsonStrings: true,
    trace: false,
    disableEval: true,
    keepAliveInitialDelay: CONNECT_TIMEOUT,
    maxPreparedStatements: 8,
  };
}

export async function connect(server: Server, hasShapes: () => boolean = () => true): Promise<MysqlConnection> {
  const mysql = driver<typeof Mysql>('mysql2', 'MySQL');
  const options = optionsOf(server);
  let client: Mysql.Connection;
  let onLost = (_error: Error): void => {};
  function close(): void {
    client.destroy();
    (client as unknown as { stream: Duplex }).stream.destroy();
    onLost(droppedError());
  }
  try {
    client = mysql.createConnection(options);
    client.on('error', (error) => onLost(error));
    // The driver's own timeout ends with the server's greeting.
    await once(client, 'connect', { signal: AbortSignal.timeout(options.connectTimeout as number) }).catch((error) => {
      close();
      throw error;
    });
  } catch (error) {
    const advice = ADVICE[`${(error as NodeJS.ErrnoException).code}`];
    throw unreachable(server, advice ? new Error(advice) : error);
  }
  /** The driver tells only the connection of its loss, not each statement. */
  const unlessLost = <Result>(work: (resolve: (result: Result) => void, reject: (error: unknown) => void) => void) =>
    new Promise<Result>((resolve, reject) => {
      onLost = reject;
      work(resolve, reject);
    });
  const ask = (sql: string, params?: unknown[]): Promise<unknown> =>
    unlessLost((resolve, reject) => {
      const done = (error: unknown, answer: unknown): void => (error ? reject(error) : resolve(answer));
      if (params?.length) client.execute(sql, params as string[], done);
      else client.query(sql, done);
    });

  /** A prepared statement's rows come in binary. As text, a FLOAT would have only six digits. */
  const sendBy = (way: 'execute' | 'query', { sql, params }: Statement, take: (row: Row) => void): Promise<Sent> =>
    unlessLost((resolve, reject) => {
      const sent: Sent = { columns: [] };
      const verb = sqlTokens(sql, 'mysql')[0]?.value ?? '';
      let converters: [number, (read: Cell) => Cell][] = [];
      const values = params.map((cell) => (typeof cell === 'bigint' ? `${cell}` : cell));
      // The driver's compiled reader is quicker, and refuses a column with a name such as `__proto__`.
      const disableEval = /\*|__/.test(sql);
      const config = { sql, rowsAsArray: true, disableEval, ...(hasShapes() && { typeCast: shapesAsBytes }) };
      const command = way === 'execute' ? client.execute(config, values as string[]) : client.query(config, values);
      command.on('fields', (fields: Mysql.FieldPacket[] | undefined) => {
        if (!fields) return;
        if (sent.columns.length > 0) reject(new Error('it gave several results'));
        sent.columns = fields.map((field) => ({ name: field.name, type: { family: familyOf(field) } }));
        converters = [...fields.map(converterOf).entries()].filter(
          (entry): entry is (typeof converters)[0] => !!entry[1],
        );
        if (COUNTED.includes(verb)) sent.count = 0;
      });
      command.on('result', (row: Row | Mysql.ResultSetHeader) => {
        if (!Array.isArray(row)) {
          if (COUNTED.includes(verb) || verb === 'with') sent.count = row.affectedRows;
          return;
        }
        for (const [at, convert] of converters) if (row[at] !== null) row[at] = convert(row[at] as Cell);
        if (sent.count !== undefined) sent.count++;
        take(row);
      });
      command.on('error', reject).on('end', () => resolve(sent));
    });

  return {
    query: async (sql, params) => (await ask(sql, params)) as Record<string, unknown>[],
    send: (statement, take) =>
      sendBy('execute', statement, take).catch((error) =>
        error.errno === NOT_PREPARABLE ? sendBy('query', statement, take) : Promise.reject(error),
      ),
    prepare: (sql) =>
      unlessLost<void>((resolve, reject) =>
        client.prepare(sql, (error) => {
          if (error) return error.errno === NOT_PREPARABLE ? resolve() : reject(error);
          client.unprepare(sql);
          resolve();
        }),
      ),
    inTransaction: async () => (((await ask('DO 0')) as Mysql.ResultSetHeader).serverStatus & IN_TRANSACTION) > 0,
    pause: () => client.pause(),
    resume: () => client.resume(),
    async interrupt() {
      const other = await connect(server);
      await other.query(`KILL QUERY ${client.threadId}`).finally(other.close);
    },
    close,
  };
}
