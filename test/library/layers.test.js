import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const root = fileURLToPath(new URL('../..', import.meta.url));
const source = join(root, 'packages/core/src');

test("each of core's folders loads only those that the architecture lists before it, or in its row", () => {
  const [, table] = /## Inside core\n(.*?)\n## /s.exec(readFileSync(join(root, 'docs/architecture.md'), 'utf8'));
  const rows = table.match(/^\| `[^|]+/gm).map((cell) => cell.match(/\w+/g));
  const rankOf = (file) => rows.findIndex((folders) => folders.includes(file.split(sep)[0]));
  const files = readdirSync(source, { recursive: true }).filter((file) => file.includes(sep) && file.endsWith('.ts'));
  const upward = files.flatMap((file) =>
    [...readFileSync(join(source, file), 'utf8').matchAll(/^(?:import|export) (?!type )[^;]*from '(\.[^']+)'/gm)]
      .filter(([, path]) => rankOf(join(dirname(file), path)) > rankOf(file))
      .map(([, path]) => `${file} imports ${path}`),
  );
  expect(files.filter((file) => rankOf(file) < 0)).toEqual([]);
  expect(upward).toEqual([]);
});
