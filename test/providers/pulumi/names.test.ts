import { describe, expect, it } from 'vitest';
import { bpgValues, spellPulumiPath } from '../../../src/providers/pulumi/names.ts';
import { firstWrapping, wrappedVersion } from '../../../src/providers/pulumi/releases.ts';
import { bpgTypeOf } from '../../../src/providers/pulumi/tokens.ts';
import { loadSchema } from '../../../src/providers/schema.ts';
import { previewFile } from '../../support/previews.ts';

const namesOutside = (values, block) =>
  Object.entries(values).flatMap(([name, value]) => {
    const nested = block.blocks.get(name);
    if (nested) return (value ?? []).flatMap((inner) => namesOutside(inner, nested));
    return block.attributes.has(name) || name.startsWith('__') ? [] : name;
  });

describe("Pulumi's names", () => {
  it("become the attributes of bpg's schema, for every recorded guest", async () => {
    const schema = loadSchema({ provider: 'bpg', version: '0.111.1' });
    const guests = JSON.parse(previewFile('stack-7/stack.json')).deployment.resources.filter(({ type }) =>
      bpgTypeOf(type),
    );
    expect(guests).toHaveLength(3);
    for (const { type, outputs } of guests) {
      expect(namesOutside(bpgValues(outputs), schema.resources.get(bpgTypeOf(type)))).toEqual([]);
    }
  });

  it.each([
    ['vm', ['disk', 1, 'speed', 0, 'iops_read'], 'disks[1].speed.iopsRead'],
    ['vm', ['initialization', 0, 'ip_config', 1, 'ipv4', 0, 'address'], 'initialization.ipConfigs[1].ipv4.address'],
    ['vm', ['initialization', 0, 'user_account', 0, 'keys', 2], 'initialization.userAccount.keys[2]'],
    ['vm', ['cpu', 0, 'numa'], 'cpu.numa'],
    ['vm', ['numa', 0, 'cpus'], 'numas[0].cpus'],
    ['container', ['disk', 0, 'size'], 'disk.size'],
    ['container', ['environment_variables', 'my_name'], 'environmentVariables.my_name'],
  ])('spell the %s path %j as %s', (kind, path, spelled) => {
    expect(spellPulumiPath(path, kind)).toBe(spelled);
  });

  it("leave a map's keys alone, and take empty features for none", () => {
    expect(bpgValues({ environmentVariables: { myName: 'x' }, features: '' })).toEqual({
      environment_variables: { myName: 'x' },
      features: [],
    });
  });

  it.each([
    ['proxmoxve:CT/container:Container', 'proxmox_virtual_environment_container'],
    ['proxmoxve:cloned/vmLegacy:VmLegacy', 'proxmox_virtual_environment_cloned_vm'],
    ['proxmoxve:index/vm:Vm', 'proxmox_vm'],
    ['acme:infra:Service', undefined],
  ])('give %s the type %s', (token, type) => {
    expect(bpgTypeOf(token)).toBe(type);
  });
});

describe("Pulumi's releases", () => {
  it.each([
    ['6.3.0', '0.53.0'],
    ['7.11.0', '0.89.1'],
    ['8.3.0', '0.111.1'],
    ['8.6.0', '0.111.1'],
    ['4.1.1', '0.19.1'],
    ['1.0.0', undefined],
    ['latest', undefined],
  ])('%s wraps bpg %s', (version, wrapped) => {
    expect(wrappedVersion(version)).toBe(wrapped);
  });

  it('has a first one for a fix in bpg', () => {
    expect(firstWrapping('0.92.0')).toBe('7.12.0');
  });
});
