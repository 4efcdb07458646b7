import { onTestFinished } from 'vitest';
import { databaseServer } from './database-servers.js';
import { queryAt } from './databases.js';
import { need } from './programs.js';

export { DATABASE_PASSWORD } from './database-servers.js';

/** A PostgreSQL that one test has to itself, so that it may stop it. */
export async function postgres(context) {
  const server = await databaseServer('postgres', need('postgres', context));
  onTestFinished(server.remove);
  return { ...server, query: (sql) => queryAt.postgres(server.url, sql) };
}
