import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { settingsOf } from '../../scripts/reference.js';
import { COMMANDS, flagsOf, refusalOf, source, wordsOf } from '../support/definitions.js';
import { blocksIn, PAGES, spansIn, tokensIn } from '../support/docs.js';
import { ROOT } from '../support/project.js';

/** By page: the flags and functions of other programs that it names. */
const FOREIGN = {
  'README.md': '--allow-git',
  'docs/captured-traffic.md': '--input-raw-track-response',
  'docs/data-exports.md': '--binary-as-hex',
  'docs/data-compared.md': 'now()',
  'docs/library.md': 'close() sample()',
  'docs/limits.md': '--max-old-space-size',
  'docs/secrets.md': '--password',
  'docs/vitest.md': '--shard --retry --bail --changed',
  'docs/written-requests.md': `--url --url-query --request-target --path-as-is --next --oauth2-bearer --compressed
    --data-raw --data-binary --data-urlencode --json --form-string --digest --ntlm --negotiate --aws-sigv4 --unix-socket`,
};

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const MANIFEST = JSON.parse(read('package.json'));
const SOURCE = source();
const FLAGS = ['--version', ...[...COMMANDS.values()].flatMap(flagsOf)];
const SETTINGS = settingsOf().map(({ key }) => key.replaceAll('[]', ''));
const PACKAGES = readdirSync(join(ROOT, 'packages')).join('|');
const exportsOf = async (entry) => Object.keys(await import(entry));

/** As GitHub makes them. */
function anchorsOf(page) {
  const slugs = tokensIn(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((it) => it === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

function leadsSomewhere(page, href) {
  const [file, anchor] = decodeURI(href).split('#');
  const target = file ? join(dirname(page), file) : page;
  return existsSync(join(ROOT, target)) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

/** The arguments of each call of equiv in a page's shell scripts, workflows and transcripts. */
function callsIn(page) {
  const scripts = blocksIn(page, 'sh', 'bash', 'yaml')
    .join('')
    .replace(/\\\n|\n(?= +--)/g, '');
  const prompts = blocksIn(page, '', 'text', 'console').flatMap((text) => text.match(/(?<=^\$ ).*/gm) ?? []);
  return [...scripts.split('\n'), ...prompts]
    .flatMap((line) => [...line.matchAll(/(?:^\s*(?:\w+=\S+ )*|&& |npx |--no -- )equiv (?=(.*))/g)])
    .map(([, rest]) => wordsOf(rest));
}

/** In prose a command may lack an argument, or have a word in capitals for one. */
function isKnownCommand(span) {
  const [name = '--help', ...words] = wordsOf(span).slice(1);
  const known = COMMANDS.has(name)
    ? flagsOf(COMMANDS.get(name))
    : /^(?:COMMAND|help|--help|--version)$/.test(name) && FLAGS;
  return known && words.every((word) => !/^--?[a-z]/.test(word) || known.includes(word.split('=')[0]));
}

test('the README leads to every page', () => {
  const links = tokensIn('README.md', 'link').map(({ href }) => href.split('#')[0]);
  expect(PAGES.filter((page) => page.startsWith('docs/') && !links.includes(page))).toEqual([]);
});

test('the checks below find calls, and can fail', () => {
  expect(callsIn('docs/ci.md').map(([name]) => name)).toContain('report');
  expect([
    leadsSomewhere('README.md', 'docs/gate.md#nowhere'),
    isKnownCommand('equiv test --a URL'),
    refusalOf(['shadow']),
  ]).toEqual([false, false, expect.stringContaining('--listen')]);
});

describe.each(PAGES)('%s', (page) => {
  const foreign = FOREIGN[page]?.split(/\s+/) ?? [];
  const spans = spansIn(page);
  const all = (pattern) => read(page).match(pattern) ?? [];

  test('has links that lead to a file and its heading', () => {
    const links = tokensIn(page, 'link', 'image').map(({ href }) => href);
    expect(links.filter((href) => !/^[a-z]+:/.test(href) && !leadsSomewhere(page, href))).toEqual([]);
  });

  test('names paths and scripts that the repository has', () => {
    const pattern = new RegExp(
      `(?<![\\w./-])(?:(?:packages|examples|scripts|\\.ci|(?:${PACKAGES})(?=/src))/[\\w./-]*\\w|test/[\\w/-]+\\.test\\.js)`,
      'g',
    );
    const folders = ['', 'packages', dirname(page)];
    const lost = all(pattern).filter((path) => !folders.some((folder) => existsSync(join(ROOT, folder, path))));
    const beside = join(dirname(page), 'package.json');
    const own = existsSync(join(ROOT, beside)) ? JSON.parse(read(beside)) : {};
    const scripts = all(/(?<=`npm run |^npm run )\w+/gm).filter(
      (name) => !{ ...MANIFEST.scripts, ...own.scripts }[name],
    );
    expect([...lost, ...scripts]).toEqual([]);
  });

  test('shows calls that the CLI takes', () => {
    const refused = callsIn(page).map((args) => [args.join(' '), refusalOf(args)]);
    expect(refused.filter(([, refusal]) => refusal)).toEqual([]);
  });

  test('names commands, flags and variables that there are', () => {
    const commands = spans.filter((span) => span.startsWith('equiv ') && !isKnownCommand(span));
    const shortened = spans.filter(
      (span) => COMMANDS.has(/^(\w+) --/.exec(span)?.[1]) && !isKnownCommand(`equiv ${span}`),
    );
    const flags = spans.flatMap((span) => span.match(/^--\w[\w-]*/) ?? []);
    const variables = all(/\bEQUIV_(?:SECRET_|[A-Z_]+)/g).filter((name) => !SOURCE.includes(name));
    const unknown = flags.filter((flag) => !FLAGS.includes(flag) && !foreign.includes(flag));
    expect([...commands, ...shortened, ...unknown, ...variables]).toEqual([]);
  });

  test('names settings that the config has', () => {
    const isFile = (span) => /\.(?:[cm]?[jt]s|json|md|html|xml|sql|db|http|py|ya?ml|csv)$/.test(span);
    const dotted = spans.filter((span) => /^\w+(?:\.\w+|\[\d*\])+$/.test(span) && !isFile(span));
    const keys = dotted.map((span) => span.replace(/\[\d*\]/g, ''));
    expect(keys.filter((key) => SETTINGS.includes(key.split('.')[0]) && !SETTINGS.includes(key))).toEqual([]);
  });

  test('imports and calls what equiv exports', async () => {
    const lacking = [];
    for (const [, names, entry] of read(page).matchAll(/import \{(.*?)\} from ['"](equiv[\w/]*)['"]/g)) {
      const exported = await exportsOf(entry);
      lacking.push(...names.split(',').filter((name) => !name.includes('type ') && !exported.includes(name.trim())));
    }
    const exported = (await Promise.all(['equiv', 'equiv/vitest', 'equiv/msw'].map(exportsOf))).flat();
    const called = spans.filter((span) => /^\w+\(\)$/.test(span) && !foreign.includes(span));
    expect([...lacking, ...called.filter((call) => !exported.includes(call.slice(0, -2)))]).toEqual([]);
  });
});
