import {
  type Arbitrary,
  asBytes,
  callRequest,
  distinct,
  encodeUrl,
  encodeValue,
  type GeneratedCall,
  type GeneratedRequest,
  type Header,
  type HttpRequest,
  headerOf,
  literal,
  messageOf,
  UserError,
  type Value,
} from '#core';
import { writePairs } from './draft-text.js';
import { caseOf, drawFrom, type FastCheck, type Generator, NO_SCENE, randomFor } from './generator.js';
import { guarded, stageOf, staysInside } from './guard.js';
import type { Ground } from './mutations.js';
import { modelFor, withCredentialsOf } from './schemas.js';

/** How many values are drawn to see whether an arbitrary gives reads, writes or both. */
const SAMPLES = 100;

function callOf(name: string, value: unknown, ground: Ground): HttpRequest {
  const { args = [], ...rest } = (Array.isArray(value) ? { args: value } : Object(value)) as GeneratedCall;
  const stray = Object.keys(rest).find((key) => !/^(?:function|stdin|files|env)$/.test(key));
  if (typeof value !== 'object' || value === null || !Array.isArray(args) || stray !== undefined)
    throw new UserError(
      `the arbitrary "${name}" must give a list of arguments, or { args, function, stdin, files, env }`,
      {
        detail: 'For one argument, write fc.tuple(ARBITRARY)',
      },
    );
  const endpoint = (rest.function ?? name).replace(/[\s{}]+/g, '-');
  if (ground.callee !== 'function') return callRequest(endpoint, JSON.stringify({ args, ...rest }));
  const named = name === 'default' ? {} : { function: name };
  return callRequest(endpoint, JSON.stringify({ args: encodeValue(args), ...named, ...rest }));
}

function requestOf(name: string, value: unknown): HttpRequest {
  const given = (typeof value === 'string' ? { url: value } : Object(value)) as GeneratedRequest;
  const [, verb = 'GET', path] = /^([A-Z]+) (\/[^{}\s]*$)?/.exec(name) ?? [];
  const { method = verb, url = path, query, headers = {}, json, body = JSON.stringify(json) } = given;
  if (typeof url !== 'string' || !url.startsWith('/') || (body !== undefined && typeof body !== 'string'))
    throw new UserError(`the arbitrary "${name}" must give a path, or { method, url, query, headers, body, json }`, {
      detail: 'A URL starts with / and names no host, and a body is a text',
    });
  const pairs = writePairs(JSON.parse(JSON.stringify(query ?? {})) as Value);
  const lines = Object.entries(headers).map(([field, text]): Header => [field, literal(asBytes(`${text}`))]);
  if (json !== undefined && !headerOf(lines, 'content-type')) lines.push(['Content-Type', 'application/json']);
  return {
    method: method.toUpperCase(),
    url: literal(encodeUrl(url).replaceAll('#', '%23') + (pairs && (url.includes('?') ? '&' : '?') + pairs)),
    headers: lines,
    ...(body !== undefined && { body: literal(body) }),
  };
}

/** The generators for a user's arbitrary. One that is named as a recorded endpoint gets its login and credentials. */
export function arbitraryGenerators(name: string, given: unknown, ground: Ground, library: FastCheck): Generator[] {
  const { endpoints, callee, known } = ground;
  const arbitrary = (typeof given === 'function' ? given(library) : given) as Arbitrary<unknown>;
  if (typeof arbitrary?.generate !== 'function' || typeof arbitrary.shrink !== 'function')
    throw new UserError(`the arbitrary "${name}" is not one of fast-check`, {
      detail: 'Give an arbitrary, or a function that takes fast-check and returns one',
    });
  const seed = callee ? undefined : modelFor(name, ground);
  const scene = seed?.scene ?? NO_SCENE;

  function build(value: unknown): HttpRequest | undefined {
    if (callee) return callOf(name, value, ground);
    const request = requestOf(name, value);
    if (seed) return guarded(withCredentialsOf(seed.item.request, request), seed, endpoints, known);
    const path = /^[A-Z]+ (\/\S*\{\S*)$/.exec(name)?.[1];
    // Its name gathers the findings of paths whose ids do not look like ids.
    const placed = path && endpoints.of(request).read === endpoints.of({ ...request, path }).read;
    return staysInside(request.url) ? { ...request, ...(placed && { path }) } : undefined;
  }

  const generatorFor = (stage?: Generator['stage']): Generator => ({
    name,
    from: 'arbitrary',
    stage: stage ?? 'reads',
    library,
    draw(random) {
      try {
        return drawFrom(arbitrary, random, scene, (value) => {
          const request = build(value);
          return request && (!stage || stageOf(request, scene, endpoints) === stage)
            ? caseOf(request, seed?.item)
            : undefined;
        });
      } catch (error) {
        throw error instanceof UserError ? error : new UserError(`the arbitrary "${name}" threw: ${messageOf(error)}`);
      }
    },
  });
  if (callee) return [generatorFor()];
  const random = randomFor(0, name, library);
  const samples = Array.from({ length: SAMPLES }, () => generatorFor().draw(random)?.cases ?? []).flat();
  const stages = distinct(samples.map(({ request }) => stageOf(request, scene, endpoints)));
  return stages.length > 0 ? stages.map(generatorFor) : [generatorFor()];
}
