import type { Catalog, CellType, Engine, Row, Table } from '#core';

/** Which of a table's rows to read. Columns go by their names on that side. */
export interface Reading {
  columns: readonly string[];
  /** In ascending order of these columns: text by code point, whatever its collation, and NULL first. */
  orderBy?: readonly string[];
  /** A condition that the user wrote. */
  where?: string;
  /** Only rows that have one of these values in these columns. A collation may let a few more through. */
  having?: { columns: readonly string[]; values: readonly Row[] };
}

/** A store as it stood at one moment. Nothing can be written through it. */
export interface Snapshot {
  /** Whether `orderBy` and `having` are heeded, and `where` is allowed. */
  queries: boolean;
  /** Whether the store may change while it is read. */
  live: boolean;
  /** Its tables and views. */
  catalog(): Promise<Catalog>;
  /** In batches of bounded size, as fast as they are taken. One reading at a time. */
  rows(table: Table, reading: Reading): AsyncIterable<Row[]>;
  /** Whether one of its tables and one of another snapshot's are the same stored table, by whatever address. */
  isSame(own: Table, other: Snapshot, theirs: Table): Promise<boolean>;
  /** Equal in two snapshots of a `Follower` only if a table's rows are the same or, with no table, if the schema is. */
  stamp?(table?: Table): Promise<string | undefined>;
  close(): Promise<void>;
}

/** Takes one snapshot after another, on one connection. It holds no lock between them. */
export interface Follower {
  /** Undefined while the store's file does not exist. */
  snapshot(): Promise<Snapshot | undefined>;
  close(): void;
}

/** What a statement gave. `count` is of the rows that it wrote. */
export type Result =
  | { columns: { name: string; type: CellType }[]; rows: Row[]; count?: number }
  /** The class is the same on each engine, such as `a broken unique key`. The message is the engine's own. */
  | { error: string; message: string };

/** A connection for users' statements. */
export interface Session {
  /**
   * One statement. Unless it `writes`, it runs in a read-only transaction. It rejects only if the store gave no answer,
   * and the session is then fit only to be closed.
   */
  run(sql: string, options: { writes: boolean; params?: Row; timeout: number }): Promise<Result>;
  close(): Promise<void>;
}

/** A store at an address. Making one connects to nothing. */
export interface Database {
  engine: Engine;
  /** Its address with no password, as evidence and messages name it. */
  identity: string;
  /** The passwords in its address. */
  secrets: Readonly<Record<string, string>>;
  /** Each takes a connection of its own. They reject with a `LaunchError` if the store cannot be reached. */
  snapshot(): Promise<Snapshot>;
  session(): Promise<Session>;
  /** Set where that is quicker than a new snapshot each time. */
  follow?(): Promise<Follower>;
}
