import { readdirSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { blocksIn, tokensIn } from '../support/docs.js';
import { project } from '../support/project.js';
import { json, serve } from '../support/server.js';

const PAGE = 'docs/file-formats.md';
const rowsUnder = (heading) =>
  tokensIn(PAGE, 'table')
    .find(({ header }) => header[0].text === heading)
    .rows.map((cells) => cells.map(({ text }) => text));
const namesIn = (cell) => cell.match(/(?<=`)\w+(?=`)/g) ?? [];

test('what commands store and print is what the page on formats says', async () => {
  const [a, b] = [await serve(() => json({ id: 1 })), await serve(() => json({ id: '1' }))];
  const folder = project({
    'equiv.config.json': {
      a: { url: a.url },
      b: { url: b.url },
      inputs: ['cases.http'],
      checks: [{ id: 'mail', behaviour: 'An order mails', protocol: 'Order' }],
    },
    'cases.http': '### orders\nGET {{base}}/orders\nAuthorization: Bearer 4f1c2ab9d07e55c1',
  });
  const printed = { record: await folder.json(['record']), test: await folder.json(['test']) };
  const [{ id }] = printed.test.findings;
  const lines = [
    'list',
    `show ${id}`,
    `resolve ${id}`,
    `accept ${id} --reason meant`,
    'sign mail --by me',
    'freeze',
    'secrets',
    'redact',
  ];
  for (const args of lines.map((line) => line.split(' '))) printed[args[0]] = await folder.json(args);

  const untold = Object.entries(printed).flatMap(([command, { code, ...document }]) => {
    const [, fields] = rowsUnder('command').find(([names]) => namesIn(names).includes(command));
    return Object.keys(document).flatMap((key) => (namesIn(fields).includes(key) ? [] : `${command}: ${key}`));
  });
  expect(untold).toEqual([]);

  const files = readdirSync(folder.dir, { recursive: true });
  const examples = blocksIn(PAGE, 'json', 'jsonc').map((text) => parse(text));
  for (const [, where, , version] of rowsUnder('what')) {
    const pattern = new RegExp(`^${where.replaceAll('`', '').replace(/[A-Z]+/, '[^/]+')}$`);
    const text = folder.read(files.find((name) => pattern.test(name)));
    const isEvidence = where.includes('.ndjson');
    const stored = isEvidence
      ? JSON.parse(text.split('\n').find((it) => it.includes('"key":"run"'))).record
      : JSON.parse(text);
    const isShown = isEvidence || examples.some((it) => Object.keys(stored).every((key) => Object.hasOwn(it, key)));
    expect([where, stored.format, isShown]).toEqual([where, Number(version), true]);
  }
});
