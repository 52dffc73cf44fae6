import type { Release } from '../../providers/releases.ts';
import { telmate } from '../../providers/telmate/provider.ts';
import { has } from '../../providers/telmate/releases.ts';
import type { Guest } from '../../pve/guest.ts';
import { busOf } from '../../pve/volumes.ts';
import { stringIn, type JsonObject } from '../../util/json.ts';
import { setInProxmox } from '../engine/node-commands.ts';
import { containerFields, vmFields } from '../telmate/fields.ts';
import { targetWhere } from '../telmate/other-target.ts';
import { cannotBeDeclared, harmlessFirstUpdate } from '../telmate/steps/match-vm.ts';
import { networkIds } from '../telmate/steps/network-ids.ts';
import { unknownOption, unreadableSettings } from '../telmate/steps/unreadable-settings.ts';
import type { Adopter, Description, Ignored, Subject } from './adopter.ts';

const OR_BPG = ', or use --to bpg, which leaves it alone';
/** A new guest works these out. */
const UNWRITTEN = /^(id|smbios\.uuid|mountpoint\.file|network\.type)$/;

/** Keys for which a refresh makes up a value that every update then sends, with what PVE takes their absence to mean. */
function madeUpBy(release: Release, kind: Guest['kind']): Record<string, string> {
  if (kind === 'container') return { cpuunits: '100' };
  return { cpu: 'kvm64', ...(has(release, 'readsUnsetOnbootAsOn') && { onboot: '0' }) };
}

function refuseMadeUp({ guest, instance, context, report }: Subject): void {
  for (const [key, meant] of Object.entries(madeUpBy(context.target, guest.kind))) {
    if (key in guest.entries) continue;
    report.block({
      message: `Proxmox has no ${key} for the guest. Telmate reads that as its own default, which is not Proxmox's, and every update sends it.`,
      ...setInProxmox(instance, context.target, { [key]: meant }, `, which is what Proxmox assumes now${OR_BPG}`),
    });
  }
}

/** The drives of a VM, with the slots ignored whose drive an update would make anew, or has a `wwn`, which no refresh reads. */
function drivesOf({ guest, context: { target, schema }, report }: Subject): JsonObject {
  const slots = [...guest.drives.values()].filter(
    (drive) => busOf(drive.slot) && (cannotBeDeclared(drive, false) || drive.options.wwn),
  );
  if (slots.length === 0) return {};
  const drives = new Map(guest.drives);
  for (const { slot } of slots) {
    drives.set(slot, { slot, kind: 'ignored', options: {} });
    if (has(target, 'canIgnoreSlots')) continue;
    report.block({
      message: `Declared for ${target.version}, the drive on ${slot} would be misread or recreated.`,
      help: `Use ${targetWhere((release) => has(release, 'canIgnoreSlots'))}, which can ignore a slot.`,
    });
  }
  return { disks: telmate.stored({ release: target, schema, guest: { ...guest, drives } }).disks };
}

function describeVm(subject: Subject, stored: JsonObject): JsonObject {
  const { guest, instance, context, report } = subject;
  networkIds.check?.(instance, report, context);
  if (guest.entries.template === '1')
    report.block({ message: 'Telmate cannot describe a VM that is a template.', help: 'Use --to bpg.' });
  if (guest.entries.cipassword && has(context.target, 'sendsEmptyValues')) {
    report.block({
      path: 'cipassword',
      message:
        'The VM has a cloud-init password, which Proxmox does not reveal. Without it in the HCL, Telmate deletes it at every update.',
      ...setInProxmox(instance, context.target, { cipassword: null }, ` if you can do without it${OR_BPG}`),
    });
  }
  return {
    ...stored,
    ...drivesOf(subject),
    ...(has(context.target, 'sendsEmptyValues') && harmlessFirstUpdate(instance)),
  };
}

/**
 * A refresh fails on an option that it has no attribute for, and misses the devices after a gap. It reads neither kind
 * while the state has none, and an update sends them only when their blocks change.
 */
function describeContainer({ guest, context }: Subject, stored: JsonObject): Description {
  const ignored = Object.entries({ mountpoint: 'mp', network: 'net' }).flatMap(([type, prefix]): Ignored[] => {
    const keys = Object.keys(guest.entries).filter((key) => new RegExp(`^${prefix}\\d+$`).test(key));
    const gap = [...keys.keys()].find((number) => !keys.includes(prefix + number));
    const unknown = unknownOption(
      context.schema,
      type,
      keys.map((key) => guest.entries[key]),
    );
    if (unknown) return [{ path: [type], why: `Telmate fails to read the option ${unknown}.` }];
    return gap === undefined ? [] : [{ path: [type], why: `There is no ${prefix}${gap}, and Telmate misreads a gap.` }];
  });
  const values = { ...stored, ...Object.fromEntries(ignored.map(({ path }) => [String(path[0]), []])) };
  if (guest.entries.tags?.trim() === '')
    ignored.push({ path: ['tags'], why: 'Proxmox holds a blank tag, which Telmate reads but does not accept.' });
  return { values, ignored };
}

/** A refresh reads these, so with them ignored every update sends what the guest has. */
const haArguments = ({ context }: Subject): string[] =>
  ['hastate', 'hagroup'].filter((name) => context.schema.attributes.has(name));

export const telmateAdopter: Adopter = {
  fields: (kind, release) => (kind === 'vm' ? vmFields : containerFields)(release),
  describe(subject, stored) {
    const { guest, instance, context, report } = subject;
    refuseMadeUp(subject);
    unreadableSettings.check?.(instance, report, context);
    const { values, ignored } =
      guest.kind === 'vm' ? { values: describeVm(subject, stored), ignored: [] } : describeContainer(subject, stored);
    const why = 'The guest facts did not tell its settings for high availability.';
    const ha = guest.isUnderHa && !guest.ha ? haArguments(subject).map((name) => ({ path: [name], why })) : [];
    return { values, ignored: [...ignored, ...ha] };
  },
  placementOf(subject) {
    const power = has(subject.context.target, 'namesPowerState') ? 'power_state' : 'vm_state';
    return [subject.guest.kind === 'vm' ? power : 'start', 'pool', ...haArguments(subject)];
  },
  written(dotted, value) {
    if (UNWRITTEN.test(dotted) || (dotted === 'qemu_os' && value === 'other')) return undefined;
    if (dotted === 'tags' && !stringIn(value)?.trim()) return undefined;
    // A volume's own name would give a new container the old one's volume.
    return dotted === 'mountpoint.volume' && !stringIn(value)?.startsWith('/') ? undefined : value;
  },
  // A CD drive's block with nothing in it counts as no block.
  fillerOf: (dotted, release) =>
    dotted.endsWith('.cdrom') && has(release, 'skipsEmptyCdrom') ? { passthrough: false } : {},
  login: [
    'Set PM_API_URL, PM_API_TOKEN_ID and PM_API_TOKEN_SECRET in the environment.',
    'For a self-signed certificate, also set PM_TLS_INSECURE=true.',
  ],
};
