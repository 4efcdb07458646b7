import type { FoundSecret } from './find-secrets.js';
import { isSecretValue } from './secret-names.js';

/** Each stretch of a text that is no placeholder, as a secret. `offset` is where the text stands. */
export function aroundPlaceholders(name: string, text: string, offset = 0): FoundSecret[] {
  let end = offset;
  return text.split(/(\{\{[^{}]+\}\})/).flatMap((value, index) => {
    end += value.length;
    return value && index % 2 === 0 ? [{ name, value, start: end - value.length, end }] : [];
  });
}

/** What is written out in a secret's value beside its placeholders, as in `s3cret-{{year}}`. */
export function besidePlaceholders(name: string, written: string, offset: number): FoundSecret[] {
  if (!written.includes('{{')) return [];
  return [...written.matchAll(/\{\{[^{}]+\}\}|([^\s{}\\]{6,})/g)].flatMap(({ 1: value, index }) =>
    value && isSecretValue(name, value)
      ? [{ start: offset + index, end: offset + index + value.length, name, value }]
      : [],
  );
}
