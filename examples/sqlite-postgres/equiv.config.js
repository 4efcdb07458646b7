const url = new URL(process.env.DATABASE_URL ?? 'postgres://localhost/postgres');
url.searchParams.set('schema', 'equiv_library');

// Loading afresh makes both sides disposable, so that the queries may write.
const disposable = { reset: `node load.js ${process.env.DRAFT ? '--draft' : ''}`, writes: true };

export default {
  a: { database: 'sqlite:library.db', ...disposable },
  b: { database: url.href, ...disposable },
  inputs: ['queries.sql'],
  data: { tables: { members: { columns: { mail: { b: 'email', personal: true } } } } },
};
