import { expect, test } from 'vitest';
import { entry, lintEntries } from '../../support/made-plans.ts';

const replaced = (before, after, replace_paths) =>
  lintEntries(entry('proxmox_vm.a', 'delete,create', { before, after, replace_paths }));

test('blames the forcing line and not those that ride along', () => {
  const { finding, verdictAt, impact } = replaced({ node: 'a', name: 'x' }, { node: 'b', name: 'y' }, [['node']]);
  expect(finding('core/forced-replacement')).toMatchObject({
    path: 'node',
    message: expect.stringContaining('node ("a" to "b")'),
  });
  expect([verdictAt('node'), verdictAt('name'), impact]).toEqual(['hazard', 'real', 'loss']);
});

test('points to an import when state holds no value', () => {
  const { finding } = replaced({ clone: [] }, { clone: [{ id: 1 }] }, [['clone']]);
  expect(finding('core/forced-replacement').help).toContain('import');
});

test.each([
  [undefined, 'does not say why'],
  [[['tags']], 'because of tags'],
])('is a hazard even if no line explains it: %j', (paths, words) => {
  expect(replaced({ tags: [] }, { tags: null }, paths).findings).toMatchObject([
    { verdict: 'hazard', message: expect.stringContaining(words) },
  ]);
});
