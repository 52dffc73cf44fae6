import { expect, it } from 'vitest';
import { lintCase } from '../../support/plans.ts';

const RULE = 'pulumi/phantom-speed';

it.each(['json', 'text'])('takes the place of the finding for Terraform, in %s', async (input) => {
  const { rules, verdict, finding } = await lintCase('pulumi/seed-failed-workarounds', { input });
  expect([rules, verdict]).toEqual([[RULE], 'noise']);
  expect(finding(RULE).help).toContain('ignoreChanges: ["disks[0].speed"]');
});

it('leaves a real limit on another disk real', async () => {
  const { verdictAt, finding } = await lintCase('pulumi/speed-limit-set');
  expect([verdictAt('disks[0].speed'), verdictAt('disks[1].speed')]).toEqual(['real', 'noise']);
  expect(finding(RULE).help).toContain('["disks[1].speed"]');
});

it('does not hide the disk that the phantom detaches', async () => {
  const { verdict, finding } = await lintCase('pulumi/speed-detaches-disk', { facts: true });
  expect(verdict).toBe('hazard');
  expect(finding('bpg/undeclared-disk').help).toContain('ignoreChanges');
});

it('says nothing of a Terraform plan', async () => {
  expect((await lintCase('bpg-speed-zeros')).rules).not.toContain(RULE);
});
