import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** The command runs elsewhere, so the project's files among its words get their full paths. */
export function located(command: readonly string[], root: string): string[] {
  return command.map((word) => {
    const isPath = /[\\/]|\w\.\w+$/.test(word) && existsSync(resolve(root, word));
    return isPath ? resolve(root, word) : word.replaceAll('{root}', root);
  });
}

export const isScript = (word: string): boolean =>
  /^[^\s-]\S*\.(?:[cm]?[jt]s|py|rb|php|pl|lua|r|(?:ba|z)?sh|ps1|jar|java|go|dll|awk|sed|jq)$/i.test(word);
