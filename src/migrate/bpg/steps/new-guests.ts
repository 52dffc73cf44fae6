import { attributeOf, contentsAt, setAttribute } from '../../../hcl/edit/body.ts';
import { has } from '../../../providers/bpg/releases.ts';
import { GIBIBYTE } from '../../../pve/size.ts';
import { blockIn, blocksIn, stringIn, stringsIn, type JsonObject } from '../../../util/json.ts';
import type { Message } from '../../engine/report.ts';
import type { Instance, Step } from '../../engine/route.ts';
import { type GuestSite, sitesIn, guestSites } from '../../engine/site.ts';
import { expressionFor } from '../../engine/values/lookup.ts';
import { isCurrent } from './match.ts';

/** Until 0.74.1 a new disk on a file storage was qcow2 unless the HCL said otherwise. Now it is raw. */
export const diskFormat: Step = {
  id: 'bpg/disk-format',
  migrate(vm) {
    for (const disk of has(vm.source, 'defaultsToQcow2') ? contentsAt(vm.block, ['disk']) : []) {
      const choices = sitesIn(vm.sites, disk).flatMap((site) => {
        const format = site.instance?.facts?.drives.get(stringIn(site.value('interface')) ?? '')?.format;
        return format ? [{ site, value: format === 'raw' ? null : format }] : [];
      });
      if (attributeOf(disk, 'file_format') || !choices.some(({ value }) => value)) continue;
      const format = expressionFor(vm, choices, { name: 'file_format' });
      if (format) setAttribute(disk, 'file_format', format, attributeOf(disk, 'datastore_id'));
    }
  },
};

function roundedDisks({ cluster, instance: { guest } }: GuestSite, stored: JsonObject): Message[] {
  const clone = blockIn(stored.clone);
  const template = clone && (cluster.get(Number(clone.vm_id)) ?? guest);
  return blocksIn(stored.disk).flatMap(({ interface: slot, size }) => {
    const bytes = template?.drives.get(stringIn(slot) ?? '')?.bytes ?? 0;
    if (bytes <= Number(size) * GIBIBYTE) return [];
    return {
      message: `${stringIn(slot)} is declared as ${Number(size)} GiB, which is less than the template's disk. A new clone would FAIL.`,
      help: `Set its size to ${Math.ceil(bytes / GIBIBYTE)} and apply, before the VM is ever replaced.`,
    };
  });
}

function sizedBindMounts({ guest }: Instance, stored: JsonObject): Message[] {
  return blocksIn(stored.mount_point).flatMap(({ volume, size }, number) => {
    if (!size || !stringIn(volume)?.startsWith('/')) return [];
    return {
      message: `The bind mount mp${number} has a size in Proxmox, so the HCL must have it too. With it, a new container would FAIL.`,
      help: `Delete the size from mp${number} in /etc/pve/lxc/${guest?.vmid}.conf, and then from the HCL. Either alone plans a replacement.`,
    };
  });
}

function blankKeys({ guest }: Instance, stored: JsonObject): Message[] {
  if (stringsIn(blockIn(blockIn(stored.initialization)?.user_account)?.keys)[0] !== '') return [];
  return [
    {
      message:
        'Proxmox holds a blank SSH key, which bpg reads as keys = [""]. A new VM would have that as a standing diff.',
      help: `Run \`qm set ${guest?.vmid} --delete sshkeys\`, and then delete the keys from the HCL.`,
    },
  ];
}

/** Telmate 3.x leaves some even on a VM that was installed from an ISO. */
function settingsWithoutDrive({ facts }: Instance, stored: JsonObject): Message[] {
  if (blockIn(stored.initialization)?.datastore_id !== '') return [];
  const keys = Object.keys(facts?.entries ?? {}).filter((key) =>
    /^(ci|ipconfig|nameserver|searchdomain|sshkeys)/.test(key),
  );
  return [
    {
      message: `The VM has cloud-init settings (${keys.join(', ')}) but no cloud-init drive, so the HCL must say datastore_id = "". With that, a new VM would FAIL.`,
      help: `They have no effect. Run \`qm set ${facts?.vmid} --delete ${keys.join()}\`, and delete the initialization block, before the VM is ever replaced.`,
    },
  ];
}

/** Where the only HCL that matches a guest would not make another like it. */
export const newGuests: Step = {
  id: 'bpg/new-guests',
  migrate(resource) {
    for (const site of guestSites(resource)) {
      const { instance } = site;
      if (!instance.facts || isCurrent(instance, resource)) continue;
      const stored = resource.readBack(site);
      const traps = [
        ...roundedDisks(site, stored),
        ...sizedBindMounts(instance, stored),
        ...[...settingsWithoutDrive(instance, stored), ...blankKeys(instance, stored)].slice(0, 1),
      ];
      for (const trap of traps) resource.warn({ instance, ...trap });
    }
  },
};
