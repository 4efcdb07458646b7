import { LRUCache } from 'lru-cache';
import type { Endpoints, Golden, HttpRequest, NoiseRule } from '#core';
import { isCallHeader } from '../differences.js';
import { LiveEndpoint } from './live-endpoint.js';
import { merged, noiseOf } from './noise-rules.js';

const MOST_ENDPOINTS = 1000;
/** So that unique paths under one prefix leave room for the rest. */
const MOST_IN_A_GROUP = 200;
/** Paths that A does not know may take only this share of the room. */
const ROOM_FOR_NOT_FOUND = 0.25;
/** How long a URL's own noise is trusted before it is due for another spot check. */
const TRUSTED_MS = 10_000;

/** The endpoints that traffic has shown, up to a cap past which paths share a bucket. */
export class LiveEndpoints {
  private readonly known = new Map<string, LiveEndpoint>();
  private readonly groups = new Map<string, number>();
  private readonly buckets = new Map<string, LiveEndpoint>();
  /** The noise of headers, which the answers that cannot teach any are likely to share. */
  headerNoise: readonly NoiseRule[] = [];
  /** By `Trial.resource`: the noise that holds there alone, and the resources that were lately checked. */
  readonly ownNoise = new LRUCache<string, readonly NoiseRule[]>({
    maxSize: 20_000,
    sizeCalculation: (rules) => rules.length + 1,
  });
  readonly checked = new LRUCache<string, true>({ max: 5000, ttl: TRUSTED_MS });

  constructor(private endpoints: Endpoints) {}

  /** Starts over from the goldens. */
  load(goldens: readonly Golden[], endpoints: Endpoints): void {
    this.endpoints = endpoints;
    for (const held of [this.known, this.groups, this.buckets, this.ownNoise, this.checked]) held.clear();
    for (const [name, rules] of noiseOf(goldens, endpoints)) {
      const endpoint = new LiveEndpoint(name, endpoints.groupOf(name));
      endpoint.learn(rules);
      this.known.set(name, endpoint);
      this.shareHeaders(rules);
    }
  }

  shareHeaders(rules: readonly NoiseRule[]): void {
    const shared = rules.filter((rule) => 'varies' in rule && isCallHeader(rule.at));
    if (shared.length > 0) this.headerNoise = merged(this.headerNoise, shared).slice(-100);
  }

  isRepeatable(request: HttpRequest): boolean {
    return this.endpoints.isRepeatable(request);
  }

  takes(request: HttpRequest): boolean {
    return this.endpoints.takes(request);
  }

  private bucket(name: string): LiveEndpoint {
    const bucket = this.buckets.get(name) ?? new LiveEndpoint(name, '', true);
    this.buckets.set(name, bucket);
    return bucket;
  }

  of(request: HttpRequest, notFound: boolean): { endpoint: LiveEndpoint; read: boolean } {
    const { name, read } = this.endpoints.find(request);
    let endpoint = this.known.get(name);
    if (endpoint) return { endpoint, read };
    const group = this.endpoints.groupOf(name);
    const inGroup = this.groups.get(group) ?? 0;
    const room = notFound ? ROOM_FOR_NOT_FOUND : 1;
    if (this.known.size >= MOST_ENDPOINTS * room || inGroup >= MOST_IN_A_GROUP * room)
      return { endpoint: this.bucket(notFound ? '* /(not found)' : '* /(other endpoints)'), read };
    // The copies let go of the request that the texts are slices of.
    endpoint = new LiveEndpoint(structuredClone(name), structuredClone(group));
    this.known.set(endpoint.name, endpoint);
    this.groups.set(endpoint.group, inGroup + 1);
    return { endpoint, read };
  }
}
