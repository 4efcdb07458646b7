/** Each query gives one JSON text a row, without its null fields, so that no setting of the driver bears on it. */
const asJson = (select: string): string =>
  `SELECT json_strip_nulls(to_json(found))::text AS json FROM (${select}) found`;

const isUsers = (catalog: string, object: string): string => `
  n.nspname !~ '^pg_' AND n.nspname <> 'information_schema' AND ($1::text IS NULL OR n.nspname = $1)
  AND NOT EXISTS (SELECT FROM pg_depend WHERE deptype = 'e' AND (classid, objid) IN
    (('${catalog}'::regclass, ${object}), ('pg_namespace'::regclass, n.oid)))`;

const namesOf = (table: string, numbers: string): string => `
  ARRAY(SELECT attname FROM unnest(${numbers}) WITH ORDINALITY AS k(number, place)
    JOIN pg_attribute ON attrelid = ${table} AND attnum = number ORDER BY place)`;

const NAMED = 'n.nspname AS schema, c.relname AS name, pg_table_is_visible(c.oid) AS visible';

export const TABLES = asJson(`
  SELECT c.oid AS id, ${NAMED}, c.relkind AS kind,
    CASE
      WHEN NOT has_schema_privilege(n.oid, 'USAGE') OR EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid
        AND attnum > 0 AND NOT attisdropped AND NOT has_column_privilege(c.oid, attnum, 'SELECT'))
        THEN 'the user may not read it'
      WHEN row_security_active(c.oid) THEN 'row security may hide rows from the user'
      WHEN NOT c.relispopulated THEN 'it is a materialized view that has not been refreshed'
    END AS problem,
    c.relrowsecurity AS policies,
    EXISTS (SELECT FROM aclexplode(c.relacl) WHERE grantee <> c.relowner) AS grants
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition AND ${isUsers('pg_class', 'c.oid')}
  ORDER BY 2, 3`);

export const DATABASE = asJson(`
  SELECT current_setting('server_encoding') AS encoding,
    EXISTS (SELECT FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace WHERE ${isUsers('pg_proc', 'p.oid')})
      AS routines`);

export const COLUMNS = asJson(`
  SELECT a.attrelid AS owner, a.attname AS name, a.atttypid AS type, format_type(a.atttypid, a.atttypmod) AS declared,
    a.attnotnull AS required, a.attgenerated <> '' AS generated, pg_get_expr(d.adbin, d.adrelid) AS expression,
    NOT co.collisdeterministic AND to_json(co)::text ~* 'ks-level[12]|colStrength=(primary|secondary)' AS caseless,
    CASE WHEN a.attidentity <> '' THEN (SELECT objid FROM pg_depend WHERE refclassid = 'pg_class'::regclass
        AND refobjid = a.attrelid AND refobjsubid = a.attnum AND classid = 'pg_class'::regclass AND deptype = 'i' LIMIT 1)
      ELSE (SELECT refobjid FROM pg_depend JOIN pg_sequence ON seqrelid = refobjid
        WHERE classid = 'pg_attrdef'::regclass AND objid = d.oid AND refclassid = 'pg_class'::regclass LIMIT 1)
    END AS sequence
  FROM pg_attribute a
    LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
    LEFT JOIN pg_collation co ON co.oid = a.attcollation
  WHERE a.attrelid = ANY ($1::oid[]) AND a.attnum > 0 AND NOT a.attisdropped
  ORDER BY a.attrelid, a.attnum`);

/** Domains, enums and arrays: the types that their names do not explain. */
export const TYPES = asJson(`
  SELECT t.oid AS id, t.typtype AS kind, t.typnotnull AS required, pg_get_expr(t.typdefaultbin, 0) AS expression,
    CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.typelem END AS base,
    format_type(t.typbasetype, t.typtypmod) AS declared,
    ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder) AS labels,
    ARRAY(SELECT pg_get_expr(conbin, 0) FROM pg_constraint WHERE contypid = t.oid AND contype = 'c') AS checks
  FROM pg_type t WHERE t.typtype IN ('d', 'e') OR t.typcategory = 'A'`);

/** With those of other schemas that a default draws from. */
export const SEQUENCES = asJson(`
  SELECT c.oid AS id, ${NAMED}, format('%I.%I', n.nspname, c.relname) AS quoted, seqincrement::text AS step,
    has_schema_privilege(n.oid, 'USAGE') AND has_sequence_privilege(seqrelid, 'SELECT') AS readable
  FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE ${isUsers('pg_class', 'c.oid')}
    OR c.oid IN (SELECT refobjid FROM pg_depend WHERE classid = 'pg_attrdef'::regclass) AND c.relpersistence <> 't'`);

export const CONSTRAINTS = asJson(`
  SELECT conrelid AS owner, contype AS kind, pg_get_expr(conbin, conrelid) AS expression,
    ${namesOf('conrelid', 'conkey')} AS columns, ${namesOf('confrelid', 'confkey')} AS "references",
    ${NAMED}, confdeltype AS "onDelete", confupdtype AS "onUpdate",
    convalidated AS validated, condeferred AS deferred
  FROM pg_constraint LEFT JOIN pg_class c ON c.oid = confrelid LEFT JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE conrelid = ANY ($1::oid[]) AND contype IN ('c', 'f', 'x') AND conparentid = 0 ORDER BY conname`);

export const INDEXES = asJson(`
  SELECT indrelid AS owner, indisprimary AS "primary", indisunique AS "unique", pg_get_expr(indpred, indrelid) AS "where",
    to_json(i) -> 'indnullsnotdistinct' AS "nullsEqual", ${namesOf('indrelid', 'indkey[0:indnkeyatts - 1]')} AS columns,
    ARRAY(SELECT pg_get_indexdef(indexrelid, place, false) FROM generate_series(1, indnkeyatts) place) AS terms
  FROM pg_index i WHERE indrelid = ANY ($1::oid[]) AND indisvalid ORDER BY indexrelid`);

export const TRIGGERS = asJson(`
  SELECT tgrelid AS owner, tgname AS name, tgtype & 4 > 0 AS "INSERT", tgtype & 16 > 0 AS "UPDATE", tgtype & 8 > 0 AS "DELETE"
  FROM pg_trigger WHERE tgrelid = ANY ($1::oid[]) AND NOT tgisinternal AND tgenabled IN ('O', 'A') ORDER BY tgname`);
