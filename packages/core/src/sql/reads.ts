import { DIALECTS, type SqlToken, sqlTokens } from './tokens.js';

const QUERY = /^(?:select|values|table|with)$/;
/** A read-only transaction refuses some of these, and lets the rest act on the server. */
const ACTING =
  /^(?:nextval|setval|set_config|get_lock|release_(?:lock|all_locks)|load_extension|dblink\w*|query_to_xml\w*|lo_(?:creat|import|export|unlink|put|from)\w*|pg_(?:terminate|cancel|reload|rotate|promote|notify|switch|create|drop|copy|backup|stat_reset|stat_statements_reset|advisory|try_advisory|wal_replay|replication|logical|file)\w*)$/i;
const LISTING_PRAGMA = /_(?:x?info|list|check)$/;
const ACTING_PRAGMA = /^(?:optimize|wal_checkpoint|incremental_vacuum|shrink_memory)$/;

function acts({ kind, value }: SqlToken, at: number, tokens: readonly SqlToken[]): boolean {
  const [before, after] = [tokens[at - 1]?.text.toLowerCase(), tokens[at + 1]?.text.toLowerCase()];
  if (kind === 'sign') return value === ':=';
  // MySQL has a function for texts that is named INSERT.
  if (after === '(' && value !== 'into') return ACTING.test(value);
  if (kind !== 'word') return false;
  if (before === '.') return value === 'nextval';
  if (value === 'share') return /^(?:for|key|in)$/.test(before ?? '');
  return /^(?:insert|update|delete|into)$/.test(value) || (value === 'next' && after === 'value');
}

function isReadingPragma(tokens: readonly SqlToken[]): boolean {
  const [name, sign] = tokens.slice(tokens[2]?.text === '.' ? 3 : 1);
  const pragma = name?.value.toLowerCase() ?? '';
  return sign && sign.text !== ';' ? sign.text === '(' && LISTING_PRAGMA.test(pragma) : !ACTING_PRAGMA.test(pragma);
}

function reads(tokens: readonly SqlToken[]): boolean {
  if (tokens.some(({ text }, at) => at > 0 && text !== ';' && tokens[at - 1]?.text === ';')) return false;
  const words = tokens.flatMap(({ kind, value }) => (kind === 'word' ? value : []));
  const [verb = ''] = words;
  if (verb === 'pragma') return isReadingPragma(tokens);
  if (verb === 'show' || QUERY.test(verb)) return !tokens.some(acts);
  // SQLite heeds a PRAGMA as soon as it reads it.
  if (!/^(?:explain|describe|desc)$/.test(verb) || words.includes('pragma')) return false;
  if (!tokens.some(({ value }) => /^analy[sz]e$/i.test(value))) return true;
  const inner = words.find((word) => QUERY.test(word) || /^(?:create|execute|refresh|declare|replace)$/.test(word));
  return QUERY.test(inner ?? '') && !tokens.some(acts);
}

/** Whether a text is one statement that changes nothing, however each engine reads it. */
export function isReadingSql(sql: string): boolean {
  const readings = DIALECTS.map((dialect) => sqlTokens(sql, dialect));
  // An engine runs none of a text that starts with another's comment.
  const runnable = readings.filter(([first]) => first?.text !== '#' && first?.text !== '-');
  return runnable.length > 0 && runnable.every(reads);
}
