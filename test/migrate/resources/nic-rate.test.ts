import { expect, test } from 'vitest';
import { editAttributes, migrateModule, migrateRecorded } from '../../support/migrations.ts';

const withRate = (rate: number) => ({
  'terraform.tfstate': editAttributes((vm) => Object.assign(vm.network[0], { rate, queues: -1 })),
});

test('a rate of -1 in state is no limit, and a real one still stops the upgrade', async () => {
  const alone = { keeps: 'state', hcl: false, guestConfigs: undefined } as const;
  const { blockers, attributes } = await migrateRecorded('telmate-single-vm', withRate(-1), alone);
  expect(blockers).toEqual([]);
  expect(attributes[0].network[0]).toMatchObject({ rate: 0, queues: 0 });
  expect((await migrateRecorded('telmate-single-vm', withRate(10), alone)).blocked.join()).toContain('rate limit');
});

test.each(['telmate', 'bpg'])('%s is never given a -1', async (to) => {
  const nic = 'network {\nmodel = "virtio"\nrate = -1\nqueues = var.queues\n}';
  const vm = `resource "proxmox_vm_qemu" "a" {\nname = "a"\ntarget_node = "pve1"\n${nic}\n}\n`;
  const { hcl } = await migrateModule(`variable "queues" {\n  default = -1\n}\n${vm}`, { to });
  expect(hcl).not.toMatch(/\brate\w* +=/);
  expect(hcl).toMatch(/max\(var.queues, 0\)|default = (0|null)/);
});
