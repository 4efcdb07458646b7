import { join } from 'node:path';
import { UserError } from '#core';
import type { Draft } from './disk/change.js';
import { isDeviceName, readDocument, shown } from './files.js';

const FORMAT = 1;

/** Someone's word that a manual check was done, with the check as it then stood. */
export interface Signature {
  check: string;
  by: string;
  /** In ISO 8601. */
  time: string;
  /** B's build, or the digest of its code. Absent where equiv could tell neither. */
  build?: string;
  behaviour: string;
  protocol: string;
  covers?: string[];
}

/** Each check has a file of its own, so that branches which sign different ones never conflict. */
const pathOf = (goldenFolder: string, check: string): string =>
  join(goldenFolder, 'signed', `${isDeviceName(check) ? '_' : ''}${check}.json`);

export function readSignature(goldenFolder: string, check: string): Signature | undefined {
  const path = pathOf(goldenFolder, check);
  const document = readDocument<Signature & { format: number }>(path, FORMAT);
  if (!document) return undefined;
  const { format, ...signature } = document;
  const lacking = (['check', 'by', 'time', 'behaviour', 'protocol'] as const).find(
    (key) => typeof signature[key] !== 'string' || signature[key].trim() === '',
  );
  if (lacking)
    throw new UserError(`the signature lacks its "${lacking}"`, {
      place: shown(path),
      detail: `Sign again: equiv sign ${check} --by "$USER"`,
    });
  return signature.check === check ? signature : undefined;
}

/** Gives the file's path. */
export function writeSignature(draft: Draft, goldenFolder: string, signature: Signature): string {
  const path = pathOf(goldenFolder, signature.check);
  draft.write(path, `${JSON.stringify({ format: FORMAT, ...signature }, undefined, 2)}\n`);
  return path;
}
