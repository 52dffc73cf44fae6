import { expect, test } from 'vitest';
import { entry, lintJson, planJson } from '../../support/made-plans.ts';

const ADDRESS = 'module.vm["a"].proxmox_vm.this';
const guest = entry(ADDRESS, 'delete,create', {
  before: { initialization: [{ file_id: 'local:snippets/a' }] },
  after: { initialization: [{}] },
  after_unknown: { initialization: [{ file_id: true }] },
  replace_paths: [['initialization', 0, 'file_id']],
});

function messageWith(references: string[], ...others: object[]) {
  const resources = [
    { address: 'proxmox_vm.this', expressions: { initialization: [{ file_id: { references: ['var.snippet'] } }] } },
  ];
  const module_calls = {
    vm: { expressions: { snippet: { references } }, module: { resources } },
    files: { module: { outputs: { id: { expression: { references: ['x_file.user.id', 'x_file.user'] } } } } },
  };
  const { finding } = lintJson(planJson([guest, ...others], { configuration: { root_module: { module_calls } } }));
  expect(finding('core/unknown-forces-replacement').verdict).toBe('hazard');
  return finding('core/unknown-forces-replacement').message;
}

test('follows the value through a module input and output to its source', () => {
  const others = [entry('module.files.x_file.user[0]', 'delete,create'), entry('x_file.user', 'create')];
  expect(messageWith(['module.files.id', 'module.files'], ...others)).toContain(
    'from module.files.x_file.user[0] (replaced in this plan).',
  );
});

test('names the reads that are put off when the trail ends at a local', () => {
  expect(messageWith(['local.id'], entry('data.x_file.a', 'read'))).toContain(
    'It comes from var.snippet. This plan puts off reading data.x_file.a.',
  );
});
