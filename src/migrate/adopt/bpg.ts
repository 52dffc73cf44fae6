import { has } from '../../providers/bpg/releases.ts';
import { MASKED_PASSWORD } from '../../providers/codecs.ts';
import { writtenOptions } from '../../pve/settings.ts';
import { type AttributePath, isWithin, valueAt } from '../../util/attribute-path.ts';
import { blockIn, type JsonObject, stringIn } from '../../util/json.ts';
import { containerFields, vmFields } from '../bpg/fields.ts';
import { limitsReached } from '../bpg/steps/limits.ts';
import { unmanaged } from '../telmate-to-bpg/steps/high-availability.ts';
import type { Adopter, Ignored, Subject } from './adopter.ts';

const PASSWORD = ['initialization', 0, 'user_account', 0, 'password'];
/** A new guest works these out. A refresh stores stars for the password, and then plans no change of it. */
const UNWRITTEN = /^(id|mac_addresses|smbios\.uuid|initialization\.(file_format|user_account\.password))$/;

/** bpg sends only what is edited, so what it cannot say is safe for as long as nothing edits it. */
function beyondLimits({ guest, instance, context, report }: Subject, stored: JsonObject): Ignored[] {
  const limits = limitsReached({ guest, stored, instance, target: context.target, ignores: () => false });
  return limits.flatMap(({ unsaid = [], message, ...wayOut }) => {
    if (unsaid.length === 0) report.block({ message, ...wayOut });
    return unsaid.map((path) => ({ path, why: message.replace(/ Undeclared.*/, '') }));
  });
}

function unrevealed({ guest, context: { target } }: Subject, stored: JsonObject): Ignored[] {
  const ignored: Ignored[] = [];
  if (guest.kind === 'container' && blockIn(stored.operating_system)) {
    const why = 'Proxmox does not record the template that a container was made from.';
    ignored.push({ path: ['operating_system', 0, 'template_file_id'], why, isWritten: true });
  }
  if (guest.kind === 'container' && blockIn(stored.disk)?.size === 0)
    ignored.push({ path: ['disk', 0, 'size'], why: 'rootfs is smaller than 1 GiB, which bpg cannot declare.' });
  const notes = stringIn(stored.description) ?? '';
  if (/^\s|\r\n|[^\S\n]\n*$|\n\n$/.test(notes))
    ignored.push({ path: ['description'], why: 'bpg would change its line ends, or the white space around it.' });
  if (guest.entries.env && 'environment_variables' in stored)
    ignored.push({ path: ['environment_variables'], why: 'They may hold a secret, so they stay in Proxmox.' });
  if (/^(none|cdrom)$/.test(stringIn(blockIn(stored.cdrom)?.file_id) ?? '') && !has(target, 'acceptsEmptyCdrom'))
    ignored.push({ path: ['cdrom'], why: 'This release of bpg cannot declare a CD drive that has no image.' });
  return ignored;
}

/** Where PVE has nothing, older releases read a blank that no HCL can say, and would restart the VM to set their default. */
function readAsBlank({ guest, context: { target } }: Subject, stored: JsonObject): Ignored[] {
  if (guest.kind !== 'vm') return [];
  const { keyboard, agent, vga = '', arch } = guest.entries;
  const inBlock = (type: string, name: string): AttributePath => (blockIn(stored[type]) ? [type, 0, name] : [type]);
  const display = writtenOptions('vga', vga);
  const paths = [
    has(target, 'readsUnsetAsBlank') && !keyboard && ['keyboard_layout'],
    has(target, 'readsUnsetAsBlank') && agent && !writtenOptions('agent', agent).type && inBlock('agent', 'type'),
    has(target, 'readsUnsetVgaAsBlank') && !(display.type && display.memory) && ['vga'],
    !has(target, 'leavesArchitecture') && !arch && inBlock('cpu', 'architecture'),
  ];
  const why = 'Proxmox has its default here. This release of bpg reads that as a value that HCL cannot say.';
  return paths.flatMap((path) => (path ? [{ path, why }] : []));
}

export const bpgAdopter: Adopter = {
  fields: (kind, release) => (kind === 'vm' ? vmFields : containerFields)(release),
  describe(subject, stored) {
    const { guest } = subject;
    const ignored = [...beyondLimits(subject, stored), ...unrevealed(subject, stored), ...readAsBlank(subject, stored)];
    const isEditable = !ignored.some(({ path }) => isWithin(PASSWORD, path));
    if (
      isEditable &&
      valueAt(stored, PASSWORD) === MASKED_PASSWORD &&
      has(subject.context.target, 'sendsMaskedPassword')
    ) {
      subject.report.warn({
        message: 'With this release, an edit of the initialization block sets the cloud-init password to ten stars.',
        help: 'Run `tfpx upgrade --to bpg` before you edit that block.',
      });
    }
    if (guest.ha ?? guest.isUnderHa) subject.report.warn(unmanaged({ ha: { state: 'started' }, ...guest }));
    return { values: stored, ignored };
  },
  placementOf: () => ['started'],
  written(dotted, value, block, release) {
    if (UNWRITTEN.test(dotted) || (dotted === 'initialization.upgrade' && value === true)) return undefined;
    if (dotted.endsWith('.file_format')) return value === 'raw' && !has(release, 'defaultsToQcow2') ? undefined : value;
    if (dotted === 'disk.path_in_datastore') return block.datastore_id === '' ? value : undefined;
    // A volume's own name would give a new container the old one's volume.
    return dotted === 'mount_point.volume' && typeof value === 'string' ? value.replace(/^([^/:]+):.*/, '$1') : value;
  },
  login: [
    'Set PROXMOX_VE_ENDPOINT and PROXMOX_VE_API_TOKEN in the environment.',
    'For a self-signed certificate, also set PROXMOX_VE_INSECURE=true.',
  ],
};
