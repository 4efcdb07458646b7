import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { percentDecode } from '#core';
import { type Facts, type GateResult, loadHtmlReport } from '#report';
import { shown, writeText } from '#store';
import { claim } from '../documents/claim.js';
import type { Project } from '../project/project.js';

type Hidden = [text: string, standIn: string];

/** A folder as messages write it. One right under the root, such as /app, tells nothing and may as well start a URL's path. */
const spellings = (folder: string, standIn: string): Hidden[] =>
  [folder, shown(folder)].flatMap((path): Hidden[] =>
    /^(?:\.\.[\\/].*[^.\\/]|(?:\w:)?[\\/][^\\/]+[\\/].+)$/.test(path) ? [[path, standIn]] : [],
  );

/** What tells of this machine, or of the account that reads the evidence. */
function localDetails({ root, cwd, config }: Project, sources: readonly string[]): Hidden[] {
  const { evidence = '.' } = config;
  const user = /^postgres(?:ql)?:\/\/([^:@/]+)[:@]/i.exec(evidence)?.[1];
  const stores = [resolve(root, evidence), ...sources.map((source) => resolve(cwd, source))];
  return [
    ...spellings(root, '.'),
    ...spellings(homedir(), '~'),
    ...stores.filter((path) => !path.startsWith(root)).flatMap((path) => spellings(path, `…/${basename(path)}`)),
    ...(user ? ['user', 'role'].map((word): Hidden => [`${word} "${percentDecode(user)}"`, `its ${word}`]) : []),
  ];
}

/** `sources` are the further folders that evidence was read from. */
export async function writeHtmlReport(
  project: Project,
  file: string,
  gate: { result: GateResult; facts: Facts },
  sources: readonly string[] = [],
): Promise<void> {
  const { HTML_MARK, htmlReport } = await loadHtmlReport();
  const page = htmlReport({ ...gate, rules: project.config.rules ?? [], hidden: localDetails(project, sources) });
  writeText(claim(resolve(project.cwd, file), HTML_MARK), page);
}
