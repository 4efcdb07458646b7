import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { listed, UserError } from '#core';
import { PLAN_FORMAT } from '#report';
import { checkFormat, readText, shown, writeText } from '#store';
import type { Project } from '../project/project.js';

const NAME = 'migration_plan.md';
const BOM = '\ufeff';

/** The plans below a folder, whatever they have been named, but for those of other projects. One in UTF-16 is found too. */
async function plansIn(folder: string, deep: number): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const paths = await glob('**/*.md', { cwd: folder, deep, absolute: true, ignore: ['**/node_modules'] });
  const isOthers = (dir: string): boolean =>
    dir.length > folder.length &&
    (readdirSync(dir).some((name) => name.startsWith('equiv.config.')) || isOthers(dirname(dir)));
  return paths
    .map((path) => resolve(path))
    .filter(
      (path) =>
        PLAN_FORMAT.test(readFileSync(path, 'utf8').replace(/^```.*?^```|[\0\ufffd]/gms, '')) &&
        !isOthers(dirname(path)),
    )
    .sort();
}

/** Where the plan is, or is to be. */
export async function planPath({ root, cwd }: Project, out: string | undefined): Promise<string> {
  const place = out === undefined ? root : resolve(cwd, out);
  if (/\.md$/i.test(place) && out !== undefined) return place;
  if (existsSync(place) && !statSync(place).isDirectory())
    throw new UserError('--out must name a .md file or a folder', { place: shown(place) });
  const found = await plansIn(place, out === undefined ? 4 : 0);
  if (found.length > 1)
    throw new UserError(`there is more than one plan: ${listed(found.map(shown))}`, { detail: 'Name one with --out' });
  return found[0] ?? join(place, NAME);
}

/** Empty where there is none. It refuses a file that equiv did not write. */
export function readPlan(path: string): string {
  if (!existsSync(path)) return '';
  const text = readText(path);
  if (text.trim() === '') return '';
  const format = PLAN_FORMAT.exec(text)?.[1];
  if (format === undefined)
    throw new UserError('equiv plan did not write this, and will not change it', {
      place: shown(path),
      detail:
        'Name another file with --out. If this is a plan that lost its first line, put back: <!-- equiv plan, format 1 -->',
    });
  checkFormat({ format: Number(format) }, 1, path);
  return text;
}

/** Keeps the file's line endings and BOM, and leaves it alone if nothing else would change. */
export function savePlan(path: string, before: string, text: string): boolean {
  if (before.replace(/\r\n?/g, '\n').trimEnd() === text.trimEnd()) return false;
  const start = before !== '' && readFileSync(path, 'utf8').startsWith(BOM) ? BOM : '';
  writeText(path, start + text.replaceAll('\n', /\r\n?|\n/.exec(before)?.[0] ?? '\n'));
  return true;
}
