import { BPG } from '../../providers/bpg/releases.ts';
import { TELMATE } from '../../providers/telmate/releases.ts';
import { say } from '../../rules/phrase.ts';
import { bpgIssue, telmateIssue, type KnownError } from '../known-error.ts';

const DISKS = ['disk', 'disks', 'rootfs'];

export const STORAGE: readonly KnownError[] = [
  {
    id: 'volume-id',
    pattern:
      /unable to parse (?:volume ID|\w{1,20} volume name)|Only root can pass arbitrary filesystem paths|to be a valid file identifier/i,
    cause:
      'A file or volume is not named as STORAGE:TYPE/FILE. Proxmox VE takes anything else for a path on the node, so logging in as root does not help.',
    fix: 'Write the whole volume id, as "pvesm list STORAGE" prints it: local:iso/debian.iso, local:vztmpl/debian.tar.zst or local:snippets/user.yaml.',
    left: 'depends',
    at: [
      'iso',
      'ostemplate',
      'cicustom',
      'operating_system.template_file_id',
      'cdrom.file_id',
      'disk.file_id',
      ...DISKS,
    ],
    variants: [
      {
        provider: 'bpg',
        releases: { before: '0.66.0' },
        when: /updating container/,
        cause:
          'This release also sends a bad volume id itself, when a mount point is added to a container that exists.',
        fix: 'Check the volume ids too: each is STORAGE:TYPE/FILE.',
      },
    ],
    report: telmateIssue(630),
  },
  {
    id: 'template-on-other-node',
    pattern: /can't clone (?:VM )?to (?:non-shared storage|node)|unable to find configuration file for/,
    stage: 'apply',
    cause:
      'The template is not on the node where it was sought, or its disks are on storage that only its own node has.',
    fix: 'Keep the template on shared storage, or have one on each node, each with its own name and id.',
    left: 'nothing',
    at: ['clone', 'clone_id'],
    variants: [
      {
        provider: 'bpg',
        fix: say`Check {clone.vm_id}, and set {clone.node_name} to the template's node. Or keep a template on each node.`,
      },
    ],
    report: telmateIssue(536),
  },
  {
    id: 'storage-missing',
    pattern: /storage '.{0,100}' (?:does not exists?|is not available on node|is disabled)/,
    stage: 'apply',
    cause: 'The node has no active storage of this name.',
    fix: 'Use a name that "pvesm status" lists on that node.',
    left: 'depends',
    at: DISKS,
    variants: [
      {
        provider: 'bpg',
        when: /'local-lvm'/,
        cause: say`The node has no local-lvm. It is the default {datastore_id} of each disk, of the EFI disk, of the TPM and of the cloud-init drive.`,
        fix: say`Set {datastore_id} in every one of {disk}, {efi_disk}, {tpm_state} and {initialization}.`,
        at: ['initialization', 'efi_disk', 'disk'],
      },
    ],
    report: bpgIssue(1823),
  },
  {
    id: 'format-unsupported',
    pattern: /unsupported format '/,
    stage: 'apply',
    cause: 'LVM-thin, ZFS and Ceph hold raw disks only.',
    fix: say`Set the disk's format to raw: {file_format = "raw"} for bpg, and format for Telmate.`,
    left: 'depends',
    at: ['disk.file_format', 'disk.format', ...DISKS],
    variants: [
      {
        provider: 'bpg',
        releases: BPG.defaultsToQcow2,
        cause: 'This release makes a new disk qcow2 by default, and LVM-thin, ZFS and Ceph hold raw disks only.',
        fix: say`Or set {file_format = "raw"} on the disk.`,
      },
    ],
    report: bpgIssue(845),
  },
  {
    id: 'volume-exists',
    pattern:
      /Logical Volume .{1,200} already exists|dataset already exists|disk image '.{1,300}' already exists|rbd.{0,200}(?:already exists|File exists)/i,
    stage: 'apply',
    cause: 'The storage holds a volume of this name already, most often from a guest that had the same id.',
    fix: 'Find it with "pvesm list STORAGE --vmid ID". If no guest uses it and you do not need its data, remove it with "pvesm free VOLUME". Or give the guest another id.',
    left: 'depends',
    variants: [
      {
        when: /-cloudinit/,
        cause:
          'A new cloud-init drive was asked for while its volume exists: the VM has the drive already, perhaps in another slot, or the volume is left from an earlier VM with this id.',
        fix: 'Look for it with "qm config ID". If the VM has it, declare it in that slot and on that storage. If not, remove it with "pvesm free VOLUME": Proxmox VE fills a new one at the next start.',
        at: ['initialization', 'cloudinit_cdrom_storage', ...DISKS],
      },
    ],
  },
  {
    id: 'storage-full',
    pattern:
      /no space left on device|insufficient free space|: out of space|free space in thin pool .{0,100}reached threshold/i,
    stage: 'apply',
    cause: 'A storage of the node has too little free space for this volume or file.',
    fix: 'See which with "pvesm status" and "df -h" on the node. Free some space, or choose another storage.',
    left: 'depends',
    at: DISKS,
  },
  {
    id: 'volume-missing',
    pattern: /volume \S{1,300} does not exist|qemu-img resize.{0,400}got timeout|no such logical volume/,
    stage: 'apply',
    cause: 'The volume is not there, or not yet: after a clone, NFS or a slow disk can lag behind the task.',
    fix: 'Look for it with "pvesm list STORAGE". If it is there now, try again with fewer guests at once, and clone on the node that holds the template.',
    left: 'tainted',
    at: DISKS,
    variants: [
      {
        when: /:(?:iso|vztmpl|snippets|import)\//,
        cause: 'The file is not on that storage. Storage that is not shared has its own files on each node.',
        fix: "Put the file on the guest's node, or correct its name.",
        left: 'depends',
        at: ['iso', 'ostemplate', 'cicustom', 'operating_system', 'cdrom', 'initialization'],
      },
      {
        provider: 'telmate',
        releases: { from: '3.0.2-rc09' },
        when: /does not exist/,
        cause: "The provider makes up the name of a clone's volume, and gets it wrong for qcow2 on LVM.",
        fix: 'Stay on 3.0.2-rc07.',
      },
      {
        provider: 'telmate',
        releases: TELMATE.rebuildsVolumeNames,
        when: /does not exist/,
        cause:
          "The provider rebuilds a volume's name from the guest's id and the format, which is wrong for a volume that is named otherwise.",
      },
      {
        provider: 'bpg',
        releases: { before: '0.89.1' },
        when: /does not exist/,
        cause: 'The provider resizes the disk right after the clone, and does not retry when the storage lags behind.',
      },
    ],
    report: bpgIssue(1599),
  },
  {
    id: 'disk-shrunk',
    pattern: /shrinking disks is not supported|Cannot shrink|unable to shrink disk/i,
    stage: 'apply',
    cause: 'The size is below that of the disk, the template or the image, and Proxmox VE never shrinks a disk.',
    fix: 'Set the size to at least what the disk has now.',
    left: 'tainted',
    at: ['disk.size', ...DISKS],
    report: bpgIssue(1351),
  },
  {
    id: 'disk-not-owned',
    pattern: /it is not owned by this VM/,
    provider: 'bpg',
    stage: 'apply',
    cause: "The provider resizes or moves only a volume that is named for this VM. A linked clone's disk is not.",
    fix: say`Run "qm disk resize" or "qm disk move" on the node, and write the same value in the {configuration}.`,
    left: 'tainted',
    at: ['disk'],
  },
  {
    id: 'disk-detached',
    pattern: /Defined disk interface not supported\. Interface was ,/,
    provider: 'bpg',
    stage: 'apply',
    cause:
      'A disk was detached or deleted in Proxmox VE. The provider has made an empty one in its slot, and no later run shows that.',
    fix: 'Find the old volume among the unused disks in "qm config VMID", and attach it again in place of the empty one.',
    left: 'tainted',
    at: ['disk'],
  },
  {
    id: 'boot-disk-removed',
    pattern: /cannot delete boot disk/,
    provider: 'bpg',
    stage: 'apply',
    cause: say`The update removes a disk that is in the boot order, because its {disk block} is gone or has another interface.`,
    fix: say`Put the {disk block} back. If you mean to remove the disk, take it out of {boot_order} in a run of its own first.`,
    left: 'tainted',
    at: ['boot_order', 'disk'],
  },
  {
    id: 'efi-disk-resized',
    pattern: /resizing of efidisks/,
    provider: 'bpg',
    stage: 'apply',
    cause: "The EFI disk's type differs from that of the template, and an EFI disk cannot be resized.",
    fix: say`Give {efi_disk.type} the template's value, or leave {efi_disk} out.`,
    left: 'tainted',
    at: ['efi_disk'],
    variants: [
      {
        provider: 'bpg',
        releases: { before: '0.53.1' },
        cause: 'This release tries to resize the EFI disk of a clone that declares one.',
      },
    ],
    report: bpgIssue(759),
  },
  {
    id: 'drive-not-hotplugged',
    pattern: /hotplug problem|unable to change media type/,
    stage: 'apply',
    cause: 'The update changes a device that the running VM cannot give up. The change stays pending.',
    fix: 'Read the pending changes with "qm pending VMID" before the VM restarts: one may swap a disk. Undo it with "qm set VMID --revert KEY", or restart the VM if you meant it.',
    left: 'tainted',
    at: DISKS,
    variants: [
      {
        provider: 'bpg',
        releases: { before: BPG.importsOnUpdateAgain.before, from: BPG.importsOnUpdate.from },
        when: /can't unplug bootdisk/,
        cause: say`Some of these releases import the image again when a disk with {import_from} is edited. The next restart then boots a fresh disk.`,
        fix: 'First undo the pending change with "qm set VMID --revert KEY".',
      },
      {
        provider: 'bpg',
        releases: { before: '0.99.0' },
        when: /media type/,
        cause: 'This release sends the cloud-init drive again with an update, which a running VM refuses.',
      },
    ],
    report: bpgIssue(2060),
  },
];
