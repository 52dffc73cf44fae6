import { expect, it } from 'vitest';
import { lintPlan } from '../../../src/lint/plan/lint-plan.ts';
import { readPlans } from '../../../src/api/lint/read-plans.ts';
import { inPulumiTerms } from '../../../src/rules/pulumi/wording.ts';
import { casesIn, recording } from '../../support/folders.ts';
import { readJson } from '../../support/plans.ts';

const vm = {
  address: 'urn',
  type: 'proxmox_virtual_environment_vm',
  before: { disk: [{ id: 'fast_pool' }] },
  after: null,
};

it.each([
  ['Add node_name to ignore_changes, or set migrate = true.', 'Add nodeName to ignoreChanges, or set migrate: true.'],
  ['Take it out of boot_order before you apply.', 'Take it out of bootOrders before you run pulumi up.'],
  [
    'Up to 0.74.1 it fails. Upgrade the provider to 0.75.0 or later.',
    'Up to bpg 0.74.1 it fails. Upgrade the provider to 7.1.0 or later.',
  ],
  [
    'The disk on fast_pool has file_id "the plan a_b = 0.1.2".',
    'The disk on fast_pool has fileId "the plan a_b = 0.1.2".',
  ],
])('rewords %s', (text, reworded) => {
  expect(inPulumiTerms(text, vm)).toBe(reworded);
});

it('leaves no word of Terraform in what the rules say of any recorded case of bpg', async () => {
  for (const name of casesIn('plans').filter((name) => name.startsWith('bpg-'))) {
    const { provider: source, version } = readJson(recording('plans', name), 'labels.json');
    const [plan] = await readPlans(recording('plans', name, 'plan.json'));
    const { findings, resources } = lintPlan({ ...plan, form: 'pulumi' }, { named: [{ source, version }] });
    const texts = [
      ...findings.flatMap(({ message, help }) => [message, help]),
      ...resources.flatMap(({ caveats }) => caveats),
    ];
    for (const text of texts)
      expect.soft(text, name).not.toMatch(/terraform|ignore_changes|HCL|dynamic|--config-dir| = /i);
  }
});
