import { attributeOf, blocksOf, isDynamic } from '../../hcl/edit/body.ts';
import type { DraftBlock } from '../../hcl/edit/draft.ts';
import { argument, literalText } from '../../hcl/edit/source-text.ts';
import type { Expression } from '../../hcl/syntax.ts';
import { childrenOf } from '../../hcl/walk.ts';
import { stringsIn, type Json } from '../../util/json.ts';
import { defaults, fieldsOf, sameWhen, type Field } from '../engine/values/fields.ts';

export const HIDDEN_PASSWORD = '**********';

const REPLACES: Field = {
  unapplied: 'The next plan would replace the guest. Put back what the state has, or add it to ignore_changes.',
};

const sameElements: Field['same'] = (declared, stored) =>
  stringsIn(declared).sort().join('\n') === stringsIn(stored).sort().join('\n');

const hasInputs = (expression: Expression): boolean =>
  expression.kind === 'variable' || childrenOf(expression).some(hasInputs);

/** Other spellings of an attribute that has inputs. A constant is simply written anew. */
function respelled(name: string, spellings: (text: string) => string[]): Field {
  return {
    like(_, body) {
      const attribute = attributeOf(body, name);
      return attribute && hasInputs(attribute.expression) ? spellings(argument(attribute.text)) : [];
    },
  };
}

/** For an input that is null, where the old provider had another default. */
const orElse = (name: string, ...values: Json[]): Field =>
  respelled(name, (text) => values.map((value) => `coalesce(${text}, ${literalText(value)})`));

/** A cloud-init drive is usually where the disks are, and then moves with them. */
function diskStorages(resource: DraftBlock): string[] {
  const disks = blocksOf(resource, 'disk').filter((disk) => !isDynamic(disk));
  return disks.flatMap((disk) => attributeOf(disk, 'datastore_id')?.text ?? []);
}

const COMMON: Record<string, Field> = {
  ...defaults({ started: true, timeout_clone: 1800, timeout_create: 1800 }),
  ...defaults({ order: -1, up_delay: -1, down_delay: -1 }, 'startup.'),
  ...defaults({ dedicated: 512 }, 'memory.'),
  ...defaults({ cores: 1 }, 'cpu.'),
  'clone.{full}': { default: true },
  '{clone,clone.*}': REPLACES,
  cpu: { after: ['agent', 'clone', 'operating_system'] },
  '{memory,operating_system}': { after: ['cpu'] },
  'cpu.units': { alwaysWritten: true },
  description: {
    same: sameWhen((text) => text.trim().replaceAll('\r\n', '\n')),
    after: ['name'],
    ...orElse('description', 'Managed by Terraform.'),
  },
  tags: {
    same: sameElements,
    ...respelled('tags', (tags) => [`distinct([for tag in ${tags} : lower(tag)])`]),
  },
  '{startup,initialization.dns,initialization.ip_config,initialization.ip_config.*}': { droppedIfAbsent: true },
  '*.mac_address': { keptIfOmitted: true, ...respelled('mac_address', (mac) => [`upper(${mac})`]) },
  '{network_device,network_interface}.bridge': { default: 'vmbr0' },
  '{network_device,network_interface}.enabled': { default: true },
};

export const VM_FIELDS = fieldsOf({
  ...COMMON,
  ...defaults({
    acpi: true,
    bios: 'seabios',
    delete_unreferenced_disks_on_destroy: true,
    keyboard_layout: 'en-us',
    on_boot: true,
    purge_on_destroy: true,
    reboot_after_update: true,
    scsi_hardware: 'virtio-scsi-pci',
    tablet_device: true,
    timeout_stop_vm: 300,
  }),
  'timeout_{migrate,move_disk,reboot,shutdown_vm,start_vm}': { default: 1800 },
  ...defaults({ timeout: '15m', type: 'virtio' }, 'agent.'),
  ...defaults({ type: 'std', allow_smt: true }, 'amd_sev.'),
  ...defaults({ device: 'intel-hda', driver: 'spice', enabled: true }, 'audio_device.'),
  ...defaults({ sockets: 1, type: 'qemu64' }, 'cpu.'),
  ...defaults({ aio: 'io_uring', backup: true, cache: 'none', discard: 'ignore', replicate: true }, 'disk.'),
  ...defaults({ memory: 16, type: 'std' }, 'vga.'),
  ...defaults({ action: 'none', model: 'i6300esb' }, 'watchdog.'),
  '{disk,efi_disk,tpm_state,initialization}.datastore_id': { default: 'local-lvm' },
  cdrom: { after: ['memory', 'cpu'] },
  'cdrom.interface': { default: 'ide3' },
  'clone.retries': { default: 1 },
  'efi_disk.type': { default: '2m' },
  'network_device.model': { default: 'virtio' },
  'numa.policy': { default: 'preferred' },
  'operating_system.type': { default: 'other' },
  'serial_device.device': { default: 'socket' },
  'tpm_state.version': { default: 'v2.0' },
  'virtiofs.cache': { default: 'auto' },

  '{agent,cdrom,disk.speed,initialization,initialization.user_account,operating_system}': { droppedIfAbsent: true },
  '{network_device,vga,initialization.interface}': { keptIfOmitted: true },
  '{pool_id,initialization.interface}': { keptIfOmitted: true, same: (declared) => declared === '' },
  '{on_boot,started,scsi_hardware}': { after: ['migrate', 'node_name'] },
  on_boot: orElse('on_boot', false),
  scsi_hardware: orElse('scsi_hardware', 'lsi'),
  hotplug: { same: sameWhen((text) => text.split(',').sort().join()) },
  'cpu.type': orElse('type', 'host'),
  'cpu.architecture': { remark: 'as in Proxmox; only root@pam with a password may set it' },
  disk: { identity: 'interface', after: ['memory', 'cpu'] },
  'disk.{size,file_format,path_in_datastore}': { alwaysWritten: true },
  'disk.file_id': REPLACES,
  'disk.replicate': orElse('replicate', false),
  '{numa}': { identity: 'device' },
  'hostpci.rombar': orElse('rombar', true),
  'initialization.datastore_id': { like: ({ block }) => diskStorages(block) },
  'initialization.*_data_file_id': { alwaysWritten: true },
  'initialization.user_account.keys': respelled('keys', (keys) => [
    `[for key in ${keys} : trimspace(key)]`,
    `compact([for key in ${keys} : trimspace(key)])`,
    `split("\\n", trimspace(join("\\n", ${keys})))`,
  ]),
  'initialization.user_account.password': { same: (_, stored) => stored === HIDDEN_PASSWORD },
});

export const CONTAINER_FIELDS = fieldsOf({
  ...COMMON,
  ...defaults({ start_on_boot: true, timeout_delete: 60, timeout_start: 300, timeout_update: 1800 }),
  ...defaults({ enabled: true, tty_count: 2, type: 'tty' }, 'console.'),
  ...defaults({ datastore_id: 'local', size: 4 }, 'disk.'),
  'cpu.architecture': { default: 'amd64' },
  'device_passthrough.mode': { default: '0660' },
  'mount_point.replicate': { default: true },
  'operating_system.type': { default: 'unmanaged' },

  '{pool_id,operating_system.template_file_id,initialization.user_account,initialization.user_account.*}': REPLACES,
  '{start_on_boot,started}': { after: ['unprivileged', 'node_name'] },
  start_on_boot: orElse('start_on_boot', false),
  started: orElse('started', false),
  'disk.mount_options': { same: sameElements },
  'mount_point.path': { same: sameWhen((text) => text.replace(/^\//, '')) },
  // The name of a storage stands for any volume on it.
  'mount_point.volume': { same: sameWhen((text) => text.split(':')[0]) },
});

export const POOL_FIELDS = fieldsOf({ comment: orElse('comment', 'Managed by Terraform.'), pool_id: REPLACES });
