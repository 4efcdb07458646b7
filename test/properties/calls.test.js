import fc from 'fast-check';
import { expect, test } from 'vitest';
import { guessing, learnNoise, Playback, partsOfCalls, View } from '../../packages/core/dist/index.js';
import { randomUUID } from '../support/random.js';
import { answer, holds, judged } from './support.js';

const request = (url, body) => ({
  method: 'POST',
  url,
  headers: [['idempotency-key', randomUUID()]],
  body: Buffer.from(JSON.stringify(body)),
});
const reply = (body) => ({ status: 200, headers: [], body: Buffer.from(body) });
const withCalls = (calls) => ({ ...answer('{}'), parts: partsOfCalls(calls, { replies: true }) });
const calling = (calls) =>
  withCalls(calls.map(({ dependency = 'pay', url = '/x', ...body }) => ({ dependency, request: request(url, body) })));

function noiseOf(...samples) {
  const guess = guessing(samples[0], { once: samples.length === 1, hurried: true, known: () => false });
  return learnNoise(
    samples.map((it) => new View(it, '/')),
    { guess },
  ).noise;
}

const call = fc.record({
  dependency: fc.constantFrom('pay', 'mail'),
  url: fc.constantFrom('/x', '/y/1', '/y/2'),
  amount: fc.integer({ min: 1, max: 4 }),
  to: fc.constantFrom('ada', 'bob'),
});
const inThreeOrders = fc.array(call, { minLength: 1, maxLength: 12 }).chain((calls) => {
  const shuffled = fc.shuffledSubarray(calls, { minLength: calls.length });
  return fc.tuple(fc.constant(calls), shuffled, shuffled);
});

test('calls match in any order, and do not once one is dropped, repeated or changed', () =>
  holds(
    fc.property(inThreeOrders, fc.boolean(), ([first, second, [one, ...rest]], once) => {
      const a = calling(first);
      const noise = once ? noiseOf(a) : noiseOf(a, calling(second));
      const differences = (calls) => judged(a, calling(calls), { noise }).differences;
      expect(differences([one, ...rest])).toEqual([]);
      for (const changed of [rest, [one, ...rest, one], [{ ...one, amount: one.amount + 1 }, ...rest]])
        expect(differences(changed)).not.toEqual([]);
    }),
    100,
  ));

test('a call that a later sample of A lacks is still asked of B, with its own key', () => {
  const calls = [{ url: '/token' }, { amount: 1 }, { amount: 2 }];
  const a = calling(calls);
  const noise = noiseOf(a, calling([{ amount: 2 }]));
  const summaries = (made) => judged(a, calling(made), { noise }).differences.map(({ summary }) => summary);
  expect(summaries(calls)).toEqual([]);
  expect(summaries(calls.slice(1))).toEqual(['B does not call pay POST /token']);
  expect(summaries(calls.with(1, { amount: 3 }))).toEqual(['pay POST /x: body.amount has another value on B']);
});

test('a charge to another customer is a finding, although A was asked only once', () => {
  const [a, b] = ['cus_NffrFeUfNV2Hib', 'cus_Qx7LmP4aZ9TbKw'].map((customer) => calling([{ customer }]));
  expect(judged(a, b, { noise: noiseOf(a) }).differences.map(({ summary }) => summary)).toEqual([
    'pay POST /x: body.customer has another value on B',
  ]);
});

test('a reply comes from the likest recording, with the ids of the caller and the recorded amounts', () => {
  const recorded = [1, 2].map((n) => ({
    dependency: 'pay',
    request: request('/x', { order_id: n, amount: n * 100 }),
    reply: reply(`{"order_id":${n},"count":${n},"amount":${n}00.0}`),
  }));
  const playback = new Playback([withCalls(recorded)], 'case');
  const ask = (body) => `${playback.answer('pay', request('/x', body)).body}`;
  expect(ask({ order_id: 1, amount: 200 })).toBe('{"order_id":1,"count":2,"amount":200.0}');
  expect(ask({ order_id: 8, amount: 7 })).toBe('{"order_id":8,"count":1,"amount":100.0}');
  expect(ask({ order_id: 1, amount: 100 })).toBe('{"order_id":1,"count":1,"amount":100.0}');
  expect(playback.answer('pay', request('/other', {}))).toBeUndefined();
});

test('any bytes of a reply are given again exactly', () =>
  holds(
    fc.property(fc.oneof(fc.uint8Array(), fc.json()), (bytes) => {
      const recorded = { dependency: 'pay', request: request('/x', {}), reply: reply(bytes) };
      expect(new Playback([withCalls([recorded])], 'case').answer('pay', recorded.request)).toEqual(recorded.reply);
    }),
    300,
  ));
