import { expect, test } from 'vitest';
import { entry, lintEntries, VM } from '../../support/made-plans.ts';
import { lintCase } from '../../support/plans.ts';

test.each(['json', 'text'])('names the taint, not a line, as the cause in %s', async (input) => {
  const { findings, impact } = await lintCase('telmate-tainted-replacement', { input });
  const hazards = findings.filter(({ verdict }) => verdict === 'hazard');
  expect(hazards).toMatchObject([{ rule: 'core/tainted', path: null }]);
  expect(hazards[0].help).toContain("terraform untaint 'proxmox_vm_qemu.server[0]'");
  expect(impact).toBe('loss');
});

test('finds the taint in a plan of Terraform 0.12, which gives no reasons', async () => {
  const { findings } = await lintCase('core/legacy-tf0.12');
  expect(findings.filter(({ rule }) => rule === 'core/tainted')).toMatchObject([
    { address: 'null_resource.tainted', verdict: 'real' },
  ]);
});

test('does not say that lines ride along when one forces the replacement too', () => {
  const fields = { before: { node_name: 'a' }, after: { node_name: 'b' }, replace_paths: [['node_name']] };
  const { finding, rules } = lintEntries(
    entry(VM, 'delete,create', { ...fields, action_reason: 'replace_because_tainted' }),
  );
  expect(finding('core/tainted').message).not.toContain('ride along');
  expect(rules).toContain('core/forced-replacement');
});
