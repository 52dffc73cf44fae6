import { describe, expect, test } from 'vitest';
import { PROVIDERS } from '../../src/providers/index.ts';
import { isKnownPath } from '../../src/providers/known-paths.ts';
import { recordedVersions } from '../../src/providers/releases.ts';
import { loadSchema } from '../../src/providers/schema.ts';
import { isFrom } from '../../src/providers/span.ts';
import { renamesIn } from '../../src/providers/telmate/fields.ts';
import { diffConfigs } from '../../src/pve/diff.ts';
import { RULES } from '../../src/rules/index.ts';
import { dottedPath, withValueAt } from '../../src/util/attribute-path.ts';

const TYPES = {
  telmate: ['proxmox_vm_qemu', 'proxmox_lxc'],
  bpg: ['proxmox_virtual_environment_vm', 'proxmox_virtual_environment_container'],
};

/** Every attribute of a block, with its type. Later releases make `network_device` an attribute that holds objects. */
function leavesOf(block, path = []) {
  const attributes = [...block.attributes].flatMap(([name, { type }]) =>
    type[1]?.[0] === 'object'
      ? Object.entries(type[1][1]).map(([inner, innerType]) => ({ path: [...path, name, 0, inner], type: innerType }))
      : [{ path: [...path, name], type }],
  );
  return [...attributes, ...[...block.blocks].flatMap(([name, inner]) => leavesOf(inner, [...path, name, 0]))];
}

async function leavesIn(provider, version, type) {
  const release = { provider, version };
  const fields = PROVIDERS[provider].fields(type, release);
  const leaves = leavesOf(loadSchema(release).resources.get(type));
  return { fields, leaves: leaves.map((leaf) => ({ ...leaf, field: fields.at(dottedPath(leaf.path)) })) };
}

const cases = Object.entries(TYPES).flatMap(([provider, types]) => types.map((type) => [type, provider]));

describe.each(cases)('%s', (type, provider) => {
  test.each(recordedVersions(provider))('the table has every attribute of %s', async (version) => {
    const { leaves } = await leavesIn(provider, version, type);
    expect(leaves.filter(({ field }) => !field).map(({ path }) => dottedPath(path))).toEqual([]);
  });

  test('these attributes are outside the model, so a change of one is real', async () => {
    const all = await Promise.all(recordedVersions(provider).map((version) => leavesIn(provider, version, type)));
    const outside = all.flatMap(({ leaves }) => leaves.filter(({ field }) => field?.role === 'outside'));
    expect([...new Set(outside.map(({ path }) => dottedPath(path)))].sort()).toMatchSnapshot();
  });

  // An attribute that the table names but no reader reads would make every change of it noise.
  test.each(recordedVersions(provider))('in %s, only these attributes leave no trace in the guest', async (version) => {
    const { fields, leaves } = await leavesIn(provider, version, type);
    const samples = { bool: [true, false], number: [3, 5], string: ['3G', '5G'] };
    // The slots of a tree are alike, so the first of each stands for all.
    const modelled = leaves.filter(
      ({ field, path }) => !field.role && !/(ide|sata|scsi|virtio|usb|pci)[1-9]/.test(path.join()),
    );
    const silent = modelled.filter(({ path, type: leafType }) => {
      // The other attributes of the block are set too, since some count only beside others.
      const block = dottedPath(path.slice(0, -1));
      const base = modelled
        .filter((leaf) => block && dottedPath(leaf.path.slice(0, -1)) === block && samples[leaf.type])
        .reduce((values, leaf) => withValueAt(values, leaf.path, samples[leaf.type][0]), {});
      const pairs = [samples[leafType] ?? [['a'], ['b']], ...(leafType === 'string' ? [['on', 'off']] : [])];
      return [base, {}].every((values) =>
        pairs.every((pair) => {
          const [one, other] = pair.map((value) => fields.read(withValueAt(values, path, value), 'planned'));
          return diffConfigs(one, other).length === 0;
        }),
      );
    });
    expect(silent.map(({ path }) => dottedPath(path)).join(' ')).toMatchSnapshot();
  });
});

// Under a name that it does not list, a rule never runs, and its hazard would pass for an ordinary change.
test('a rule that lists an attribute also lists its later names', () => {
  const missing = RULES.filter(({ provider }) => provider === 'telmate').flatMap(({ id, types, attributes = [] }) =>
    (types ?? TYPES.telmate)
      .flatMap((type) => (TYPES.telmate.includes(type) ? renamesIn(type) : []))
      .filter(({ old, name }) => attributes.includes(old) && !attributes.includes(name))
      .map(({ name }) => `${id}: ${name}`),
  );
  // These two are about what a refresh puts under the old name.
  expect(missing).toEqual(['telmate/cpu-block: cpu_type', 'telmate/power-state: power_state']);
});

test('the renames of the table are those of the recorded schemas', async () => {
  const renames = renamesIn('proxmox_vm_qemu');
  expect(renames.map(({ name }) => name)).toEqual(expect.arrayContaining(['description', 'power_state']));
  for (const version of recordedVersions('telmate')) {
    const { attributes } = (await loadSchema({ provider: 'telmate', version })).resources.get('proxmox_vm_qemu');
    for (const { name, since } of renames)
      expect(attributes.has(name), `${name} in ${version}`).toBe(isFrom({ version }, since));
  }
});

test('a value that a newer release made a list is not known', () => {
  expect(isKnownPath('proxmox_vm_qemu', ['memory'])).toBe(true);
  expect(isKnownPath('proxmox_vm_qemu', ['memory', 0])).toBe(false);
});
