import { describe, expect, test } from 'vitest';
import { isModelled, isProviderSetting, readAttribute, readBpgGuest } from '../../../src/providers/bpg/read.ts';
import { BPG_CONTAINER, BPG_VM } from '../../../src/providers/bpg/values.ts';
import { loadSchema, SCHEMA_VERSIONS } from '../../../src/providers/schema.ts';
import { withValueAt } from '../../../src/util/attribute-path.ts';
import { caseFolder, factsOf, readJson } from '../../support/plans.ts';

const KINDS = { vm: BPG_VM, container: BPG_CONTAINER } as const;

/** Every attribute of a block, with its type. Later releases make `network_device` an attribute that holds objects. */
function leavesOf(block, path = []) {
  const attributes = [...block.attributes].flatMap(([name, { type }]) =>
    type[1]?.[0] === 'object'
      ? Object.entries(type[1][1]).map(([inner, innerType]) => ({ path: [...path, name, 0, inner], type: innerType }))
      : [{ path: [...path, name], type }],
  );
  return [...attributes, ...[...block.blocks].flatMap(([name, inner]) => leavesOf(inner, [...path, name, 0]))];
}

async function allLeaves(kind: keyof typeof KINDS) {
  const schemas = await Promise.all(SCHEMA_VERSIONS.bpg.map((version) => loadSchema({ provider: 'bpg', version })));
  return schemas.flatMap(({ resources }) => leavesOf(resources.get(KINDS[kind])));
}

const dotted = (path: unknown[]) => path.filter((step) => step !== 0).join('.');

describe.each(['vm', 'container'] as const)('a %s', (kind) => {
  test('has these attributes outside the model, whose changes stay real unless a rule knows better', async () => {
    const left = (await allLeaves(kind)).filter(({ path }) => !isModelled(kind, path) && !isProviderSetting(path));
    expect([...new Set(left.map(({ path }) => dotted(path)))].sort()).toMatchSnapshot();
  });

  test('differs whenever an attribute that the model covers does', async () => {
    const samples = { bool: [true, false], number: [3, 5], string: ['3G', '5G'] };
    const leaves = (await allLeaves(kind)).filter(({ path }) => isModelled(kind, path));
    // Every attribute of the block is set, since some count only beside others.
    const full = leaves.reduce(
      (values, { path, type }) => (typeof type === 'string' ? withValueAt(values, path, samples[type][0]) : values),
      {},
    );
    for (const { path, type } of leaves) {
      const [one, other] = (samples[type] ?? [['a'], ['b']]).map((value) =>
        readAttribute(kind, path[0], withValueAt(full, path, value)[path[0]]),
      );
      expect.soft(one, dotted(path)).not.toEqual(other);
    }
  });
});

function stateAndFacts(name: string) {
  const [{ type, instances }] = readJson(caseFolder(name), 'terraform.tfstate').resources;
  const guest = readBpgGuest(type, instances[0].attributes);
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

test("a missing block means the provider's defaults, except on a clone", () => {
  expect(readBpgGuest(BPG_VM, { cpu: [] }).settings.get('cpu')).toBe('cputype=qemu64');
  expect(readBpgGuest(BPG_VM, { cpu: [], clone: [{ vm_id: 9000 }] }).settings.has('cpu')).toBe(false);
});

test('the id outranks the vm_id of old state', () => {
  expect(readBpgGuest(BPG_VM, { id: '104', vm_id: -1 }).vmid).toBe(104);
});
