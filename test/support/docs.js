import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Lexer, marked } from 'marked';
import { ROOT } from './project.js';

const namesIn = (folder) => readdirSync(join(ROOT, folder)).map((name) => `${folder}/${name}`);

/** The manual, by its paths from the root. */
export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...namesIn('docs'),
  ...namesIn('examples').map((folder) => `${folder}/README.md`),
].filter((path) => path.endsWith('.md') && existsSync(join(ROOT, path)));

/** All of a page's Markdown tokens of some types, in order. */
export function tokensIn(page, ...types) {
  const found = [];
  marked.walkTokens(Lexer.lex(readFileSync(join(ROOT, page), 'utf8')), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

/** The texts of a page's code blocks in some languages. */
export const blocksIn = (page, ...languages) =>
  tokensIn(page, 'code')
    .filter(({ lang = '' }) => languages.includes(lang))
    .map(({ text }) => `${text}\n`);

/** What a page has in backticks. */
export const spansIn = (page) => tokensIn(page, 'codespan').map(({ text }) => text);

/** The JavaScript examples of a page under docs/. */
export const examplesIn = (page) => blocksIn(`docs/${page}`, 'js');
