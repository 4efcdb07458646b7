import { once } from 'node:events';
import { connect as connectSocket } from 'node:net';
import { resolve } from 'node:path';
import type Pg from 'pg';
import { driver, messageOf, type Row } from '#core';
import type { Query } from '../catalog/contents.js';
import { CONNECT_TIMEOUT, type Connection, type Sent, type Server, unreachable } from '../connection.js';
import { type Reader, readersOf, TYPES, type TypeRow, UNKNOWN } from './cells.js';

export interface PostgresConnection extends Connection {
  /** For equiv's own statements. Without parameters there may be several. */
  query: Query;
  /** Has the server parse a statement without running it. */
  parse(sql: string): Promise<unknown>;
  /** Reads which types there are, as `send` must know. */
  learnTypes(): Promise<void>;
  inTransaction(): Promise<boolean>;
}

const TEXT_ARRAY = 1009 as number;
const CANCEL_REQUEST = 80877102;
const COUNTED = ['INSERT', 'UPDATE', 'DELETE', 'MERGE'];

function clientOf(pg: typeof Pg, { url, root }: Server): Pg.Client {
  const own = new URL(url);
  for (const name of ['sslcert', 'sslkey', 'sslrootcert']) {
    const path = own.searchParams.get(name);
    if (path) own.searchParams.set(name, resolve(root, path));
  }
  return new pg.Client({
    connectionString: own.href,
    connectionTimeoutMillis: Number(own.searchParams.get('connect_timeout')) * 1000 || CONNECT_TIMEOUT,
    fallback_application_name: 'equiv',
    keepAlive: true,
    keepAliveInitialDelayMillis: CONNECT_TIMEOUT,
  });
}

/** The protocol's own request, which needs no login and which a pooler passes on to the right backend. */
async function cancel(client: Pg.Client): Promise<void> {
  const { host, port, processID, secretKey } = client as Pg.Client & { processID: number; secretKey: number };
  const request = Buffer.alloc(16);
  for (const [at, word] of [16, CANCEL_REQUEST, processID, secretKey].entries()) request.writeInt32BE(word, 4 * at);
  const socket = host.startsWith('/') ? connectSocket(`${host}/.s.PGSQL.${port}`) : connectSocket(port, host);
  socket
    .setTimeout(CONNECT_TIMEOUT, () => socket.destroy())
    .resume()
    .write(request);
  await once(socket, 'close');
}

export async function connect(server: Server): Promise<PostgresConnection> {
  const pg = driver<typeof Pg>('pg', 'PostgreSQL');
  let client: Pg.Client;
  try {
    client = clientOf(pg, server);
    // What runs, or the next statement, fails too.
    client.on('error', () => {});
    await client.connect().catch((error) => {
      client.connection.stream.destroy();
      throw error;
    });
  } catch (error) {
    const unasked = /password must be a/.test(messageOf(error));
    throw unreachable(server, unasked ? new Error('it asks for a password') : error);
  }
  const { stream } = client.connection;
  let readers = new Map<number, Reader>();
  const readerOf = (id: number): Reader => readers.get(id) ?? UNKNOWN;
  const types = { getTypeParser: (id: number) => readerOf(id).read };
  let status = 'I';
  client.connection.on('readyForQuery', (message) => (status = message.status));
  let running = false;

  const submit = (query: Pg.Query): Promise<Pg.QueryResult> =>
    new Promise((resolve, reject) => client.query(query.on('end', resolve).on('error', reject)));
  const query: Query = async (sql, params) => [await client.query(sql, params)].flat().at(-1)?.rows ?? [];
  return {
    query,
    async send({ sql, params }, take): Promise<Sent> {
      // The extended protocol takes one statement only.
      const config = { text: sql, values: params, rowMode: 'array', queryMode: 'extended', types };
      const sent = new pg.Query<Row>(config as Pg.QueryConfig).on('row', take);
      running = true;
      const { fields, command, rowCount } = await submit(sent as Pg.Query).finally(() => (running = false));
      if (command === 'COPY' && /\bstdout\b/i.test(sql)) throw new Error('what COPY prints is not read');
      const columns = fields.map(({ name, dataTypeID }) => ({ name, type: { family: readerOf(dataTypeID).family } }));
      return { columns, ...(COUNTED.includes(command) && { count: rowCount ?? 0 }) };
    },
    parse(text) {
      const parsing = new pg.Query(text);
      parsing.submit = (wire) => {
        wire.parse({ text, name: '', types: [] }, false);
        wire.sync();
      };
      return submit(parsing);
    },
    async learnTypes() {
      readers = readersOf((await query(TYPES)) as unknown as TypeRow[], pg.types.getTypeParser(TEXT_ARRAY));
    },
    async inTransaction() {
      // An error is reported before the status that follows it.
      await query('');
      return status !== 'I';
    },
    pause: () => stream.pause(),
    resume: () => stream.resume(),
    interrupt: () => cancel(client),
    close() {
      if (running) cancel(client).catch(() => {});
      client.end().catch(() => {});
      stream.destroy();
    },
  };
}
