import { type Endpoints, entryOf, listed, plural } from '#core';
import { hostOf } from '../origins.js';
import type { ReadCase } from '../reader.js';
import { type Quota, Variety } from './variety.js';

const READS: Quota = { statuses: 10, shapes: 12, forms: 12, values: 20 };
const WRITES: Quota = { statuses: 3, shapes: 1, forms: 0, values: 2 };
/** One case says all that there is to say of requests that cannot be sent. */
const UNSENDABLE: Quota = { statuses: 1, shapes: 0, forms: 0, values: 0 };
const NOT_FOUND: Quota = { statuses: 3, shapes: 1, forms: 1, values: 5 };

const MOST_HOSTS = 200;
/** For each host. Past them, paths share a `*`. */
const MOST_ENDPOINTS = 1000;
const MOST_SIBLINGS = 200;
/** Past this many cases of a host, an endpoint keeps only one for each status. */
const ENOUGH_CASES = 3000;
/** In characters, for the whole file. Past the first an endpoint keeps only one case for each status, and past the second none. */
const [ENOUGH_TEXT, MOST_TEXT] = [16 << 20, 32 << 20];

const REFUSED = new Set([400, 404, 405, 444]);

interface Branch {
  children: Map<string, Branch>;
  /** By method, and by whether the requests can be sent. */
  samples: Map<string, Variety>;
}

interface Host {
  root: Branch;
  notFound: Variety;
  /** A shortcut past the tree, for the reads of endpoints that have their own sample. */
  reads: Map<string, [part: string, variety: Variety]>;
  endpoints: number;
  cases: number;
}

const branch = (): Branch => ({ children: new Map(), samples: new Map() });

/** A varied sample of lone requests for each endpoint, in bounded memory. Each case's part is its endpoint. */
export class Sample {
  readonly cases: ReadCase[] = [];
  private readonly hosts = new Map<string, Host>();
  private readonly crowded = new Set<string>();
  private size = 0;
  private unplaced = 0;

  constructor(private readonly endpoints: Endpoints) {}

  offer(item: ReadCase): void {
    const { request, origin, capturedStatus, problem } = item;
    const key = origin === undefined ? '' : hostOf(origin);
    if ((this.hosts.size >= MOST_HOSTS && !this.hosts.has(key)) || this.size > MOST_TEXT) {
      this.unplaced++;
      return;
    }
    const host = entryOf(this.hosts, key, () => ({
      root: branch(),
      notFound: new Variety(NOT_FOUND),
      reads: new Map(),
      endpoints: 0,
      cases: 0,
    }));
    const { name, read } = this.endpoints.find(request);
    // Scanners try thousands of paths that do not exist, which must not crowd out those that do.
    const doubtful = REFUSED.has(capturedStatus ?? 0) && !(read && name.includes('{'));
    const found = this.place(host, name, problem ? UNSENDABLE : read ? READS : WRITES, !doubtful);
    const [part, variety] = found ?? (read && !problem ? ['not found', host.notFound] : []);
    if (!variety?.takes(request, capturedStatus, host.cases > ENOUGH_CASES || this.size > ENOUGH_TEXT)) return;
    host.cases++;
    const text = JSON.stringify({ ...item, part });
    this.size += text.length;
    // A copy, since a slice of a line would keep all of the line in memory.
    this.cases.push(JSON.parse(text));
  }

  /** The part that an endpoint's requests are sampled in. With `grow`, one is made if there is none. */
  private place(host: Host, endpoint: string, quota: Quota, grow: boolean): [string, Variety] | undefined {
    const known = quota === READS && host.reads.get(endpoint);
    if (known) return known;
    // A GraphQL operation counts as a last segment.
    const [method = '', ...segments] = endpoint.split(/ \/?|\//);
    let [at, part] = [host.root, endpoint];
    for (const [depth, segment] of segments.entries()) {
      let next = at.children.get(segment);
      const full = host.endpoints >= MOST_ENDPOINTS;
      if (!next && (full || at.children.size >= MOST_SIBLINGS)) {
        if (!grow) return undefined;
        segments[depth] = '*';
        if (full && !at.children.has('*')) segments.length = depth + 1;
        part = `${method} /${segments.join('/')}`;
        next = entryOf(at.children, '*', branch);
        if (this.crowded.size < 10) this.crowded.add(`/${segments.slice(0, depth + 1).join('/')}`);
      }
      if (!next && !grow) return undefined;
      at = next ?? entryOf(at.children, segment, branch);
    }
    const key = quota === UNSENDABLE ? `${method} unsendable` : method;
    if (!at.samples.has(key) && grow) {
      host.endpoints++;
      at.samples.set(key, new Variety(quota));
    }
    const variety = at.samples.get(key);
    if (variety && quota === READS && part === endpoint && host.reads.size < MOST_ENDPOINTS)
      host.reads.set(endpoint, [part, variety]);
    return variety && [part, variety];
  }

  /** Says where a limit was met. */
  notices(file: string): string[] {
    const crowded = `${file} has too many paths at ${listed([...this.crowded])} to keep each, so they share a sample. If they hold names or slugs, declare them in the config's "routes"`;
    const unplaced = `${plural(this.unplaced, 'request')} in ${file} came after its sample was full (${MOST_HOSTS} hosts, or ${MOST_TEXT >> 20} MiB). Split the file to cover them`;
    return [...(this.crowded.size > 0 ? [crowded] : []), ...(this.unplaced > 0 ? [unplaced] : [])];
  }
}
