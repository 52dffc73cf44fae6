import { describe, expect, test } from 'vitest';
import { lintHcl, stateWith } from '../../support/configs.ts';
import { configured, entry, lintJson, planJson } from '../../support/made-plans.ts';
import { lintCase } from '../../support/plans.ts';

function unchanged(state, values, ignoreChanges) {
  const json = planJson([entry('proxmox_vm.a', 'no-op', { before: state, after: state })]);
  return lintJson(json, configured(values, { ignoreChanges }));
}

test('explains an empty plan whose CD drive never reaches the VM', async () => {
  const { finding, impact } = await lintCase('bpg-cdrom-enabled-but-ignored');
  expect(finding('core/ignored-block')).toMatchObject({ verdict: 'noise', path: 'cdrom[0]', location: { line: 30 } });
  expect(impact).toBe('none');
});

test('reports an image that the drive does not hold, under ignore_changes = all too', () => {
  const { findings } = unchanged({ cdrom: [{ file_id: 'none' }] }, { cdrom: [{ file_id: 'local:iso/a.iso' }] }, [[]]);
  expect(findings).toMatchObject([{ path: 'cdrom[0].file_id', help: expect.stringContaining('Take all out') }]);
});

test.each([
  ['a block that the guest has', { disk: [{ size: 8 }] }, { disk: [{ size: '8' }] }, 'disk'],
  ['the clone of an imported guest', { clone: [] }, { clone: [{ vm_id: 9000 }] }, 'clone'],
  ['drift', { node_name: 'pve2' }, { node_name: 'pve1' }, 'node_name'],
])('says nothing of %s', (_, state, values, ignored) => {
  expect(unchanged(state, values, [[ignored]]).report.resources).toEqual([]);
});

test('an update tells what else ignore_changes keeps out of it', () => {
  const json = planJson([
    entry('proxmox_vm.a', 'update', { before: { name: 'a', cores: 1 }, after: { name: 'b', cores: 1 } }),
  ]);
  const { caveats } = lintJson(json, configured({ cores: 2, name: 'b' }, { ignoreChanges: [['cores']] }));
  expect(caveats).toContainEqual(expect.stringContaining('in cores'));
});

describe('in lint-config', () => {
  const TYPE = 'proxmox_virtual_environment_vm';
  async function reported(body, ignored, attributes?) {
    const hcl = `resource "${TYPE}" "vm" {\nnode_name = "pve"\n${body}\nlifecycle { ignore_changes = ${ignored} }\n}`;
    const state = attributes && stateWith([TYPE, 'vm', attributes]);
    const { findings } = await lintHcl(hcl, 'bpg@0.111.1', { state });
    return findings.filter(({ rule }) => rule === 'core/ignored-block').map(({ path }) => path);
  }
  const IMAGE = 'cdrom { file_id = "local:iso/a.iso" }';

  test.each([
    [IMAGE, '[cdrom]', undefined, ['cdrom[0].file_id']],
    [IMAGE, 'all', undefined, ['cdrom[0].file_id']],
    [IMAGE, '[cdrom]', { cdrom: [] }, ['cdrom[0]']],
    [IMAGE, '[tags]', undefined, []],
    ['cdrom { file_id = "none" }', '[cdrom]', undefined, []],
    ['vga { type = "std" }', '[vga]', { vga: [] }, ['vga[0]']],
    ['vga { type = "std" }', '[vga]', { vga: [{ type: 'qxl' }] }, []],
    ['vga { type = "std" }', '[vga]', undefined, []],
    ['clone { vm_id = 1 }', '[clone]', { clone: [] }, []],
  ])('%s under %s, with the state %j', async (body, ignored, attributes, paths) => {
    expect(await reported(body, ignored, attributes)).toEqual(paths);
  });
});
