import { expect, test } from 'vitest';
import { lintCase } from '../../support/plans.ts';

test('each cause gets its own way out', async () => {
  const helpFor = async (name: string) => (await lintCase(name)).finding('bpg/create-only-setting')?.help;
  expect(await helpFor('bpg-clone-source-changed')).toContain('ignore_changes');
  expect(await helpFor('bpg-node-moved-by-hand')).toContain('migrate = true');
  expect(await helpFor('bpg-user-data-file-replaces')).toContain('literal');
  expect(await helpFor('bpg-container-mount-point-grown')).toContain('pct resize');
});

test('a migration is real', async () => {
  expect(await lintCase('bpg-node-migrated')).toMatchObject({ verdict: 'real', impact: 'change', rules: [] });
});

test('a cosmetic cause is left to the rule that knows it', async () => {
  expect((await lintCase('bpg-keys-newline-replaces')).rules).not.toContain('bpg/create-only-setting');
});
