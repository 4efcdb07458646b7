import type { Pool } from 'pg';
import { driver, groupBy, messageOf } from '#core';
import type { FileStore } from './file-store.js';
import { lineOf, readLine } from './line.js';
import { type Entry, type Evidence, type EvidenceStore, gather, type Run, WRITES_KEY } from './records.js';

// An entry is stored as text, since jsonb refuses the \u0000 that a response may hold.
const CREATE = `
  SELECT pg_advisory_xact_lock(hashtext('equiv_evidence'));
  CREATE TABLE IF NOT EXISTS equiv_evidence (run text, key text, seq bigint NOT NULL, entry text NOT NULL, PRIMARY KEY (run, key))`;
const UPSERT = `
  INSERT INTO equiv_evidence SELECT $1, * FROM unnest($2::text[], $3::bigint[], $4::text[])
  ON CONFLICT (run, key) DO UPDATE SET seq = excluded.seq, entry = excluded.entry WHERE equiv_evidence.seq < excluded.seq`;
const SELECT = 'SELECT run, key, entry FROM equiv_evidence';
const PATIENCE_MS = 3000;
/** An upload that takes longer is also spooled, so that a kill in the meantime loses nothing. */
const SLOW_MS = 400;
const NO_TABLE = '42P01';

const waiting = (error: unknown): Error =>
  new Error(`PostgreSQL did not take it (${(error && messageOf(error)) || 'no answer'}), so it waits in .equiv/spool`);

/** Waits for some work, but no longer than a time. */
async function within(ms: number, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([work, new Promise((resolve) => (timer = setTimeout(resolve, ms)))]);
  clearTimeout(timer);
}

/** One table that replicas and CI runs share. While it cannot be reached, a run's evidence waits in a local folder. */
export class PostgresStore implements EvidenceStore {
  private ready = false;
  private used = false;
  /** Whether the spool may hold something: from an outage of this process, or of an earlier one. */
  private spooled = true;
  /** The upload that is under way. While it hangs, later entries go straight to the spool. */
  private uploading: Promise<void> | undefined;
  private failure: unknown;

  private constructor(
    private readonly pool: Pool,
    private readonly spool: FileStore,
  ) {}

  static async open(url: string, spool: FileStore): Promise<PostgresStore> {
    const pg = driver<typeof import('pg')>('pg', 'evidence in PostgreSQL');
    const pool = new pg.Pool({
      connectionString: url,
      max: 1,
      connectionTimeoutMillis: PATIENCE_MS,
      query_timeout: 10 * PATIENCE_MS,
      allowExitOnIdle: true,
    });
    // An idle connection that drops is replaced on the next query.
    pool.on('error', () => {});
    return new PostgresStore(pool, spool);
  }

  private async upsert(run: string, entries: readonly Entry[]): Promise<void> {
    if (!this.ready) {
      // A role that may only read and write rows can still use a table that someone else made.
      const { rows } = await this.pool.query("SELECT to_regclass('equiv_evidence') AS found");
      if (!rows[0].found) await this.pool.query(CREATE);
      this.ready = true;
    }
    const newest = [...new Map(entries.map((entry) => [entry.key, entry])).values()];
    await this.pool.query(UPSERT, [
      run,
      newest.map(({ key }) => key),
      newest.map(({ seq }) => seq),
      newest.map(lineOf),
    ]);
  }

  private async upload(run: string, entries: readonly Entry[]): Promise<void> {
    await this.upsert(run, entries);
    if (!this.spooled) return;
    for (const [other, left] of groupBy(this.spool.entries([]), ([id]) => id)) {
      if (other === run) continue;
      await this.upsert(
        other,
        left.map(([, entry]) => entry),
      );
      await this.spool.remove(other);
    }
  }

  async put(run: string, changed: readonly Entry[], all: () => Entry[]): Promise<void> {
    let stored = false;
    this.used = true;
    if (!this.uploading) {
      this.uploading = this.upload(run, this.spooled ? all() : changed)
        .then(
          () => {
            stored = true;
            this.failure = undefined;
          },
          (error) => {
            this.ready = false;
            this.failure = error;
          },
        )
        .finally(() => {
          this.uploading = undefined;
        });
      await within(SLOW_MS, this.uploading);
    }
    if (stored && this.spooled) await this.spool.remove(run);
    this.spooled = !stored;
    if (stored) return;
    await this.spool.put(run, changed, all);
    if (this.failure) throw waiting(this.failure);
  }

  private async select(damaged: string[], where = '', values: string[] = []): Promise<[string, Entry][]> {
    const { rows } = await this.pool.query(`${SELECT} ${where}`, values).catch((error) => {
      if (error.code === NO_TABLE) return { rows: [] };
      throw error;
    });
    return rows.flatMap(({ run, key, entry: line }): [string, Entry][] => {
      const entry = readLine(line);
      if (!entry) damaged.push(`the row "${key}" of the run ${run} is damaged`);
      return entry ? [[run, entry]] : [];
    });
  }

  async read(): Promise<Evidence> {
    const damaged: string[] = [];
    const spooled = [...this.spool.entries(damaged)];
    const stored = await this.select(damaged).catch((error) => {
      damaged.push(`the evidence in PostgreSQL cannot be read: ${messageOf(error) || 'no connection'}`);
      return [];
    });
    return gather([...spooled, ...stored], damaged);
  }

  async readWrites(_: number, except: string): Promise<Run[]> {
    if (this.failure) throw waiting(this.failure);
    const where = "WHERE run LIKE '%-shadow-%' AND run <> $1 AND key IN ('run', $2)";
    return gather(await this.select([], where, [except, WRITES_KEY])).runs;
  }

  /** Gives a slow upload the time to finish, and sends what had to wait for it. */
  async close(): Promise<void> {
    const finish = async (): Promise<void> => {
      await this.uploading;
      if (this.used && this.spooled && !this.failure) {
        await this.upload('', []);
        this.spooled = false;
      }
    };
    await within(
      2 * PATIENCE_MS,
      finish().catch((error) => (this.failure = error)),
    );
    await within(PATIENCE_MS / 10, this.pool.end());
    if (this.used && this.spooled) throw waiting(this.failure);
  }
}
