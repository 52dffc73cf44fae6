import { expect, test } from 'vitest';
import { lintBody, lintContainer, lintVm } from '../../support/bpg.ts';
import { stateWith } from '../../support/configs.ts';
import { lintCase } from '../../support/plans.ts';

test('capitals are noise', async () => {
  expect(await lintCase('bpg-tags-case')).toMatchObject({
    verdict: 'noise',
    impact: 'none',
    rules: expect.arrayContaining(['bpg/tags-spelling']),
  });
});

test('a new tag is real', () => {
  expect(lintVm({ tags: ['web'] }, { tags: ['Web', 'db'] })).toMatchObject({ verdict: 'real' });
});

test('so is folding a capital that the guest has', () => {
  expect(lintContainer({ tags: ['Web'] }, { tags: ['web'] })).toMatchObject({ verdict: 'real' });
});

test('--fix needs state to show that the tags are folded', async () => {
  const withTags = (tags: string[]) => ({ state: stateWith(['proxmox_virtual_environment_vm', 'app', { tags }]) });
  expect((await lintBody('tags = ["Web"]', '0.111.1', withTags(['web']))).fixed).toContain('tags = ["web"]');
  expect(await lintBody('tags = ["Web"]', '0.111.1', withTags(['Web']))).toMatchObject({
    found: ['noise tags-spelling'],
    isUntouched: true,
  });
});

test('an unsorted list is clean', async () => {
  expect((await lintBody('tags = ["web", "db"]')).found).toEqual([]);
});
