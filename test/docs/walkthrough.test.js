import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blocksIn, tokensIn } from '../support/docs.js';
import { eventually } from '../support/live.js';
import { BIN, project, ROOT, start } from '../support/project.js';
import { freePort } from '../support/server.js';

const PAGE = 'docs/walkthrough.md';

/** What the page's first block sets up, without asking a registry. */
function copyOfShop() {
  const folder = project();
  const filter = (path) => !/\.equiv$|shop.node_modules$/.test(path);
  cpSync(join(ROOT, 'examples/shop'), folder.dir, { recursive: true, filter });
  folder.write('equiv.config.ts', blocksIn(PAGE, 'ts')[0]);
  mkdirSync(join(folder.dir, 'node_modules/.bin'), { recursive: true });
  symlinkSync(BIN, join(folder.dir, 'node_modules/.bin/equiv'));
  symlinkSync(ROOT, join(folder.dir, 'node_modules/equiv'));
  for (const name of ['express4', 'express5'])
    symlinkSync(join(ROOT, 'node_modules', name), join(folder.dir, 'node_modules', name));
  return folder;
}

/** In a transcript, `…` stands for any text. */
function patternOf(shown) {
  const parts = shown.split(/\n?…\n?/).map((part) => part.replace(/[^\w\s]/g, '\\$&'));
  return new RegExp(`^${parts.join('[^]*')}\\n?$`);
}

test('the walkthrough prints what it shows, from the first recording to a passing gate', {
  timeout: 180_000,
}, async () => {
  const { dir, everything } = copyOfShop();
  const port = await freePort();
  const launch = (line) => {
    const command = line.replace(/^(\w+=\S+ )?equiv /, `$1exec "${process.execPath}" "${BIN}" `);
    return start('sh', ['-c', command.replace('8080', port)], { cwd: dir, env: { USER: 'tester' } });
  };
  const blocks = tokensIn(PAGE, 'code').filter(({ lang }) => lang !== 'ts');
  const statuses = [];
  let proxy;
  for (const { lang, text } of blocks.slice(1)) {
    if (lang === 'console')
      for (const [, line, shown] of text.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n?)*)/gm)) {
        const { code, stdout, stderr } = await launch(line).done;
        expect(stdout, `${line}\n${stderr}`).toMatch(patternOf(shown));
        statuses.push(code);
      }
    else if (proxy) {
      expect((await launch(text).done).stderr).toBe('');
      proxy.child.kill('SIGINT');
      statuses.push((await proxy.done).code);
    } else {
      proxy = launch(text);
      await eventually(() => expect(proxy.output.stdout).toContain('listening'));
    }
  }
  expect(statuses).toEqual([0, 0, 0, 1, 0, 0, 0, 3, 0, 0, 0]);
  expect(everything('golden')).not.toContain('tea-for-2');
});
