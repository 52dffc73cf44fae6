// For each recorded plan, edits that do what its findings say, and no more.
//
// `follows` gives each rule with words from its advice. The edit is any of these:
//   swap   Pairs of old and new text in main.tf. Any whitespace matches any other.
//   add    Text for the end of the last resource block.
//   pin    Another release of the provider.
//   steps  What is done in PVE or with Terraform, as in case.json.
// An edit is tried alone, or `beside` the command that another finding names.
// `$HCL` stands for the `hcl` of the first rule's finding, pasted as it is.

const ignoring = (entries) => `lifecycle {\nignore_changes = [${entries}]\n}`;
const pasteBefore = (text) => [text, `$HCL\n${text}`];
const BPG_DISK = (slot, size) => `disk {\ndatastore_id = "local-lvm"\ninterface = "${slot}"\nsize = ${size}\n}`;
const EMPTY_CD = 'cdrom {\nenabled = true\nfile_id = "none"\n}';
const CLOUD_INIT = 'disk {\nslot = "ide2"\ntype = "cloudinit"\nstorage = "ceph"\n}';
const SECOND_NIC = 'network {\nid = 1\nmodel = "virtio"\nbridge = "vmbr1"\n}';

const PASTE = 'the HCL below';
const KEEP_ORDER = { 'bpg/disk-order': 'in the order that state has' };
const SORT_DISKS = { 'telmate/disk-list-order': 'Order the disk blocks as the provider does' };
const SET_STORAGE = { 'telmate/cloud-init-drive-missing': 'Set cloudinit_cdrom_storage, and also ciuser' };

export const EDITS = {
  'bpg-boot-refused-disk-removed': [
    {
      follows: { 'bpg/boot-order-missing-device': 'Take virtio0 out' },
      swap: [', "virtio0"', ''],
      beside: 'tfpx fix --drift',
    },
  ],
  'bpg-cdrom-block-deleted': [{ follows: { 'bpg/host-cdrom': 'file_id = "none"' }, add: 'cdrom { file_id = "none" }' }],
  'bpg-cdrom-block-deleted-fails': [
    { follows: { 'bpg/cdrom-blocks-update': 'enabled = true and file_id = "none"' }, add: EMPTY_CD },
  ],
  'bpg-cdrom-disabled-blocks-update': [
    {
      follows: { 'bpg/cdrom-blocks-update': 'enabled = true and file_id = "none"' },
      swap: ['enabled = false', 'enabled = true', 'file_id = ""', 'file_id = "none"'],
    },
  ],
  'bpg-cdrom-disabled-is-attached': [
    { follows: { 'bpg/cdrom-disabled': 'Set enabled = true' }, swap: ['enabled = false', 'enabled = true'] },
  ],
  'bpg-cdrom-enabled-but-ignored': [
    { follows: { 'core/ignored-block': 'Take cdrom out of ignore_changes' }, swap: ['[cdrom]', '[]'] },
  ],
  'bpg-cdrom-file-id-omitted': [
    { follows: { 'bpg/host-cdrom': 'file_id = "none"' }, swap: ['cdrom {', 'cdrom {\nfile_id = "none"'] },
  ],
  'bpg-clone-inherits-vga': [
    { follows: { 'bpg/default-overrides': PASTE, 'bpg/removal-not-sent': PASTE }, add: '$HCL' },
  ],
  'bpg-clone-source-changed': [
    { follows: { 'bpg/create-only-setting': 'Add clone to ignore_changes' }, add: ignoring('clone') },
    { follows: { 'core/forced-replacement': 'write vm_id = 9000 in clone' }, swap: ['var.template_id', '9000'] },
  ],
  'bpg-cloudinit-on-ide3': [
    {
      follows: {
        'bpg/cdrom-overwrites-drive': 'add cdrom to ignore_changes',
        'bpg/host-cdrom': 'add cdrom to ignore_changes',
      },
      add: ignoring('cdrom'),
    },
  ],
  'bpg-container-mount-point-grown': [
    { follows: { 'core/forced-replacement': 'write size = "20G" in mount_point' }, swap: ['"40G"', '"20G"'] },
    {
      follows: { 'bpg/create-only-setting': 'pct resize' },
      steps: [{ call: ['resize', 100, { disk: 'mp0', size: '40G' }] }],
    },
  ],
  'bpg-container-mount-point-moved': [
    {
      follows: { 'bpg/mount-point-replaced': 'volume = "local-lvm:vm-100-disk-1"' },
      swap: ['"ceph"', '"local-lvm:vm-100-disk-1"'],
    },
  ],
  'bpg-container-mount-point-shifted': [
    {
      follows: { 'bpg/mount-points-shift': PASTE, 'bpg/removal-not-sent': 'in its old place' },
      swap: pasteBefore('mount_point {'),
    },
  ],
  'bpg-disk-detached-by-hand': [
    {
      follows: { 'bpg/disk-missing': 'Attach the volume again' },
      steps: [{ call: ['update', 100, { scsi1: 'local-lvm:vm-100-disk-1' }] }],
    },
  ],
  'bpg-disk-inserted-mid-list': [
    {
      follows: { 'bpg/volume-attached-twice': 'after all the others', ...KEEP_ORDER },
      swap: [BPG_DISK('scsi1', 10), ''],
      add: BPG_DISK('scsi1', 10),
    },
  ],
  'bpg-disk-removed': [{ follows: { 'bpg/disk-removed': PASTE }, add: '$HCL' }],
  'bpg-disk-removed-mid-list': [
    {
      follows: { 'bpg/disk-removed': PASTE, ...KEEP_ORDER },
      swap: pasteBefore('disk {\ndatastore_id = "local-lvm"\ninterface = "scsi2"'),
    },
  ],
  'bpg-dns-block-removed': [{ follows: { 'bpg/removal-not-sent': PASTE }, swap: pasteBefore('ip_config {') }],
  'bpg-efi-edit-new-volume': [
    { follows: { 'bpg/firmware-volume-replaced': 'pre_enrolled_keys = false' }, swap: ['keys = true', 'keys = false'] },
  ],
  'bpg-import-defaults': [
    {
      follows: { 'bpg/default-overrides': 'on_boot = false', 'core/known-issue': 'to ignore_changes' },
      add: `on_boot = false\n${ignoring('keyboard_layout, agent[0].type')}`,
    },
  ],
  'bpg-import-from-reimports': [{ follows: { 'bpg/disk-imported-again': '0.89.0 or later' }, pin: '0.111.1' }],
  'bpg-keys-newline-replaces': [
    {
      follows: { 'core/cosmetic-replacement': 'inside trimspace()' },
      swap: ['[file(', '[trimspace(file(', '.pub")', '.pub"))'],
    },
  ],
  'bpg-linked-clone-grown': [
    {
      follows: { 'bpg/disk-not-owned': 'Make the change in Proxmox VE' },
      steps: [{ call: ['resize', 100, { disk: 'scsi0', size: '20G' }] }],
    },
  ],
  'bpg-node-moved-by-hand': [
    {
      follows: {
        'core/forced-replacement': 'node_name = "pve2"',
        'bpg/create-only-setting': 'Write the node that it is on',
      },
      swap: ['"pve1"', '"pve2"'],
    },
  ],
  'bpg-noise-edit-and-hazard': [
    {
      follows: { 'bpg/disk-removed': PASTE, ...KEEP_ORDER },
      swap: pasteBefore('disk {\ndatastore_id = "local-lvm"\ninterface = "virtio2"'),
    },
  ],
  'bpg-rombar-omitted': [
    { follows: { 'bpg/default-overrides': 'rombar = true' }, swap: ['hostpci {', 'hostpci {\nrombar = true'] },
  ],
  'bpg-tpm-after-import': [
    { follows: { 'bpg/firmware-volume-replaced': 'Add tpm_state to ignore_changes' }, add: ignoring('tpm_state') },
  ],
  'bpg-undeclared-disk-detached': [{ follows: { 'bpg/undeclared-disk': 'at the end of the list' }, add: '$HCL' }],
  'bpg-user-data-file-replaces': [
    {
      follows: {
        'bpg/create-only-setting': 'add the attribute to ignore_changes',
        'core/forced-replacement': 'add it to ignore_changes',
      },
      add: ignoring('initialization[0].user_data_file_id'),
    },
  ],

  'telmate-backup-switched-off': [
    { follows: { 'telmate/backup-disabled': 'backup = true' }, swap: ['backup = false', 'backup = true'] },
  ],
  'telmate-boot-order-missing-device': [
    {
      follows: { 'telmate/boot-order-missing-device': 'Write boot = "order=scsi0" again' },
      swap: ['virtio0;net0', 'scsi0'],
    },
  ],
  'telmate-bus-change-attaches-twice': [
    {
      follows: { 'telmate/volume-attached-twice': 'type = "scsi" in disk' },
      swap: ['type = "virtio"', 'type = "scsi"'],
    },
  ],
  'telmate-cipassword-deleted-unseen': [
    { follows: { 'telmate/hidden-password-deleted': 'Set cipassword' }, add: 'cipassword = "an example"' },
  ],
  'telmate-clone-inherits': [{ follows: { 'telmate/never-cleared': PASTE }, add: '$HCL' }],
  'telmate-clone-smaller-than-template': [
    { follows: { 'telmate/template-drive-lost': 'with at least its size' }, swap: ['"8G"', '"10G"'] },
  ],
  'telmate-clone-without-cloudinit-drive': [
    { follows: { 'telmate/cloud-init-drive-missing': 'a cloudinit block in disks' }, swap: pasteBefore('scsi {') },
  ],
  'telmate-disk-format-converted': [
    {
      follows: { 'telmate/disk-moved': 'format = "qcow2"' },
      swap: ['iothread = true', 'iothread = true\nformat = "qcow2"'],
    },
  ],
  'telmate-disk-list-drops-cloudinit': [
    { follows: { 'telmate/drive-removed': PASTE, ...SORT_DISKS }, swap: pasteBefore('disk {') },
  ],
  'telmate-disk-list-shift-shrinks': [
    { follows: SORT_DISKS, swap: [CLOUD_INIT, '', 'disk {', `${CLOUD_INIT}\ndisk {`] },
  ],
  'telmate-efidisk-declared-late': [
    {
      follows: {
        'telmate/firmware-drive-replaces': 'Remove the block',
        'core/forced-replacement': 'remove the setting',
        'telmate/template-drive-lost': 'Declare no efidisk',
      },
      swap: ['efidisk { storage = "local-zfs" efitype = "4m" }', ''],
    },
  ],
  'telmate-efidisk-read-after-upgrade': [
    {
      follows: {
        'telmate/firmware-drive-replaces': 'Use 3.0.2-rc07',
        'telmate/template-drive-lost': 'avoid 3.0.2-rc08',
      },
      pin: '3.0.2-rc07',
    },
    { follows: { 'core/forced-replacement': PASTE }, add: '$HCL' },
  ],
  'telmate-hidden-disk-declared-small': [
    {
      follows: { 'core/volume-lost': PASTE },
      swap: ['disk { slot = "scsi1" type = "disk" storage = "ceph" size = "10G" format = "raw" }', '$HCL'],
    },
  ],
  'telmate-ipconfig-forces-replacement': [
    {
      follows: {
        'core/forced-replacement': 'ipconfig0 = "ip=192.0.2.53/24,gw=192.0.2.1"',
        'telmate/qemu-os': 'qemu_os = "other"',
      },
      swap: ['192.0.2.254', '192.0.2.1', '"l26"', '"other"'],
    },
  ],
  'telmate-lxc-mountpoint-removed': [{ follows: { 'telmate/mount-point-removed': PASTE }, add: '$HCL' }],
  'telmate-lxc-started-twice': [{ follows: { 'telmate/started-twice': '3.0.1-rc8 or later' }, pin: '3.0.1-rc8' }],
  'telmate-nic-rate-throttled': [
    { follows: { 'telmate/nic-rate-throttled': 'Remove rate' }, swap: ['rate = 100', ''] },
  ],
  'telmate-nics-trade-macs': [
    { follows: { 'telmate/nic-blocks-shifted': 'Order the blocks by id' }, swap: [SECOND_NIC, ''], add: SECOND_NIC },
  ],
  'telmate-node-moved': [
    {
      follows: { 'telmate/node-changed': 'list every allowed node in target_nodes' },
      swap: ['target_node = "pve1"', 'target_nodes = ["pve1", "pve2"]'],
    },
  ],
  'telmate-qcow2-cloudinit-remade': [
    {
      follows: { 'telmate/cloud-init-drive-remade': 'ignore = true in its slot' },
      swap: ['cloudinit { storage = "nfs" }', 'ignore = true'],
    },
  ],
  'telmate-rc08-reboot-refused': [
    {
      follows: { 'telmate/restart-refused': 'vm_state in place of power_state' },
      pin: '3.0.2-rc07',
      swap: ['power_state', 'vm_state'],
    },
  ],
  'telmate-rc1-cicustom-is-not-enough': [{ follows: SET_STORAGE, add: 'ciuser = "ubuntu"' }],
  'telmate-rc1-clone-loses-cloudinit': [{ follows: SET_STORAGE, add: 'cloudinit_cdrom_storage = "local-lvm"' }],
  'telmate-rc1-clone-wrong-bus': [
    { follows: { 'telmate/template-drive-lost': 'Declare each disk of the template' }, swap: pasteBefore('virtio {') },
  ],
  'telmate-rc1-disk-blocks-ignored': [
    {
      follows: { 'telmate/drive-removed': PASTE, 'telmate/disk-blocks-ignored': 'Write the drives in a disks block' },
      swap: ['disk { type = "scsi" storage = "ceph" size = "20G" }', '$HCL'],
    },
    {
      follows: {
        'telmate/hidden-drive-removed': 'go back to 2.9.14',
        'telmate/cloud-init-drive-missing': 'go back to 2.9.14',
      },
      pin: '2.9.14',
    },
  ],
  'telmate-tainted-replacement': [
    {
      follows: {
        'core/tainted': 'terraform untaint',
        'telmate/qemu-os': 'qemu_os = "other"',
        'telmate/sshkeys-whitespace': 'trimspace()',
      },
      steps: [{ run: ['untaint', 'proxmox_vm_qemu.server[0]'] }],
      swap: ['"Linux"', '"other"', '<<EOF ${var.key} EOF', 'trimspace(var.key)'],
    },
  ],
  'telmate-template-renamed': [
    { follows: { 'core/forced-replacement': 'clone = "ubuntu-cloud"' }, swap: ['= var.template', '= "ubuntu-cloud"'] },
  ],
  'telmate-undeclared-disk-hidden': [{ follows: { 'telmate/hidden-drive-removed': PASTE }, add: '$HCL' }],
  'telmate-undeclared-disk-shown': [{ follows: { 'telmate/drive-removed': PASTE }, swap: pasteBefore('scsi0 {') }],
  'telmate-upgrade-hidden-balloon': [
    { follows: { 'telmate/hidden-settings-sent': 'balloon = 2048' }, add: 'balloon = 2048' },
  ],
};
