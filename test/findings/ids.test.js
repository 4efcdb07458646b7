import { accept, diff, report, resolve, show } from 'equiv';
import { expect, test } from 'vitest';
import { different, servePairs } from '../support/pairs.js';
import { json } from '../support/server.js';

/** Retyping these two fields gives digests that start with the same six digits. */
const [ONE, OTHER] = ['f751', 'f5682'];
const retyped = (field) => different(field, json({ [field]: 1 }), json({ [field]: '1' }));

test('findings whose ids would be alike stay apart, and deciding on one leaves the other open', async () => {
  const { cwd } = await servePairs([retyped(ONE), retyped(OTHER), retyped('unlike')]);
  const { findings, cases } = await diff({ cwd });
  const [one, other, unlike] = [ONE, OTHER, 'unlike'].map((field) => findings.find(({ at }) => at === `$.${field}`));
  const start = one.id.slice(0, 6);
  expect([other.id.slice(0, 6), one.id.length, other.id.length, unlike.id.length]).toEqual([start, 7, 7, 6]);
  expect(cases.flatMap((it) => it.findings)).toEqual([one.id, other.id, unlike.id]);

  const refusal = { message: expect.stringContaining('several findings start with') };
  await expect(show({ cwd, finding: start })).rejects.toMatchObject(refusal);
  await expect(accept({ cwd, findings: [start], reason: 'intended' })).rejects.toMatchObject(refusal);
  await expect(resolve({ cwd, finding: start })).rejects.toMatchObject(refusal);
  expect(await show({ cwd, finding: other.id })).toMatchObject({
    open: true,
    finding: { digest: other.digest, at: other.at },
  });

  const { accepted, revealed } = await accept({ cwd, findings: [one.id, unlike.id], reason: 'intended' });
  expect([accepted[0].finding, accepted[0].places, revealed]).toEqual([one.id, [one.at], []]);
  expect(await show({ cwd, finding: one.id })).toMatchObject({ open: false });
  expect((await report({ cwd })).findings).toMatchObject([{ digest: other.digest }]);
});
