// The shop's move from Express 4 to Express 5, from the first recording to a passing gate and its report.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { visit } from './visit.js';

const cwd = fileURLToPath(new URL('.', import.meta.url));
const bin = fileURLToPath(new URL('../../packages/bundle/dist/bin.js', import.meta.url));

function equiv(title, args, { build = 'mended', stdout = 'inherit' } = {}) {
  console.log(`\n── ${title}\n$ equiv ${args.join(' ')}`);
  return spawn(process.execPath, [bin, ...args], {
    cwd,
    env: { ...process.env, SHOP_BUILD: build },
    stdio: ['ignore', stdout, 'inherit'],
  });
}

async function expectExit(child, expected) {
  const [code] = await once(child, 'close');
  if (code === expected) return;
  console.error(`The demo expected exit status ${expected}, and got ${code}.`);
  process.exit(1);
}

async function shadow() {
  const proxy = equiv('Shadow live traffic', ['shadow', '--listen', '0'], { stdout: 'pipe' });
  const exited = expectExit(proxy, 0);
  for await (const line of createInterface({ input: proxy.stdout })) {
    const { event, url, requests, counts } = JSON.parse(line);
    if (event === 'stopped')
      console.log(
        `${requests} requests: ${Object.entries(counts)
          .map(([outcome, count]) => `${count} ${outcome}`)
          .join(', ')}`,
      );
    else if (event === 'finding' || event === 'notice') console.log(line);
    else if (event === 'listening') {
      for (let number = 0; number < 30; number++) await Promise.all([visit(url, number), sleep(80)]);
      proxy.kill('SIGTERM');
    }
  }
  await exited;
}

rmSync(`${cwd}.equiv`, { recursive: true, force: true });
await expectExit(equiv('Record the shop on Express 4', ['record']), 0);
await expectExit(equiv('Test the same code on Express 5', ['test'], { build: 'naive' }), 1);
await expectExit(equiv('Test it again, mended', ['test']), 0);
await shadow();
await expectExit(equiv('Can Express 4 be switched off?', ['report', '--html', '.equiv/report.html']), 0);
console.log(`\nOpen the report in a browser: ${pathToFileURL(`${cwd}.equiv/report.html`)}`);
