import { attributeOf, blocksOf } from '../../../hcl/edit/body.ts';
import { telmate } from '../../../providers/telmate/provider.ts';
import { has } from '../../../providers/telmate/releases.ts';
import { declaredDrives } from '../../../providers/telmate/stored-drives.ts';
import type { Drive } from '../../../pve/guest.ts';
import { bootOrderOf, settingOf } from '../../../pve/settings.ts';
import { busOf } from '../../../pve/volumes.ts';
import { groupBy } from '../../../util/group.ts';
import type { JsonObject } from '../../../util/json.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Instance, Step } from '../../engine/route.ts';
import { guestSites, type GuestSite } from '../../engine/site.ts';
import { storedInput } from '../../engine/stored-input.ts';
import { matchGuests } from '../../engine/values/match-guest.ts';
import { vmFields } from '../fields.ts';
import { targetWhere } from '../other-target.ts';

/** A declared cloud-init drive is made anew unless it is raw, and the list cannot read a disk of the node. */
export function cannotBeDeclared({ kind, format = 'raw' }: Drive, isList: boolean): boolean {
  return (kind === 'cloudinit' && format !== 'raw') || (kind === 'host' && isList);
}

/** The undeclared slots that are better ignored than described: also those that differ from guest to guest. */
function slotsToIgnore(vm: ResourceDraft, sites: GuestSite[]): string[] {
  const isList = blocksOf(vm.block, 'disk').length > 0;
  const canIgnore = has(vm.target, 'canIgnoreSlots');
  const drives = sites.flatMap((site) => {
    const declared = declaredDrives({ declared: site });
    return [...(site.instance.guest?.drives.values() ?? [])]
      .filter(({ slot }) => busOf(slot))
      .map((drive) => ({ site, drive, declared: declared.get(drive.slot) }));
  });
  for (const { site, drive, declared } of drives) {
    const help = canIgnore
      ? `Make ${drive.slot} an ignored slot.`
      : `Use ${targetWhere((release) => has(release, 'canIgnoreSlots'))}, which can ignore a slot.`;
    const isUnreadable = isList && !canIgnore && /^(ide3|sata[345])$/.test(drive.slot);
    if (isUnreadable || (cannotBeDeclared(drive, isList) && declared?.kind !== 'ignored' && (declared || !canIgnore))) {
      vm.refuse({
        instance: site.instance,
        message: `Declared for ${vm.target.version}, the drive on ${drive.slot} would be misread or recreated.`,
        help,
      });
    }
  }
  // In the tree, an ignored slot is a standing diff for a guest with no drive on that bus.
  const fitsAll = (slot: string): boolean =>
    isList ||
    sites.every(({ instance }) =>
      [...(instance.guest?.drives.keys() ?? [])].some((other) => busOf(other) === busOf(slot)),
    );
  const bySlot = [...groupBy(drives, ({ drive }) => drive.slot)].filter(
    ([, all]) => canIgnore && all.every(({ declared }) => !declared),
  );
  const ignored = bySlot.filter(([slot, all]) => {
    const differs = all.length < sites.length || new Set(all.map(({ drive }) => drive.kind)).size > 1;
    return all.some(({ drive }) => cannotBeDeclared(drive, isList)) || (differs && fitsAll(slot));
  });
  return ignored.map(([slot]) => slot);
}

/** An update sends the whole guest. These values make it send what PVE already takes an absent key to mean. */
export function harmlessFirstUpdate({ guest, facts, source }: Instance): JsonObject {
  if (!guest) return {};
  const lacks = (key: string): boolean =>
    facts ? facts.entries[key] === undefined : !has(source, 'sendsEmptyValues') && !guest.settings.has(key);
  const hasCloudInit = [...guest.drives.values()].some(({ kind }) => kind === 'cloudinit');
  // Before PVE 8 the provider refuses to create a VM that has it, even one that it has just destroyed.
  const takesUpgrade = (facts?.pveMajor ?? 8) >= 8;
  return {
    ...(lacks('balloon') && { balloon: Number(settingOf(guest, 'memory')) }),
    ...(lacks('ciupgrade') && hasCloudInit && takesUpgrade && { ciupgrade: true }),
    // PVE deletes it at the first update, and it would be a diff from then on.
    ...(bootOrderOf(guest).length > 0 && { bootdisk: '' }),
  };
}

/** 3.x deletes or resets whatever the HCL does not say, so the HCL must say all that the guest has. */
export const matchVm: Step = {
  id: 'telmate/match-guest',
  converts: ['additional_wait', 'agent_timeout', 'automatic_reboot_severity', 'balloon', 'ciupgrade', 'clone_wait'],
  migrate(vm) {
    const sites = guestSites(vm);
    const ignored = slotsToIgnore(vm, sites);
    const hadUpgrade = attributeOf(vm.block, 'ciupgrade');
    matchGuests(vm, vmFields(vm.target), (site) => {
      const input = storedInput(site.instance, { ...vm, cluster: site.cluster, declared: site });
      const drives = new Map(input.guest.drives);
      const buses = new Set([...drives.keys()].map(busOf));
      const slots = ignored.filter((slot) => site.has('disk') || buses.has(busOf(slot)));
      for (const slot of slots) drives.set(slot, { slot, kind: 'ignored', options: {} });
      const { disk, disks } = slots.length > 0 ? telmate.stored({ ...input, guest: { ...input.guest, drives } }) : {};
      return { ...vm.readBack(site), ...(disk && { disk, disks }), ...harmlessFirstUpdate(site.instance) };
    });
    const upgrade = attributeOf(vm.block, 'ciupgrade');
    if (upgrade && !hadUpgrade) {
      const message =
        "ciupgrade = true is Proxmox's default. Without it the first update would make cloud-init treat the guest as new.";
      vm.warn({
        message,
        help: 'On Proxmox VE 7 or older, delete the line: with it, no VM can be created or replaced there.',
      });
    }
  },
};
