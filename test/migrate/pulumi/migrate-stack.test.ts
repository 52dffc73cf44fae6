import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { migrateStack } from '../../../src/migrate/pulumi/migrate-stack.ts';
import { stackTargetOf } from '../../../src/migrate/pulumi/target.ts';
import { RENAMINGS } from '../../../src/providers/pulumi/tokens.ts';
import { previewFile } from '../../support/previews.ts';

const [STACK, REFERENCE] = [previewFile('stack-7/stack.json'), previewFile('stack-7/reference.json')];
const [OLD_VM, NEW_VM] = ['proxmoxve:VM/virtualMachine:VirtualMachine', 'proxmoxve:index/vmLegacy:VmLegacy'];
const ACL = 'proxmoxve:index/acl:Acl';

const urn = (type, name = 'a') => `urn:pulumi:dev::lab::${type}::${name}`;
const resource = (type, more = {}) => ({ urn: urn(type), type, ...more });
const provider = (version) => resource('pulumi:providers:proxmoxve', { id: '1', inputs: { version } });
const PROVIDED = { provider: `${urn('pulumi:providers:proxmoxve')}::1` };

function migrate(resources, more = {}) {
  const result = migrateStack(JSON.stringify({ version: 3, deployment: { resources, ...more } }), 'stack.json');
  return { ...result, deployment: JSON.parse(result.text).deployment };
}

describe('the recorded stack', () => {
  it('becomes the one that Pulumi imported without touching a guest, byte for byte', () => {
    const { text, from, resources, blockers, notes } = migrateStack(STACK, 'stack.json');
    expect(text).toBe(REFERENCE);
    expect([from, resources.length, blockers]).toEqual(['7.13.0', 3, []]);
    expect(notes.map(({ help }) => help)).toEqual([
      'In the program, change the class ct.Container to ContainerLegacy.',
      'In the program, change the class vm.VirtualMachine to VmLegacy.',
    ]);
  });

  it('does not change a second time', () => {
    expect(migrateStack(REFERENCE, 'stack.json')).toMatchObject({ text: REFERENCE, resources: [], notes: [] });
  });

  it('says so where its release, or the target, is newer than tfpx knows', () => {
    const newer = REFERENCE.replaceAll('7.13.0', '9.1.0');
    expect(migrateStack(newer, 'stack.json')).toMatchObject({
      text: newer,
      notes: [{ message: expect.stringContaining('proxmoxve@9.1.0 is newer') }],
    });
    expect(migrateStack(STACK, 'stack.json', '9.0.0').notes[0].message).toContain('proxmoxve@9.0.0 is newer');
  });

  it('keeps its line ends', () => {
    expect(migrateStack(STACK.replaceAll('\n', '\r\n'), 'stack.json').text).toBe(REFERENCE.replaceAll('\n', '\r\n'));
  });
});

describe('renaming', () => {
  it('reaches every key that holds a URN, references and pending operations', () => {
    const holders = (vm) => ({
      parent: vm,
      dependencies: [vm],
      propertyDependencies: { name: [vm] },
      deletedWith: vm,
      replaceWith: [vm],
      viewOf: vm,
      aliases: [vm],
      outputs: { vm: { '4dabf18193072939515e22adb298388d': '5cf8f73096256a8f31e491e813e4eb8e', urn: vm } },
    });
    const stack = (type) => ({
      resources: [resource(type), { urn: urn(`${type}$a:b:C`), type: 'a:b:C', ...holders(urn(type)) }],
      pending_operations: [{ type: 'updating', resource: resource(type) }],
    });
    const { deployment, resources, notes } = migrate([], stack(OLD_VM));
    expect(deployment).toEqual(stack(NEW_VM));
    expect(resources.map(({ steps }) => steps)).toEqual([['pulumi/rename-token'], ['pulumi/rename-parent']]);
    expect(notes.map(({ rule }) => rule)).toContain('pulumi/pending-operations');
  });

  it('leaves alone names, values and unknown keys that only look like a token or a URN', () => {
    const untouched = { inputs: { type: OLD_VM, urn: urn(OLD_VM), vmId: 1 }, later: urn(OLD_VM) };
    const [migrated] = migrate([{ urn: urn(OLD_VM, OLD_VM), type: OLD_VM, ...untouched }]).deployment.resources;
    expect(migrated).toEqual({ urn: urn(NEW_VM, OLD_VM), type: NEW_VM, ...untouched });
  });

  it("renames a type's own id property, and no other of that name", () => {
    const withId = (id) => ({
      inputs: { [id]: 'z', nested: { zoneId: 'zoneId' } },
      outputs: { [id]: 'z', __pulumi_raw_state_delta: { obj: { renamed: { [id]: 'id' } } } },
      propertyDependencies: { [id]: [] },
      ignoreChanges: [id],
    });
    const [zone, vnet] = migrate([
      resource('proxmoxve:SDNZone/simple:Simple', withId('zoneId')),
      resource('proxmoxve:Sdn/vnet:Vnet', { inputs: { vnetId: 'v', zoneId: 'z' } }),
    ]).deployment.resources;
    expect(zone).toEqual(resource('proxmoxve:sdn/zone/simpleLegacy:SimpleLegacy', withId('resourceId')));
    expect(vnet.inputs).toEqual({ resourceId: 'v', zoneId: 'z' });
  });

  it('gives tokens that 8.3.0 has, for all that 7.13.0 has', () => {
    const tokens = JSON.parse(previewFile('tokens.json'));
    for (const [token, idProperties] of Object.entries(tokens['7.13.0'])) {
      const { token: renamed, id } = RENAMINGS.get(token);
      expect(tokens['8.3.0'], token).toHaveProperty([renamed]);
      expect(
        idProperties.filter((name) => !tokens['8.3.0'][renamed].includes(name)),
        token,
      ).toEqual(id ? [id] : []);
    }
  });

  it('changes nothing in a second run, for any tokens', () => {
    const types = fc.uniqueArray(fc.constantFrom(...RENAMINGS.keys()), {
      selector: (type) => RENAMINGS.get(type).token,
    });
    const property = fc.property(types, (chosen) => {
      const guests = chosen.map((type) =>
        resource(type, { ...PROVIDED, inputs: { [RENAMINGS.get(type).id ?? 'a']: 1 } }),
      );
      const { text, resources } = migrate([provider('7.13.0'), ...guests]);
      expect(resources).toHaveLength(chosen.length);
      expect(migrateStack(text, 'stack.json').text).toBe(text);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('the token that both releases have', () => {
  const typeAfter = (...resources) => migrate(resources).deployment.resources.at(-1).type;

  it("goes by its provider's release, or else by the other tokens", () => {
    expect(typeAfter(provider('7.13.0'), resource(ACL, PROVIDED))).toBe('proxmoxve:index/aclLegacy:AclLegacy');
    expect(typeAfter(provider('8.1.0'), resource(OLD_VM), resource(ACL, PROVIDED))).toBe(ACL);
    expect(typeAfter(resource(OLD_VM), resource(ACL))).not.toBe(ACL);
    expect(typeAfter(resource(NEW_VM), resource(ACL))).toBe(ACL);
  });

  it('blocks where nothing tells', () => {
    expect(migrate([resource(ACL)]).blockers).toMatchObject([{ rule: 'pulumi/ambiguous-token' }]);
  });
});

describe('integrity', () => {
  it.each([
    ['a guest that exists under both tokens', [resource(NEW_VM), resource(OLD_VM)], /two resources/],
    ['a missing parent', [resource(OLD_VM, { parent: urn('a:b:C') })], /parent .* is not in the stack/],
    [
      'a dependency that comes later',
      [resource(OLD_VM, { dependencies: [urn('a:b:C')] }), resource('a:b:C')],
      /comes after/,
    ],
    ['a missing provider', [resource(OLD_VM, PROVIDED)], /provider/],
  ])('blocks on %s', (_, resources, problem) => {
    expect(migrate(resources).blockers).toMatchObject([
      { address: urn(NEW_VM), message: expect.stringMatching(problem) },
    ]);
  });

  it('accepts a second resource that waits to be deleted', () => {
    expect(migrate([resource(OLD_VM), resource(OLD_VM, { delete: true })]).blockers).toEqual([]);
  });
});

it.each([
  ['', /empty/],
  [STACK.slice(0, 500), /not whole JSON/],
  ['{"version":3,"checkpoint":{"stack":"dev"}}', /backend's own file/],
  ['{"version":4,"lineage":"x"}', /Terraform state/],
  ['{"version":5,"deployment":{}}', /another format/],
  ['{"version":3,"deployment":{"resources":[{}]}}', /without a URN/],
  [`{"version":3,"deployment":{"a":${'['.repeat(200)}${']'.repeat(200)}}}`, /limit of 100 levels/],
])('refuses what is no stack export: %#', (text, message) => {
  expect(() => migrateStack(text, 'stack.json')).toThrow(message);
});

it('takes any release from 8 for a target, and no other', () => {
  expect(['proxmoxve', 'muhlba91/proxmoxve@v8.6.0', 'bpg'].map(stackTargetOf)).toEqual(['8.3.0', '8.6.0', undefined]);
  expect(() => stackTargetOf('proxmoxve@7.13.0')).toThrow(/needs no edit/);
  expect(() => stackTargetOf('proxmoxve@latest')).toThrow(/not a release/);
  expect(stackTargetOf('proxmoxve@9.0.0')).toBe('9.0.0');
});
