import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REFERENCES, refreshed, settingsOf } from '../../scripts/reference.js';
import { COMMANDS, flagsOf, source } from '../support/definitions.js';
import { tokensIn } from '../support/docs.js';
import { ROOT } from '../support/project.js';

test.each(REFERENCES)('%s is up to date. To make it so: node scripts/reference.js', async (page) => {
  expect(readFileSync(join(ROOT, page), 'utf8')).toBe(await refreshed(page));
});

test('the config reference has each key, and no other', () => {
  const rows = tokensIn('docs/config.md', 'table').flatMap((table) => table.rows);
  const listed = new Set(rows.map(([key]) => key.text.replaceAll('`', '')));
  expect(listed).toEqual(new Set(settingsOf().map(({ key }) => key.replace(/^[ab]\./, ''))));
});

test('the CLI reference has each command, with each of its flags', () => {
  const sections = readFileSync(join(ROOT, 'docs/cli.md'), 'utf8').split(/^### /m).slice(1);
  const flagsIn = (section) => new Set(['--help', ...section.match(/(?<=`|`-\w, )--?[a-z][\w-]*/g)]);
  expect(new Map(sections.map((section) => [section.split('\n')[0], flagsIn(section)]))).toEqual(
    new Map([...COMMANDS].map(([name, command]) => [name, new Set(flagsOf(command))])),
  );
});

test('the CLI reference has each environment variable that equiv reads, and no other', () => {
  const all = source();
  const named = all.match(/(?<=process\.env\.)[A-Z_]+\b|\b[A-Z_]+(?=[^{}]*\} = process\.env;)/g);
  // The first is passed on to targets, and the second is only written into a config.
  const read = named.filter((name) => !['PATH', 'DATABASE_'].includes(name));
  const ofLibraries = ['NODE_EXTRA_CA_CERTS', 'PGPASSWORD'];
  const { rows } = tokensIn('docs/cli.md', 'table').find(({ header }) => header[0].text === 'variable');
  expect(new Set(rows.map(([name]) => name.text.replaceAll('`', '')))).toEqual(
    new Set([...read, ...ofLibraries, 'EQUIV_SECRET_<NAME>']),
  );
});
