import { expect, it } from 'vitest';
import { lintCase } from '../../support/plans.ts';

const RULE = 'pulumi/renamed-token';

it.each(['json', 'text'])('pairs each deleted guest with its new URN, in %s', async (input) => {
  const { findings } = await lintCase('pulumi/stack-7', { input });
  const hazards = findings.filter(({ verdict }) => verdict === 'hazard');
  expect(hazards.map(({ rule }) => rule)).toEqual([RULE, RULE, RULE]);
  expect(hazards[0].help).toContain('tfpx migrate-state stack.json --to proxmoxve');
});

it('leaves a guest that is only deleted to the rule for any provider', async () => {
  const edit = (_, plan) => (plan.changes = plan.changes.filter(({ action }) => action !== 'create'));
  expect((await lintCase('pulumi/stack-7', { edit })).rules).toEqual(['core/guest-destroyed']);
});
