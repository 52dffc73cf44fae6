import { expect, test } from 'vitest';
import { lintCase } from '../../support/plans.ts';

const fromText = async (name: string, facts = false) =>
  (await lintCase(`generated-plans/${name}`, { input: 'text', facts })).report;

test('a balloon is not held against a memory that plan text hides', async () => {
  expect((await fromText('bpg-balloon-set')).resources).toMatchObject([{ verdict: 'real', impact: 'change' }]);
});

test.each([false, true])('a disk that 2.x orders anew is a loss in plan text too (facts: %s)', async (facts) => {
  const { resources, findings } = await fromText('2911-sata-disk-after-hidden-block', facts);
  expect(resources).toMatchObject([{ verdict: 'hazard', impact: 'loss' }]);
  expect(findings.map(({ rule }) => rule)).toContain('telmate/blank-disk-swapped-in');
});

test.each([false, true])('a volume that plan text hides from 2.x gets a caveat (facts: %s)', async (facts) => {
  const { resources } = await fromText('2914-volume-lost-from-state', facts);
  expect(resources[0].caveats.join()).toContain('lint the plan as JSON');
});

test('a cloud-init drive whose slot plan text hides is not taken to be under the CD', async () => {
  expect((await fromText('bpg-cdrom-enabled-alters-boot-order')).resources).toMatchObject([{ impact: 'change' }]);
});
