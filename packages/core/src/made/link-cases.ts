import { decode } from '../http/decode.js';
import { View } from '../http/view.js';
import { freshLooking } from '../tokens/fresh.js';
import type { Case, HttpRequest } from '../vocabulary/flow.js';
import { type Answer, headerOf, type Observation } from '../vocabulary/observation.js';
import { type Candidate, candidatesIn, Links } from './link.js';
import { listedIds } from './listed-ids.js';

type Linkable = Pick<Case, 'request' | 'makes'> & Partial<Pick<Case, 'name' | 'named'>>;

/** A case as it was sent, with its answer. */
interface Played {
  observation?: Observation;
  sent?: HttpRequest;
}

const ASSET = /script|^(?:text\/css|image|font|audio|video)|wasm|octet-stream/i;

/** A page's scripts, styles and pictures hand out nothing in their bodies, and are long. */
export const isAsset = ({ headers }: Answer): boolean => ASSET.test(headerOf(headers, 'content-type') ?? '');

interface Maker {
  index: number;
  candidate: Candidate;
}

/** Whether a request holds anything that could be an id or a token. It spares the parsing of answers that feed nothing. */
function mayCarry({ request: { url, headers, body } }: Linkable, afterWrite: boolean): boolean {
  const long = /[\w%=.~-]{8}[\w%=.~-]*/;
  return (
    afterWrite ||
    body !== undefined ||
    headers.some(([name]) => !/^(?:accept|user-agent|content-type)/i.test(name)) ||
    long.test(url.split('?')[1] ?? '') ||
    freshLooking(url).length > 0
  );
}

/**
 * Finds where a flow's requests hold, as plain text, a value that A handed out earlier in it. Each becomes a placeholder,
 * so that every side is sent its own. In `captured` traffic, an id that a list first shows after a write may be one too.
 */
export function linkCases<Item extends Linkable>(
  written: readonly Item[],
  played: readonly Played[],
  writes: readonly boolean[],
  captured = false,
): Item[] {
  const firstWrite = writes.indexOf(true);
  const lastCarrier = written.findLastIndex((item, index) => mayCarry(item, firstWrite >= 0 && index > firstWrite));
  const cases = written.map((item) => ({ ...item }));
  const links = new Links<Maker>();
  /** The user's own values, which an answer only repeats, and ids that were listed before any write. */
  const given = new Set<string>();
  const isMet = (id: string): boolean => given.has(id) || links.has(id);

  function nameOf({ index, candidate: { source } }: Maker): string {
    const maker = cases[index] as Item;
    const same = Object.entries(maker.makes ?? {}).find(
      ([, other]) => JSON.stringify(other) === JSON.stringify(source),
    );
    const label = maker.named && maker.name ? maker.name.replace(/[^\p{L}\d]+/gu, '-').slice(0, 40) : 'step';
    const name = same?.[0] ?? `${label} ${index + 1}.${Object.keys(maker.makes ?? {}).length + 1}`;
    maker.makes = { ...maker.makes, [name]: source };
    return name;
  }

  for (const [index, item] of cases.slice(0, lastCarrier + 1).entries()) {
    const { observation, sent } = played[index] as Played;
    item.request = links.apply(item.request, nameOf);
    const answer = observation?.kind === 'answer' && observation.status < 400 ? decode(observation) : undefined;
    if (answer?.kind !== 'answer' || !sent || index === lastCarrier) continue;
    const { url, headers, body = '' } = item.request;
    const asked = `${url} ${headers.join(' ')} ${body}`;
    for (const token of asked.match(/[\w%.~+-]{8}[\w%.~+-]*/g) ?? []) given.add(token);
    const view = new View(isAsset(answer) ? { ...answer, body: Buffer.alloc(0) } : answer, sent.url);
    const listed = captured && firstWrite >= 0 && !writes[index] ? listedIds(view, isMet) : [];
    if (index < firstWrite) for (const { value } of listed) given.add(value);
    for (const candidate of candidatesIn(view, sent, writes[index] ?? false).concat(listed)) {
      const { value, noun } = candidate;
      const echoed =
        noun === undefined ? given.has(value) || asked.includes(value) : sent.url.split(/[/?]/).includes(value);
      if (!echoed) links.add(candidate, { index, candidate });
    }
  }
  return cases;
}
