import { type Golden, groupBy, type Secrets, secretsFilledBy } from '#core';
import { casesBehind, type InputFile } from '#inputs';

/** How many cases may have been put in before one, in an input that has changed since it was recorded. */
const LOOK_AHEAD = 50;

/** Pairs a golden's cases with the input's: by name where they have one, and otherwise in order. */
function matched({ cases }: Golden, written: InputFile['cases'], given: Secrets): [name: string, value: string][] {
  // A name that held a secret is another in the golden.
  const names = new Set(cases.flatMap(({ name, named }) => (named && !name.includes('{{$secret ') ? name : [])));
  const keyOf = ({ name }: { name?: string }): string | undefined => (names.has(name ?? '') ? name : undefined);
  const groups = groupBy(written, keyOf);
  const reached = new Map<string | undefined, number>();
  return cases.flatMap((step) => {
    const key = keyOf(step);
    const from = reached.get(key) ?? 0;
    for (const [offset, { request }] of (groups.get(key)?.slice(from, from + LOOK_AHEAD) ?? []).entries()) {
      const found = secretsFilledBy(step.request, request, given);
      if (!found) continue;
      reached.set(key, from + offset + 1);
      return found;
    }
    return [];
  });
}

/** The secrets that a golden's input holds now. `stored` are those that it held when it was recorded. */
export function secretsInInput(golden: Golden, file: InputFile, stored: Secrets): Secrets {
  const written = casesBehind(file, golden);
  let words: Set<string> | undefined;
  // Then the cases have moved, and the secret is the same.
  const isStillThere = (value: string | undefined): boolean => {
    words ??= new Set(
      written.flatMap(
        ({ request: { url, headers, body } }) => `${url} ${headers} ${body}`.match(/[\w+/.~-]{8}[\w+/.~-]*/g) ?? [],
      ),
    );
    return value !== undefined && words.has(value.replace(/(?<!=)=+$/, ''));
  };
  const found = new Map(matched(golden, written, file.secrets).reverse());
  return Object.fromEntries(
    [...found].map(([name, value]) => [
      name,
      value !== stored[name] && isStillThere(stored[name]) ? (stored[name] as string) : value,
    ]),
  );
}
