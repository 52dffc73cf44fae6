import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fix } from '../../../src/api/index.ts';
import { formatMigration } from '../../../src/report/migration-text.ts';
import { drifted, driftedAfterUpgrade, type InProxmox, takeDrift } from '../../support/drift.ts';
import type { Edits } from '../../support/migrations.ts';

const WORKERS = 'upgrades/telmate-count-two-buses';
const replacing = (from: string | RegExp, to: string) => (text: string) => text.replace(from, to);

/** The recorded estate, less the drift that it came with. */
function containers(act?: InProxmox, edits?: Edits) {
  const both: InProxmox = (cluster) => {
    for (const vmid of [221, 222]) cluster.set(vmid, { onboot: '1' });
    act?.(cluster);
  };
  return drifted('upgrades/bpg-containers', both, edits);
}

describe('what was changed in Proxmox', () => {
  test('is written for one guest of many, on Telmate 2.x', async () => {
    const dir = drifted(WORKERS, ({ world, set }) => {
      set(301, { delete: 'net1', memory: '6000' });
      set(302, { scsi2: 'ceph:5' });
      world.guest(302).node = 'pve2';
    });
    const { taken, read, status } = await takeDrift(dir);
    expect(taken).toEqual([
      'changed memory: 8192 -> 6000',
      'changed network[1]: {"bridge":"vmbr1","model":"virtio","mtu":9000,"tag":40} -> null',
      'changed target_node: "pve1" -> "pve2"',
      expect.stringMatching(/^changed disk\[2\]: null -> .*"size":"5G"/),
    ]);
    expect(read('workers.tf')).toContain('count.index == 0 ? 6000 : 8192');
    expect(read('workers.tf')).toMatch(/dynamic "network" \{\s+for_each = count.index != 0/);
    expect([status, (await takeDrift(dir)).status]).toEqual(['written', 'unchanged']);
  });

  test('comes and goes with its entry in a list', async () => {
    const { read } = await takeDrift(
      containers(({ world, set }) => {
        set(220, { delete: 'mp1' });
        set(221, { mp0: 'local-zfs:5,mp=/x' });
        world.resize(220, { disk: 'mp0', size: '+3G' });
      }),
    );
    expect(read()).toContain(
      'mounts = [\n        { path = "/srv/share", volume = "local-zfs", size = "103G" },\n      ]',
    );
    expect(read()).toContain('mounts = [{ path = "/x", volume = "local-zfs", size = "5G" }]');
  });

  test('leaves a later guest running, though one of two was stopped', async () => {
    const { read, taken } = await takeDrift(containers(({ world }) => (world.guest(220).status = 'stopped')));
    expect(taken).toEqual(['changed started: true -> false']);
    expect(read()).toMatch(/each.key == "files" \? false : null|started += optional\(bool\)/);
  });

  test("reaches the state where no refresh reads it: a container's pool", async () => {
    const { taken, stored } = await takeDrift(containers(({ world }) => delete world.guest(220).pool));
    expect(taken).toEqual(['changed pool_id: "prod" -> null']);
    expect(stored('service').attributes.pool_id).toBeFalsy();
  });

  test('takes the balloon along, which the next update would send', async () => {
    const { taken } = await takeDrift(
      await driftedAfterUpgrade('telmate-single-vm', ({ set }) => set(100, { memory: '9000' })),
    );
    expect(taken.map((line) => line.replace(/: \d+/, ':')).sort()).toEqual([
      'changed balloon: -> 9000',
      'changed memory: -> 9000',
    ]);
  });

  test('is shown as old and new', async () => {
    const report = await takeDrift(containers(({ set }) => set(222, { memory: '9000' })));
    expect(formatMigration(report, [], (_, text) => text)).toMatch(
      /^DRIFT {2}proxmox_virtual_environment_vm\.\w+\n {2}Changed in Proxmox:\n {4}memory\[0\].dedicated: 8192 -> 9000\n/,
    );
  });

  test('is not copied if it may be a secret', async () => {
    const dir = containers(({ set }) => set(222, { description: 'root password: hunter2hunter2' }));
    const report = await takeDrift(dir);
    expect(report.status).toBe('blocked');
    expect(JSON.stringify(report) + report.read()).not.toContain('hunter2');
  });
});

test('a cloud-init drive that an apply would remove is declared', async () => {
  const dir = await driftedAfterUpgrade('telmate-single-vm', () => {});
  const file = join(dir, 'main.tf');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/\n {4}ide \{[^]*?\n {4}\}/, ''));
  const { taken, read } = await takeDrift(dir);
  expect(taken).toEqual([expect.stringMatching(/^undeclared disks\[0\].ide\[0\]: null -> .*cloudinit/)]);
  expect(read()).toMatch(/ide2 \{\s+cloudinit \{/);
});

test('with no lock file, the release is one that the constraints admit, and not the one that wrote the state', async () => {
  const dir = containers(undefined, { 'main.tf': replacing(/version = ".*"/, 'version = "~> 0.111.1"') });
  rmSync(join(dir, '.terraform.lock.hcl'));
  expect((await takeDrift(dir, { write: false })).to).toBe('bpg@0.111.1');
});

describe("the user's own edit", () => {
  const edited = { 'main.tf': replacing('dedicated = 8192', 'dedicated = 16384') };

  test('stays beside drift of another value', async () => {
    const result = await takeDrift(containers(({ set }) => set(222, { tags: 'x' }), edited));
    expect(result.taken).toEqual(['changed tags: null -> ["x"]']);
    expect(result.read()).toContain('dedicated = 16384');
    expect(result.said('drift/left')).toMatch(
      /the HCL has 16384, and the guest and the state have 8192.*set it to 8192/,
    );
  });

  test('stays in a conflict, which is named', async () => {
    const result = await takeDrift(containers(({ set }) => set(222, { memory: '9000' }), edited));
    expect([result.read(), result.taken]).toEqual([expect.stringContaining('dedicated = 16384'), []]);
    expect(result.said('drift/left')).toContain(
      'was 8192, and has changed twice: to 16384 in the HCL, and to 9000 in Proxmox',
    );
  });

  test('gives way if it would shrink a disk', async () => {
    const grow = ({ world }) => world.resize(222, { disk: 'scsi0', size: '50G' });
    const { taken } = await takeDrift(containers(grow, { 'main.tf': replacing(/size += 32/, 'size = 40') }));
    expect(taken).toEqual(['larger disk[0].size: 40 -> 50']);
  });
});

describe('guest facts', () => {
  test('are needed', async () => {
    await expect(fix({ dirs: [containers()], drift: true })).rejects.toThrow('--drift needs guest facts');
  });

  test('are needed for each guest', async () => {
    const dir = containers();
    rmSync(join(dir, 'pve/221.conf'));
    const { status, said } = await takeDrift(dir);
    expect([status, said('core/guest-facts')]).toEqual(['blocked', expect.stringContaining('for guest 221 is needed')]);
  });

  test('of a guest that bpg cannot declare block, with a way out', async () => {
    const { status, said } = await takeDrift(containers(({ set }) => set(222, { net2: 'virtio,bridge=vmbr1' })));
    expect([status, said('drift/limit')]).toEqual(['blocked', expect.stringContaining('qm set 222 --net1')]);
  });

  test('tell of a pending change', async () => {
    const dir = containers();
    const file = join(dir, 'pve/222.conf');
    writeFileSync(file, `${readFileSync(file, 'utf8')}\n[PENDING]\nmemory: 9000\n`);
    const { taken, said } = await takeDrift(dir);
    expect(taken).toEqual(['changed memory[0].dedicated: 8192 -> 9000']);
    expect(said('core/pending-changes')).toContain('A change of memory is pending');
  });
});
