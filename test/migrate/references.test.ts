import { expect, test } from 'vitest';
import { scratchFolder } from '../support/folders.ts';
import { migrateFolder, migrateModule, migrateRecorded } from '../support/migrations.ts';

const vm = (more = '') => `resource "proxmox_vm_qemu" "a" {
  ${more}
  disk {
    type    = "scsi"
    storage = "s"
    size    = "8G"
  }
}
`;
const SCSI0 = 'disks[0].scsi[0].scsi0[0].disk[0]';

test.each([
  ['', 'proxmox_vm_qemu.a.cores', 'proxmox_vm_qemu.a.cpu[0].cores'],
  ['', 'proxmox_vm_qemu.a["desc"]', 'proxmox_vm_qemu.a.description'],
  ['', '"${proxmox_vm_qemu.a.cpu}!"', '"${proxmox_vm_qemu.a.cpu[0].type}!"'],
  ['', 'proxmox_vm_qemu.a.disk.0.ssd', `(proxmox_vm_qemu.a.${SCSI0}.emulatessd ? 1 : 0)`],
  ['', 'proxmox_vm_qemu.a.disk[*].aio', `[proxmox_vm_qemu.a.${SCSI0}][*].asyncio`],
  ['count = 2', 'proxmox_vm_qemu.a.*.cores', 'proxmox_vm_qemu.a[*].cpu[0].cores'],
  ['count = 2', 'proxmox_vm_qemu.a.*.cores[1]', '(proxmox_vm_qemu.a[*].cpu[0].cores)[1]'],
  ['count = 2', 'proxmox_vm_qemu.a.*.name', 'proxmox_vm_qemu.a.*.name'],
  [
    'count = 2',
    'proxmox_vm_qemu.a[*].disk[0].ssd',
    `[for item in proxmox_vm_qemu.a : (item.${SCSI0}.emulatessd ? 1 : 0)]`,
  ],
  ['count = 2', 'element(proxmox_vm_qemu.a, 1).vcpus', 'element(proxmox_vm_qemu.a, 1).cpu[0].vcores'],
  [
    'count = 2',
    '"%{for v in proxmox_vm_qemu.a}${v.onboot}%{endfor}"',
    '"%{for v in proxmox_vm_qemu.a}${v.start_at_node_boot}%{endfor}"',
  ],
  [
    'for_each = {}',
    '[for v in values(proxmox_vm_qemu.a) : v.cores]',
    '[for v in values(proxmox_vm_qemu.a) : v.cpu[0].cores]',
  ],
  ['for_each = {}', '[for v in var.other : v.cores]', '[for v in var.other : v.cores]'],
  ['', '"proxmox_vm_qemu.a.cores"', '"proxmox_vm_qemu.a.cores"'],
])('with %j, %s becomes %s', async (repetition, before, after) => {
  const { hcl, blocked } = await migrateModule(`${vm(repetition)}locals {\n  x = ${before}\n}\n`);
  expect(blocked).toEqual([]);
  expect(hcl).toContain(`  x = ${after}\n`);
});

test('references are followed through locals, module outputs and inputs, each.value and self', async () => {
  const { files } = await migrateFolder(
    scratchFolder({
      'vm/main.tf': `${vm('provisioner "local-exec" {\n    command = self.desc\n  }')}output "vm" {\n  value = proxmox_vm_qemu.a\n}\n`,
      'user/main.tf':
        'variable "vms" {}\nresource "null_resource" "n" {\n  for_each = var.vms\n  triggers = { n = each.value.sockets }\n}\n',
      'main.tf': [
        'module "vm" {\n  source = "./vm"\n  count  = 2\n}',
        'locals {\n  all = { for i, m in module.vm : i => m.vm }\n  one = local.all["0"].cores\n}',
        'module "user" {\n  source = "./user"\n  vms    = local.all\n}\n',
      ].join('\n'),
    }),
    { keeps: 'config' },
  );
  expect(files['main.tf']).toContain('local.all["0"].cpu[0].cores');
  expect(files['user/main.tf']).toContain('each.value.cpu[0].sockets');
  expect(files['vm/main.tf']).toContain('self.description');
});

test.each([
  ['[desc, disk, cpu]', '[description, disks, cpu[0].type]'],
  ['["cores", disk[0].ssd]', `[cpu[0].cores, ${SCSI0}.emulatessd]`],
  ['[oncreate, tags, preprovision]', '[tags]'],
  ['[\n      disk_gb,\n      tags, # why\n    ]', '[\n      tags, # why\n    ]'],
  ['all', 'all'],
])('ignore_changes = %s becomes %s', async (before, after) => {
  const { hcl } = await migrateModule(vm(`lifecycle {\n    ignore_changes = ${before}\n  }`));
  expect(hcl).toContain(`ignore_changes = ${after}\n`);
});

test('a reference to a value that is gone is refused at its line', async () => {
  const { blockers } = await migrateRecorded('telmate-module-for-each', {
    'modules/proxmox-vm/outputs.tf': (text) => text.replace('.size', '.volume'),
  });
  expect(blockers).toMatchObject([{ message: expect.stringContaining('volume'), location: { line: 8 } }]);
});

test('an output that holds a whole guest is refused, since the next plan would change it', async () => {
  const { blocked } = await migrateRecorded('telmate-single-vm', {
    'main.tf': (text) => `${text}output "all" {\n  value = proxmox_vm_qemu.wiki\n}\n`,
  });
  expect(blocked).toEqual([expect.stringContaining('whole guest')]);
});
