import pLimit from 'p-limit';
import {
  type Cell,
  type DatabaseConfig,
  type Dialect,
  errorAnswer,
  isFields,
  isReadingSql,
  messageOf,
  type Observation,
  parseDuration,
  parseJson,
  rowsAnswer,
  type Side,
  textOf,
  UserError,
  unobserved,
  type Value,
  withParameters,
} from '#core';
import { type Callee, callTarget, DEFAULT_CALL_TIMEOUT } from '../call-target.js';
import { reset } from '../process/launch.js';
import type { Target } from '../target.js';
import { databaseAt } from './address.js';
import type { Database, Session } from './database.js';
import { WRITE_IN_READ } from './refusals.js';

function cellOf(param: Value): Cell {
  if (isFields(param)) return Buffer.from(`${param.$bytes}`, 'hex');
  if (typeof param !== 'object' || param === null) return param;
  // A number that a double would round.
  const digits = textOf(param) as string;
  return /^-?\d+$/.test(digits) ? BigInt(digits) : digits;
}

/** Runs statements one at a time, on one connection. */
async function connect(database: Database, dialect: Dialect, config: DatabaseConfig): Promise<Callee> {
  const timeout = parseDuration(config.timeout ?? DEFAULT_CALL_TIMEOUT);
  const inTurn = pLimit(1);
  let session: Session | undefined = await database.session();

  async function close(): Promise<void> {
    const open = session;
    session = undefined;
    await open?.close().catch(() => {});
  }

  async function call(json: string): Promise<Observation> {
    const { sql, params } = parseJson(Buffer.from(json)) as { sql: string; params?: Value[] };
    const writes = !isReadingSql(sql);
    // The player has judged the text with its placeholders, and not with their values.
    if (writes && !config.writes) return unobserved('it is a write once its placeholders are filled');
    const bound = params ? withParameters(sql, params.map(cellOf), dialect) : { sql, params };
    if (!bound) return unobserved('its "params" are not one for each parameter of its statement');
    const [time, began] = [Date.now(), performance.now()];
    const timing = () => ({ time, took: performance.now() - began });
    try {
      session ??= await database.session();
      const result = await session.run(bound.sql, { writes, params: bound.params, timeout });
      if (!('error' in result)) return rowsAnswer(sql, result, timing());
      return !writes && result.error === WRITE_IN_READ
        ? unobserved(`it looks like a read, and the database refused it as a write: ${result.message}`)
        : errorAnswer(result, timing());
    } catch (error) {
      const failure: Observation = { kind: 'failure', reason: messageOf(error), ...timing() };
      await close();
      return failure;
    }
  }

  return { call: (json) => inTurn(call, json), close };
}

/** A database that takes each case as a statement. */
export function databaseTarget(side: Side, config: DatabaseConfig, root: string): Target {
  const database = databaseAt(config.database, root);
  const { engine, identity, secrets } = database;
  const target = callTarget(side, config, 'database', async () => {
    if (engine === 'exports')
      throw new UserError(`${side.toUpperCase()} is a folder of exports, which cannot run queries`, {
        detail: 'Compare what it holds with: equiv data',
      });
    if (config.reset) await reset(config.reset, { cwd: root, env: config.env });
    return connect(database, engine, config);
  });
  return {
    ...target,
    config: { writes: config.writes },
    identity,
    restartable: Boolean(config.reset),
    secrets: { ...target.secrets, ...secrets },
  };
}
