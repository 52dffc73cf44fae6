import { expect, it } from 'vitest';
import { readPlans } from '../../../src/api/lint/read-plans.ts';
import { lintPlan } from '../../../src/lint/plan/lint-plan.ts';
import { spellPulumiPath } from '../../../src/providers/pulumi/names.ts';
import { guestKindOf } from '../../../src/providers/resource-types.ts';
import { either, named, orLater, say, spell, TERRAFORM, version } from '../../../src/rules/phrase.ts';
import { pulumiDialect } from '../../../src/rules/pulumi/dialect.ts';
import { casesIn, recording } from '../../support/folders.ts';
import { readJson } from '../../support/plans.ts';

const USERS = 'fast_pool {plan} a = 0.1.2';

it.each([
  [
    'Add node_name to ignore_changes, or set migrate = true.',
    'Add nodeName to ignoreChanges, or set migrate: true.',
    say`Add {node_name} to {ignore_changes}, or set {migrate = true}.`,
  ],
  [
    'Change boot_order and disk before you apply.',
    'Change bootOrders and disks before you run pulumi up.',
    say`Change ${named(['boot_order', 'disk'])} before {you apply}.`,
  ],
  [
    'From 0.74.1 it fails. Use 0.75.0 or later.',
    'From bpg 0.74.1 it fails. Use 7.1.0 or later.',
    say`From ${version('0.74.1')} it fails. Use ${orLater('0.75.0')}.`,
  ],
  ['file_id = "a_b"', 'fileId: "a_b"', say`{file_id = "a_b"}`],
  ['Add a moved block.', 'Add an alias.', say`Add ${either('a moved block', 'an alias')}.`],
  [`The plan has ${USERS}.`, `The preview has ${USERS}.`, say`The {plan} has ${USERS}.`],
])('%s', (terraform, pulumi, phrase) => {
  expect([spell(phrase, TERRAFORM), spell(phrase, pulumiDialect('vm'))]).toEqual([terraform, pulumi]);
});

it('gives a container one disk', () => {
  expect(spell(say`{disk}`, pulumiDialect('container'))).toBe('disk');
});

it('leaves no word of Terraform in what the rules say of any recorded case of bpg', async () => {
  for (const name of casesIn('plans').filter((name) => name.startsWith('bpg-'))) {
    const { provider: source, version } = readJson(recording('plans', name), 'labels.json');
    const [plan] = await readPlans(recording('plans', name, 'plan.json'));
    const changes = plan.changes.map((change) => ({
      ...change,
      spellPath: (path) => spellPulumiPath(path, guestKindOf(change.type)),
    }));
    const { findings, resources } = lintPlan({ ...plan, changes, form: 'pulumi' }, { named: [{ source, version }] });
    const texts = [
      ...findings.flatMap(({ message, help }) => [message, help]),
      ...resources.flatMap(({ caveats }) => caveats),
    ];
    for (const text of texts) {
      const prose = text.replace(/"[^"]*"|https:\S+/g, '');
      expect
        .soft(prose, name)
        .not.toMatch(/terraform|HCL|dynamic|--config-dir| = |[a-z]_[a-z]|\bplan\b|the apply|\{\w/i);
    }
  }
});
