import fc from 'fast-check';
import { expect, test } from 'vitest';
import { learnNoise, RuleSet, Vault, View } from '../../packages/core/dist/index.js';
import { Censor } from '../../packages/proxy/dist/bodies/censor.js';
import { Dossier } from '../../packages/proxy/dist/bodies/dossier.js';
import { LastingPairs } from '../../packages/proxy/dist/made/lasting-pairs.js';
import { answer, holds } from './support.js';

const uuid = (number) => `${number}`.repeat(8).concat('-1a2b-4c3d-8e4f-5a6b7c8d9e0f');
const [BEARER, STORED, OWN, KNOWN] = [1, 2, 3, 4].map(uuid);
const URLS = { a: 'http://old.test:8001', b: 'http://new.test:8002' };

test('a live read that matches before it is redacted also matches afterwards', () => {
  const vault = new Vault(() => 'key');
  vault.know('known', KNOWN);
  const side = (name) => ({ censor: new Censor(vault, { urls: [URLS[name]], secrets: { own: OWN } }) });
  const bench = { a: side('a'), b: side('b'), rules: new RuleSet(), made: new LastingPairs() };
  const request = { method: 'GET', url: '/', headers: [['authorization', `Bearer ${BEARER}`]] };
  const body = (ref, link = '/') => answer(JSON.stringify({ ref, link, api_key: STORED }));
  const dossier = (a, b) => new Dossier({ request, sent: request, a, b, endpoint: 'GET /', read: true }, bench);
  const samples = [5, 6, 7].map((number) => dossier(body(uuid(number)), body('')).clean('a'));
  const { noise } = learnNoise(samples.map((it) => new View(it, '/')));

  const ref = fc.oneof(fc.uuid(), fc.constantFrom(BEARER, STORED, OWN, KNOWN, 'sk_live_4eC39HqLyjWDarjtT1zdp7dc'));
  const answers = fc.tuple(ref, fc.constantFrom('/', '/', URLS.a, URLS.b)).map((it) => body(...it));
  let matches = 0;
  holds(
    fc.property(answers, answers, (a, b) => {
      const own = dossier(a, b);
      const plain = own.read() === 'other' ? own.glance(noise) : undefined;
      if (plain?.differences.length !== 0 || plain.unverified) return;
      matches++;
      expect(own.judge(noise, false).judgement).toMatchObject({ differences: [], unverified: undefined });
    }),
    1000,
  );
  expect(matches).toBeGreaterThan(50);
});
