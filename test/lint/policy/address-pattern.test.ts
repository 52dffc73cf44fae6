import { expect, test } from 'vitest';
import { matchesAddress } from '../../../src/lint/policy/address-pattern.ts';

test.each([
  ['vm.web', 'vm.web', true],
  ['vm.web', 'vm.web["a"]', true],
  ['vm.web', 'vm.web2', false],
  ['vm.web', 'vmxweb', false],
  ['vm.web', 'module.a.vm.web', false],
  ['vm.web[1]', 'vm.web[1]', true],
  ['vm.web[1]', 'vm.web1', false],
  ['vm.web[1]', 'vm.web[10]', false],
  ['vm.web[1]', 'vm.web', false],
  ['vm.web["test-*"]', 'vm.web["test-a"]', true],
  ['vm.web["test-*"]', 'vm.web["prod-a"]', false],
  ['module.a.vm.web', 'module.a["x"].vm.web[0]', true],
  ['module.a["x"].vm.web', 'module.a["x"].vm.web[0]', true],
  ['module.a["x"].vm.web', 'module.a["y"].vm.web[0]', false],
  ['module.a.*', 'module.a[0].module.b.vm.web', true],
  ['module.a.*', 'module.ab.vm.web', false],
  ['vm.a*a', 'vm.a', false],
  ['*.web*web', 'vm.web', false],
  ['*::web', 'urn:pulumi:dev::lab::proxmoxve:VM/virtualMachine:VirtualMachine::web', true],
  ['*', '', true],
])('%s against %s: %s', (pattern, address, expected) => {
  expect(matchesAddress(pattern, address)).toBe(expected);
});
