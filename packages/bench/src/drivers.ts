// usage: node drivers.js TABLE ADDRESS... Reads the table from each store at once, as quickly as its driver can, and keeps nothing.
const [table, ...addresses] = process.argv.slice(2);
const SELECT = `SELECT * FROM ${table}`;
const BATCH = 5000;

const READERS: Record<string, (address: string) => Promise<void>> = {
  async sqlite(address) {
    const { default: Sqlite } = await import('better-sqlite3');
    const rows = new Sqlite(address.slice('sqlite:'.length), { readonly: true }).prepare(SELECT).raw().iterate();
    // The other store gets its turn.
    for (let count = 1; !rows.next().done; count++) if (count % BATCH === 0) await new Promise(setImmediate);
  },
  async postgres(address) {
    const client = new (await import('pg')).default.Client(address);
    await client.connect();
    await client.query(`BEGIN; DECLARE rows CURSOR FOR ${SELECT}`);
    while ((await client.query({ text: `FETCH ${BATCH} FROM rows`, rowMode: 'array' })).rows.length > 0);
    await client.end();
  },
  async mysql(uri) {
    const connection = (await import('mysql2')).createConnection({ uri, rowsAsArray: true });
    await new Promise((resolve, reject) => connection.query(SELECT).on('end', resolve).on('error', reject));
    connection.end();
  },
};

await Promise.all(addresses.map((address) => READERS[address.split(':')[0] as string]?.(address)));

export {};
