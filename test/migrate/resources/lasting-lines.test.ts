import { expect, test } from 'vitest';
import { judgeVerificationPlan } from '../../../src/migrate/engine/checks/verification-plan.ts';
import { entry, planJson } from '../../support/made-plans.ts';
import { migrated } from './support.ts';

async function named(inBlock: string, more = '') {
  const edit = (text) => text.replace('  hostname = "dns"\n', `$&${inBlock}\n`) + more;
  const { notes, blockers } = await migrated('two-providers', { 'main.tf': edit });
  expect(blockers).toEqual([]);
  return notes.filter(({ rule }) => rule === 'core/always-changes');
}

test('a line that is new in every plan is named, with its place and its function', async () => {
  expect(await named('description = local.built', 'locals {\n  built = "at ${timestamp()}"\n}\n')).toMatchObject([
    {
      address: 'proxmox_lxc.dns',
      path: 'description',
      location: { line: 15 },
      message: expect.stringContaining('timestamp()'),
    },
  ]);
  const others =
    'resource "terraform_data" "a" {\n  triggers_replace = [uuid()]\n}\noutput "b" {\n  value = uuid()\n}\n';
  expect((await named('', others)).map(({ address }) => address)).toEqual(['terraform_data.a', 'output.b']);
});

test('one that is ignored, or only looks like one, is not', async () => {
  const reader = 'output "a" {\n  value = proxmox_lxc.dns.description\n}\n';
  expect(await named('description = timestamp()\nlifecycle {\nignore_changes = [description]\n}', reader)).toEqual([]);
  expect(await named('description = "timestamp()"')).toEqual([]);
});

const GUEST = 'proxmox_lxc.a';
const lastingIn = (address: string, name: string) => [
  { address, name, note: { message: 'It is new.', help: 'Fix it.' } },
];

function judged(address: string, actions: string, after: object, expected: object, outputs = {}) {
  const before = { id: 'pve1/lxc/100', description: 'then', memory: 512 };
  const change = {
    before,
    after: { ...before, description: undefined, ...after },
    after_unknown: { description: true },
  };
  const plan = planJson([entry(address, actions, change)], { output_changes: outputs });
  return judgeVerificationPlan(plan, {}, expected);
}

test('the verification plan may have that line, and no other', () => {
  const lasting = lastingIn(GUEST, 'description');
  expect(judged(GUEST, 'update', {}, { lasting })).toMatchObject({ blockers: [], remaining: [GUEST] });
  expect(judged(GUEST, 'update', { memory: 1024 }, { lasting }).blockers).toHaveLength(1);
  expect(judged(GUEST, 'update', {}, {}).blockers).toHaveLength(1);
});

test('it may replace a resource of another provider, but no guest', () => {
  const replaced = (address) =>
    judged(address, 'delete,create', {}, { lasting: lastingIn(address, 'description') }).blockers;
  expect(replaced('terraform_data.a')).toEqual([]);
  expect(replaced(GUEST)).toMatchObject([{ help: 'Fix it.' }]);
});

test('an output may become unknown with it, but not change', () => {
  const output = (after) => ({
    a: { actions: ['update'], before: { at: 'x', size: 1 }, after, after_unknown: { at: true } },
  });
  const blockers = (after) =>
    judged(GUEST, 'update', {}, { lasting: lastingIn(GUEST, 'description') }, output(after)).blockers;
  expect([blockers({ size: 1 }).length, blockers({ size: 2 }).length]).toEqual([0, 1]);
});

test('a resource that stays on its provider may not have a real change', () => {
  expect(judged(GUEST, 'update', { memory: 1024 }, { only: { stays: () => true } }).blockers).toMatchObject([
    { help: expect.stringContaining('--only') },
  ]);
});
