import { expect, test } from 'vitest';
import { lintCase } from '../../support/plans.ts';

const renamed = (name: string) => lintCase('bpg-cdrom-enabled', { edit: ({ after }) => (after.name = name) });

test('a refusal that has no rule of its own is a hazard, on the line that causes it', async () => {
  const result = await renamed('web_1');
  expect(result).toMatchObject({ verdict: 'hazard', impact: 'fail' });
  expect(result.finding('core/update-fails')).toMatchObject({
    path: 'name',
    message: 'Proxmox VE does not accept the value for name. The apply fails.',
  });
});

test('a name that Proxmox VE takes is only real', async () => {
  const { rules, verdict } = await renamed('web-1');
  expect(rules).not.toContain('core/update-fails');
  expect(verdict).toBe('real');
});

test('it leaves a refusal to the rule that explains it', async () => {
  const { rules, impact } = await lintCase('bpg-disk-shrunk');
  expect(impact).toBe('fail');
  expect(rules).toContain('bpg/disk-shrunk');
  expect(rules).not.toContain('core/update-fails');
});
