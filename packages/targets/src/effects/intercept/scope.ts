import { AsyncLocalStorage } from 'node:async_hooks';
import type { Bypass } from '../../target.js';
import { placeOf, type Routes, standInFor } from './route.js';

/** Where one running side's calls go. */
export class Scope {
  ended = false;
  private readonly passed = new Set<string>();

  constructor(
    readonly routes: Routes,
    readonly tell: (bypass: Bypass) => void,
  ) {}

  /** The stand-in for an HTTP call, unless it is to pass. */
  divert(url: URL): URL | undefined {
    const standIn = standInFor(this.routes, url);
    const place = placeOf(url);
    if (!standIn && !this.passed.has(place)) {
      this.passed.add(place);
      this.tell({ passed: url.host });
    }
    return standIn;
  }

  /** Why a connection may not be made. */
  refusal(url: URL): string | undefined {
    const place = placeOf(url);
    if (this.ended && this.routes.some(({ address }) => placeOf(address) === place)) return 'the run has ended';
    const escaped = this.routes.find((it) => placeOf(it.url) === place)?.name;
    if (escaped === undefined) return undefined;
    this.tell({ escaped });
    return `a connection to ${escaped} cannot be intercepted`;
  }

  /** Throws unless a program that takes no hooks has each stand-in's address in its environment, and is not told another. */
  admit(command: string): void {
    const exposed = this.routes.find(
      ({ url, address, variable }) =>
        !variable || process.env[variable] !== address || command.includes(new URL(url).host),
    );
    this.tell({ started: true, ...(exposed && { escaped: exposed.name }) });
    if (exposed) throw new Error(`equiv: a child process could call ${exposed.name}, and cannot be intercepted`);
  }
}

export interface Context {
  scope: Scope;
  /** The `traceparent` of the case that is being worked on. */
  trace?: string;
}

export const contexts = new AsyncLocalStorage<Context>();
let ofProcess: Context | undefined;

/** Whose code is running. Undefined for equiv's own, and for the user's other tests. */
export const current = (): Context | undefined => contexts.getStore() ?? ofProcess;

export const ownsProcess = (): boolean => ofProcess !== undefined;

/** Says that all code in this process is that of the side which is running now. */
export function claimProcess(): void {
  ofProcess = contexts.getStore();
}
