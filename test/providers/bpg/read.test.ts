import { expect, test } from 'vitest';
import { BPG_VM } from '../../../src/providers/bpg/values.ts';
import { readGuest } from '../../../src/providers/index.ts';
import { caseFolder, factsOf, readJson } from '../../support/plans.ts';

const read = (type, values, version = '0.111.1') => readGuest(type, values, { provider: 'bpg', version });

function stateAndFacts(name: string) {
  const [{ type, instances }] = readJson(caseFolder(name), 'terraform.tfstate').resources;
  const guest = read(type, instances[0].attributes, readJson(caseFolder(name), 'labels.json').version);
  return { guest, facts: factsOf(name).get(guest.vmid) };
}

// The provider reads a root disk's unset `replicate` as false, so that disk is left out.
const essence = ({ drives, nics }) => ({
  drives: [...drives.values()]
    .filter(({ slot }) => slot !== 'rootfs')
    .map(({ slot, kind, storage, options }) => ({ slot, kind, storage, options }))
    .sort((one, other) => one.slot.localeCompare(other.slot)),
  nics: [...nics.values()].map(({ model, mac, options }) => ({ model, mac, options })),
});

test.each([
  'bpg-cdrom-disabled-perpetual',
  'bpg-cdrom-enabled',
  'bpg-import-from-reimports',
  'bpg-disk-removed',
  'bpg-container-mount-point-grown',
])('the state of %s describes the guest that PVE has', (name) => {
  const { guest, facts } = stateAndFacts(name);
  expect(essence(guest)).toEqual(essence(facts));
  for (const key of ['memory', 'cores', 'name', 'hostname', 'sshkeys', 'ipconfig0', 'scsihw', 'agent', 'onboot']) {
    expect(guest.settings.get(key), key).toBe(facts.settings.get(key));
  }
});

test("a missing block means the provider's defaults", () => {
  expect(read(BPG_VM, { cpu: [] }).settings.get('cpu')).toBe('cputype=qemu64');
});

test('the id outranks the vm_id of old state', () => {
  expect(read(BPG_VM, { id: '104', vm_id: -1 }).vmid).toBe(104);
});
