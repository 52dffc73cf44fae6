import { expect, test } from 'vitest';
import { wantedGuests } from '../../../src/lint/plan/guest-ids.ts';
import { lintPlan } from '../../../src/lint/plan/lint-plan.ts';
import { isKnownPath } from '../../../src/providers/known-paths.ts';
import { planOfPreview } from '../../../src/providers/pulumi/plan.ts';
import { recordedVersions } from '../../../src/providers/releases.ts';
import { guestKindOf, isModelledGuest } from '../../../src/providers/resource-types.ts';
import { loadSchema, withAttributesAsBlocks } from '../../../src/providers/schema.ts';
import { guestFromPve } from '../../../src/pve/facts.ts';
import { entry, lintEntries, lintJson, planJson, readPlan, VM } from '../../support/made-plans.ts';

const [QEMU, LXC, CONTAINER] = ['proxmox_vm_qemu.a', 'proxmox_lxc.a', 'proxmox_virtual_environment_container.a'];

test.each([
  [QEMU, { cpu: [{ cores: 2, novel: false }] }, { cpu: [{ cores: 2, novel: true }] }, 'cpu[0].novel'],
  [QEMU, { cpu: [] }, { cpu: [{ novel: true }] }, 'cpu[0].novel'],
  [QEMU, { smbios: [{ novel: 'a' }] }, { smbios: [] }, 'smbios[0].novel'],
  [QEMU, { novel: null }, { novel: false }, 'novel'],
  [LXC, { features: [{ novel: false }] }, { features: [{ novel: true }] }, 'features[0].novel'],
  [VM, { cpu: [{ novel: null }] }, { cpu: [{ novel: '' }] }, 'cpu[0].novel'],
  [VM, { timeout_novel: 1 }, { timeout_novel: 2 }, 'timeout_novel'],
  [VM, { network_device: [{ novel: '' }] }, { network_device: [{ novel: null }] }, 'network_device[0].novel'],
  [CONTAINER, { wait_for_ip: [] }, { wait_for_ip: [{ novel: true }] }, 'wait_for_ip[0].novel'],
])('in %s, %j to %j is a real change', (address, before, after, path) => {
  const { verdict, impact, verdictAt, caveats } = lintEntries(entry(address, 'update', { before, after }));
  expect([verdict, verdictAt(path)]).toEqual(['real', 'real']);
  expect(impact).not.toBe('none');
  expect(caveats).toContainEqual(expect.stringContaining(`does not model ${path}`));
});

test('noise beside an unknown attribute stays noise', () => {
  const sides = { before: { cpu: [{ type: null, novel: null }] }, after: { cpu: [{ type: '', novel: '' }] } };
  const { verdictAt } = lintEntries(entry(VM, 'update', sides));
  expect([verdictAt('cpu[0].type'), verdictAt('cpu[0].novel')]).toEqual(['noise', 'real']);
});

function lintStep(type: string, op: string, before: object, after: object | null) {
  const step = {
    op,
    type,
    urn: `urn:pulumi:dev::p::${type}::a`,
    before,
    after,
    partial: [],
    inexact: [],
    replacePaths: [],
  };
  return lintPlan(planOfPreview({ steps: [step] }, 'preview')).resources[0];
}

test('Pulumi: an unknown property is real, and the other guest types count', () => {
  const edited = lintStep('proxmoxve:index/vmLegacy:VmLegacy', 'update', { cpu: {} }, { cpu: { newOne: '' } });
  expect(edited.changes).toMatchObject([{ path: 'cpu.newOne', verdict: 'real', rule: null }]);
  expect(lintStep('proxmoxve:index/vm:Vm', 'update', { name: 'a' }, { name: 'b' }).caveats.join()).toContain(
    'not model',
  );
  expect(lintStep('proxmoxve:index/container:Container', 'delete', {}, null).impact).toBe('loss');
  const cloned = (after: object) =>
    lintStep('proxmoxve:cloned/vm:Vm', 'update', { disk: { scsi1: { sizeGb: 9 } } }, after);
  expect(cloned({ delete: { disks: ['scsi1'] } }).impact).toBe('loss');
  expect(cloned({ disk: { scsi1: { sizeGb: 8 } } }).impact).toBe('fail');
});

test.each([
  ['proxmox_vm', {}],
  ['proxmox_virtual_environment_vm2', {}],
  ['proxmox_lxc_guest', {}],
  ['proxmox_qemu_guest', {}],
  ['proxmox_container', {}],
  ['proxmox_sandbox', { memory: 512 }],
])('%s gets a caveat, and destroying one is a hazard', (type, values) => {
  const before = { ...values, description: '{"a":1}' };
  const updated = lintEntries(
    entry(`${type}.a`, 'update', { before, after: { ...values, description: '{ "a": 1 }' } }),
  );
  expect(updated).toMatchObject({ verdict: 'real', impact: 'change' });
  expect(updated.caveats.join()).toContain(`does not model the type ${type}`);
  for (const actions of ['delete', 'delete,create']) {
    const destroyed = lintEntries(entry(`${type}.a`, actions, { before, action_reason: 'replace_by_request' }));
    expect(destroyed).toMatchObject({ verdict: 'hazard', impact: 'loss' });
  }
});

test('every attribute of a recorded release is known, and no other type is taken for a guest', async () => {
  const pathsIn = ({ attributes, blocks }) => [
    ...[...attributes.keys()].map((name) => [name]),
    ...[...blocks].flatMap(([name, block]) => pathsIn(block).map((path) => [name, 0, ...path])),
  ];
  const guests = new Set();
  for (const provider of ['telmate', 'bpg'] as const) {
    const versions = recordedVersions(provider);
    for (const version of versions) {
      const { resources, types } = loadSchema({ provider, version });
      for (const type of types.filter((each) => guestKindOf(each) && !isModelledGuest(each))) guests.add(type);
      for (const [type, schema] of [...resources].filter(([each]) => isModelledGuest(each)))
        expect(pathsIn(withAttributesAsBlocks(schema)).filter((path) => !isKnownPath(type, path))).toEqual([]);
    }
  }
  expect([...guests].sort()).toEqual([
    'proxmox_cloned_vm',
    'proxmox_lxc_guest',
    'proxmox_virtual_environment_cloned_vm',
    'proxmox_virtual_environment_vm2',
    'proxmox_vm',
  ]);
});

test('the API is asked for what a create would take over, collide with or clone', () => {
  const { vmids, names } = wantedGuests(
    readPlan(
      planJson([
        entry(QEMU, 'create', { before: null, after: { name: 'wiki', vmid: 100, clone: 'golden' } }),
        entry(VM, 'delete,create', { before: { id: '101' }, after: { vm_id: 102, clone: [{ vm_id: 103 }] } }),
        entry('proxmox_cloned_vm.a', 'update', { before: { id: 104 } }),
        entry(LXC, 'no-op', { before: { vmid: 105 } }),
      ]),
    ),
  );
  expect([[...vmids], [...names]]).toEqual([
    [100, 101, 102, 103, 104],
    ['wiki', 'golden'],
  ]);
});

const facts = new Map([[100, { ...guestFromPve({ name: 'other' }), vmid: 100 }]]);
const create = (address: string, after: object) => entry(address, 'create', { before: null, after });

test.each([
  [[create(VM, { vm_id: 100 })], 'fail'],
  [[create(LXC, { vmid: 100 })], 'fail'],
  [[create(QEMU, { vmid: 100, name: 'new' })], 'fail'],
  [[create(QEMU, { vmid: 100, force_create: true })], 'restart'],
  [[create(VM, { vm_id: 101 })], 'change'],
  [[create(VM, { vm_id: 100 }), entry(QEMU, 'delete', { before: { vmid: 100 }, after: null })], 'change'],
])('beside an existing guest 100, %j has the impact %s', (entries, impact) => {
  expect(lintJson(planJson(entries), { facts }).impact).toBe(impact);
});

test('a user who passed --from-api is told what the token needs, and not to pass it', () => {
  const plan = planJson([entry(QEMU, 'update', { before: { vmid: 7, memory: 1 }, after: { vmid: 7, memory: 2 } })]);
  const said = (known: object) => lintJson(plan, { facts: known }).caveats.join();
  expect(said(new Map())).toContain('--from-api');
  expect(said(Object.assign(new Map(), { api: {} }))).toMatch(/^(?!.*--from-api).*VM\.Audit.*Pool\.Audit/);
});
