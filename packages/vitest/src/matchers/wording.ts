import type { Finding } from '#api';

const MOST_FINDINGS = 10;
const MOST_PLACES = 50;

/** The text of some findings. `hint` gives the line that ends each. */
export function findingsText<Named extends Pick<Finding, 'id' | 'summary'>>(
  findings: readonly Named[],
  hint?: (finding: Named) => string,
): string {
  const lines = findings
    .slice(0, MOST_FINDINGS)
    .map((it) => `${it.id}  ${it.summary}${hint ? `\n    ${hint(it)}` : ''}`);
  if (findings.length > MOST_FINDINGS) lines.push(`… and ${findings.length - MOST_FINDINGS} more findings`);
  return lines.join('\n');
}

/** For vitest's diff: only the places that count against B, so that neither noise nor a secret shows. */
export function sidesOf(places: readonly { at: string; a: string; b: string }[]): { expected: string; actual: string } {
  const side = (name: 'a' | 'b'): string =>
    places
      .slice(0, MOST_PLACES)
      .map((place) => `${place.at}  ${place[name]}\n`)
      .join('');
  return { expected: side('a'), actual: side('b') };
}

/**
 * Throws an error whose texts are safe to print. It gets the stack of `site`, since its own starts after a wait and has lost
 * the line of the test.
 */
export async function throwAt(site: Error, error: unknown): Promise<never> {
  if (!(error instanceof Error)) throw error;
  const { harmless } = await import('#matching');
  for (const name of ['message', 'expected', 'actual']) {
    const text = Reflect.get(error, name);
    if (typeof text === 'string') Reflect.set(error, name, harmless(text));
  }
  error.stack = `${error}${site.stack?.slice(`${site}`.length)}`;
  throw error;
}
