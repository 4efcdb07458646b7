import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { nothingMasked, pairItems } from '../../packages/core/dist/index.js';
import { RunRecords } from '../../packages/store/dist/evidence/run-records.js';
import { TrafficLog } from '../../packages/store/dist/evidence/traffic-log.js';

const SEEDED = { seed: 7, numRuns: 200 };

test('lining up two lists shows each item of each once, in order', () => {
  const list = fc.array(fc.constantFrom('a', 'b', 'c', '', 'constructor'), { maxLength: 30 });
  fc.assert(
    fc.property(list, list, fc.boolean(), (a, b, mayPair) => {
      const pairs = pairItems(a, b, () => mayPair);
      for (const [side, items] of [a, b].entries())
        expect(pairs.flatMap((pair) => pair[side] ?? [])).toEqual([...items.keys()]);
      if (!mayPair) for (const [one, other] of pairs) expect(a[one] ?? b[other]).toBe(b[other] ?? a[one]);
    }),
    SEEDED,
  );
});

test('the timeline stays small and loses no exchange, however long the proxy runs and however its clock jumps', () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const exchange = fc.tuple(fc.integer({ min: -1e6, max: 1e9 }), fc.constantFrom('matched', 'diverged', 'unverified'));
  fc.assert(
    fc.property(fc.array(exchange, { minLength: 300, maxLength: 600 }), (exchanges) => {
      const records = new RunRecords();
      const log = new TrafficLog(records);
      for (const [wait, outcome] of exchanges) {
        vi.setSystemTime(Date.now() + wait);
        log.note({ endpoint: 'GET /', outcome, judgement: { differences: [], masked: nothingMasked() } });
      }
      const { slots } = records.get('timeline');
      const count = (...outcomes) => exchanges.filter(([, it]) => outcomes.includes(it)).length;
      expect(slots.length).toBeLessThanOrEqual(120);
      expect([1, 2, 3].map((at) => slots.reduce((sum, slot) => sum + slot[at], 0))).toEqual([
        count('matched', 'diverged'),
        count('diverged'),
        count('unverified'),
      ]);
    }),
    { ...SEEDED, numRuns: 20 },
  );
});
