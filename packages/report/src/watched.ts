import { listed } from '#core';

const named = (watched: readonly string[], prefix: string): string[] =>
  watched.filter((it) => it.startsWith(prefix)).map((it) => it.slice(prefix.length));

export const dependenciesIn = (watched: readonly string[]): string[] => named(watched, 'call:');

/** Which side effects were looked for, and which were not. Each is empty where there are none. `name` writes a user's word. */
export function watchWords(watched: readonly string[], name = (it: string) => it): { seen: string; unseen: string } {
  const [dependencies, tables] = [dependenciesIn(watched), named(watched, 'table:')];
  const isAll = tables.includes('*');
  const seen = [
    dependencies.length > 0 && `calls to ${listed(dependencies.map(name), 10)}`,
    tables.length > 0 && `rows in ${isAll ? 'every table' : listed(tables.map(name), 10)}`,
  ];
  const unseen = [
    dependencies.length === 0 && 'outgoing calls',
    !isAll && (tables.length > 0 ? 'rows in other tables' : 'stored rows'),
  ];
  return { seen: seen.filter(Boolean).join(' and '), unseen: unseen.filter(Boolean).join(' and ') };
}
