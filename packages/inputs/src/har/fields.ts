import { readFileSync, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { asBytes, type Header, LIMITS } from '#core';
import { type Entries, itemsIn, scalarIn } from '../loose.js';

/** Some tools join the values of a repeated header with line ends, and some list them. */
export function headersOf(message: Entries): Header[] {
  return itemsIn(message.headers).flatMap(({ name, value }) =>
    [value]
      .flat()
      .flatMap((one) => scalarIn(one).split(/\r?\n/))
      .map((one): Header => [scalarIn(name), asBytes(one)]),
  );
}

/** A body that Playwright keeps in a file of its own. Only the HAR's folder is read from. */
function attached(name: string, folder: string): Buffer | undefined {
  const path = resolve(folder, name);
  if (!path.startsWith(folder + sep) || name.includes('\0')) return undefined;
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= LIMITS.body ? readFileSync(path) : undefined;
}

/** The bytes of a `postData` or a `content`. */
export function bytesOf({ text, encoding, _encoding, _file }: Entries, folder: string): Buffer | undefined {
  if (scalarIn(text) !== '')
    return Buffer.from(scalarIn(text), (encoding ?? _encoding) === 'base64' ? 'base64' : 'utf8');
  // Playwright names such a file by the SHA-1 of its content. No other file is ever sent for a HAR's asking.
  return /(?:^|\/)[\da-f]{40}(?:\.\w+)?$/.test(scalarIn(_file)) ? attached(scalarIn(_file), folder) : undefined;
}
