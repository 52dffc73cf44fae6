import { attributeOf, blocksOf, dynamicBlock, insertAt, remove, take } from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { argument, quote } from '../../../hcl/edit/source-text.ts';
import { has } from '../../../providers/telmate/releases.ts';
import type { GuestFacts } from '../../../pve/facts.ts';
import type { Drive } from '../../../pve/guest.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { guestSites } from '../../engine/site.ts';
import { allValues } from '../../engine/values/convert.ts';
import { expressionFor } from '../../engine/values/lookup.ts';
import { plantInTree, treePath } from './disk-tree.ts';

interface IdeAttribute {
  name: string;
  kind: 'cdrom' | 'cloudinit';
  /** Its name in the drive's block. */
  setting: string;
  slot: string;
}

/** Without a value the attribute made no drive, so the block depends on it. */
function presenceOf(vm: ResourceDraft, { name, text, expression }: DraftAttribute): string | undefined {
  const values = allValues(vm, vm.block, name);
  const isCertain = expression.kind === 'literal' || (values.length > 0 && values.every(Boolean));
  return isCertain ? undefined : `compact([${argument(text)}])`;
}

function declareDrive(vm: ResourceDraft, attribute: DraftAttribute, { name, kind, setting, slot }: IdeAttribute): void {
  const forEach = presenceOf(vm, attribute);
  const [firstDisk] = blocksOf(vm.block, 'disk');
  const above = take(vm.block, attribute).above.splice(0);
  attribute.name = setting;
  if (forEach) attribute.text = `${firstDisk ? 'disk' : slot}.value`;
  if (firstDisk) {
    const items = [new DraftAttribute('slot', quote(slot)), new DraftAttribute('type', quote(kind)), attribute];
    const entry = Object.assign(forEach ? dynamicBlock('disk', forEach, items) : new DraftBlock('disk', items), {
      above,
    });
    vm.added.add(insertAt(vm.block, entry, vm.block.items.indexOf(firstDisk)));
    vm.renames.set(name, {
      read: `one([for drive in @.disk : drive.${setting} if drive.slot == "${slot}"])`,
      ignore: `@.disk[0].${setting}`,
    });
    return;
  }
  plantInTree(vm.block, slot, Object.assign(new DraftBlock(kind, [attribute]), { above }));
  const holder = ['disks', 'ide', slot].reduce((parent, type) => blocksOf(parent, type)[0] ?? parent, vm.block);
  if (forEach)
    Object.assign(holder, { type: 'dynamic', labels: [slot], items: dynamicBlock(slot, forEach, holder.items).items });
  vm.renames.set(name, { read: `${treePath(slot)}.${kind}[0].${setting}` });
}

const driveOf = ({ drives }: GuestFacts, { kind, slot }: IdeAttribute): Drive | undefined =>
  [...drives.values()].find((drive) => drive.kind === kind && (kind === 'cloudinit' || drive.slot === slot));

/** The provider would make a declared cloud-init drive anew unless it is raw. */
const canDeclare = (drive: Drive | undefined, slot: string): boolean =>
  drive?.slot === slot && slot.startsWith('ide') && (drive.format ?? 'raw') === 'raw';

/**
 * Where the input is unset, a clone has its template's drive. One block must serve for both, or setting the input
 * later would declare the slot twice.
 */
function fallBackOnInherited(vm: ResourceDraft, attribute: DraftAttribute, ide: IdeAttribute): void {
  const guests = guestSites(vm).map((site) => ({
    site,
    drive: site.instance.facts && driveOf(site.instance.facts, ide),
  }));
  const unset = guests.filter(({ site }) => site.value(ide.name) === null || site.value(ide.name) === '');
  const inherited = unset.flatMap(({ drive }) => drive ?? []);
  const slot = inherited[0]?.slot;
  if (!slot || attribute.expression.kind === 'literal') return;
  if (!guests.every(({ drive }) => !drive || canDeclare(drive, slot))) return;
  const choices = unset.map(({ site, drive }) => ({ site, value: drive?.storage ?? null }));
  const storage = expressionFor(vm, choices, { name: 'cloudinit_storage' });
  if (storage === undefined) return;
  const either = `coalesce(${argument(attribute.text)}, ${argument(storage)})`;
  attribute.text = inherited.length === unset.length ? either : `try(${either}, null)`;
}

/** 3.0.1-rc2 removed `iso` and `cloudinit_cdrom_storage`. Each stood for a drive on a fixed IDE slot. */
export const ideAttributes: Step = {
  id: 'telmate/ide-attributes',
  breaking: true,
  converts: ['iso', 'cloudinit_cdrom_storage'],
  migrate(vm) {
    const attributes: IdeAttribute[] = [
      { name: 'iso', kind: 'cdrom', setting: 'iso', slot: 'ide2' },
      {
        name: 'cloudinit_cdrom_storage',
        kind: 'cloudinit',
        setting: 'storage',
        slot: has(vm.source, 'hasDiskTree') ? 'ide3' : 'ide2',
      },
    ];
    for (const each of attributes) {
      const attribute = attributeOf(vm.block, each.name);
      vm.renames.set(each.name, { refusal: 'Refer to the drive in the disk or disks block instead.' });
      if (!attribute) continue;
      if (each.kind === 'cloudinit') fallBackOnInherited(vm, attribute, each);
      const guests = vm.sites
        .filter((site) => site.value(each.name) !== null && site.value(each.name) !== '')
        .flatMap(({ instance }) => instance?.facts ?? []);
      const drives = guests.map((guest) => driveOf(guest, each));
      const slot = drives[0]?.slot ?? each.slot;
      const isAsDeclared = drives.every((drive) => canDeclare(drive, slot));
      const isBlank = attribute.expression.kind === 'literal' && !attribute.expression.value;
      if (isAsDeclared && !isBlank) declareDrive(vm, attribute, { ...each, slot });
      else remove(vm.block, attribute);
      if (isAsDeclared || isBlank) continue;
      const message = `${each.name} was taken out: the drive is gone, elsewhere or not raw. The HCL keeps the drive that the guest has.`;
      vm.warn({ at: attribute, message, help: 'A new guest gets this drive only if its template has it.' });
    }
  },
};
