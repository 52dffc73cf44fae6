import { expect, test } from 'vitest';
import { parseModuleSource, pinnedSource, repositoryId } from '../../src/hcl/module-source.ts';

test.each([
  'git::https://github.com/acme/vms.git//modules/vm?ref=v1',
  'git::https://user:s3cret@github.com/Acme/vms//modules/vm/?depth=1&ref=v1',
  'git::https://s3cret@github.com/acme/vms.git//modules/vm?ref=v1',
  'git::ssh://git@github.com:22/acme/vms.git//modules/vm?sshkey=s3cret&ref=v1',
  'git::ssh://git@github.com:acme/vms.git//modules/vm?ref=v1',
  'git::git@github.com:acme/vms.git//modules/vm?ref=v1',
  'git@github.com:acme/vms.git//./modules/vm?ref=v1',
  'github.com/acme/vms//modules/vm?ref=v1',
  'github.com/acme/vms/modules/vm?ref=v1',
  'git::github.com/acme/vms.git//modules/vm?ref=v1',
])('%s is one repository, whose credentials are not kept', (source) => {
  const parsed = parseModuleSource(source);
  expect(parsed).toMatchObject({ kind: 'git', id: 'github.com/acme/vms', subdir: 'modules/vm', ref: 'v1' });
  expect(JSON.stringify(parsed)).not.toContain('s3cret');
  expect(parseModuleSource(parsed.address).id).toBe(parsed.id);
  expect(repositoryId(parsed.url)).toBe(parsed.id);
});

test.each([
  ['git::file:///srv/Vms.git//vm', { kind: 'git', id: '/srv/Vms', subdir: 'vm' }],
  ['git::https://gitlab.com/acme/infra/vms.git', { kind: 'git', id: 'gitlab.com/acme/infra/vms', subdir: '' }],
  ['acme/vm/proxmox//modules/vm', { kind: 'registry', id: 'registry acme/vm/proxmox', subdir: 'modules/vm' }],
  ['registry.terraform.io/Acme/vm/proxmox', { id: 'registry acme/vm/proxmox' }],
  ['tfr:///acme/vm/proxmox//vm?version=1.2.0', { id: 'registry acme/vm/proxmox', subdir: 'vm', ref: '1.2.0' }],
  ['app.terraform.io/acme/vm/proxmox', { id: 'registry app.terraform.io/acme/vm/proxmox' }],
  ['https://example.com/vm.zip?token=s3cret', { kind: 'other', address: 'https://example.com/vm.zip' }],
  ['s3::https://s3.amazonaws.com/acme/vm.zip', { kind: 'other' }],
])('reads %s', (source, parsed) => expect(parseModuleSource(source)).toMatchObject(parsed));

test.each([
  ['github.com/a/b//vm', 'v2', 'github.com/a/b//vm?ref=v2'],
  ['git::https://u:p@h/b?ref=v1&depth=1', 'vm/v2+x', 'git::https://u:p@h/b?ref=vm/v2%2Bx&depth=1'],
  ['git::https://h/b?depth=1&ref=v1', '0123456789abcdef', 'git::https://h/b?ref=0123456789abcdef'],
  ['tfr:///a/b/c?version=1.0.0', '2.0.0', 'tfr:///a/b/c?version=2.0.0'],
])('pins %s to %s', (source, ref, pinned) => expect(pinnedSource(source, ref)).toBe(pinned));
