import {
  attributeOf,
  attributesOf,
  blocksOf,
  contentOf,
  insertAt,
  isDynamic,
  remove,
  take,
} from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { piecesOf } from '../../../hcl/edit/source-text.ts';
import { TOTAL_LIMITS } from '../../../providers/telmate/device-fields.ts';
import { bootSlotAt, isRelabelled } from '../../../providers/telmate/read-drives.ts';
import { has } from '../../../providers/telmate/releases.ts';
import { BUSES, busOf } from '../../../pve/volumes.ts';
import { objectsIn } from '../../../util/json.ts';
import { missingFacts } from '../../engine/checks/missing-facts.ts';
import type { Rename } from '../../engine/config/references/renames.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { knownValues } from '../../engine/values/convert.ts';
import { convertDiskOptions, CONVERTED_OPTIONS, OPTION_RENAMES } from './disk-options.ts';
import { followEntries, keyBySlot } from './disk-order.ts';
import { plantInTree, treePath } from './disk-tree.ts';
import { positionOf, slotText } from './positions.ts';

/** A 2.x block gives a bus as its `type`. One of 3.x gives a kind, and a `slot` such as "scsi0". */
export function isOldDisk(vm: ResourceDraft, block: DraftBlock): boolean {
  const content = contentOf(block);
  const slot = attributeOf(content, 'slot');
  if (!slot) return true;
  const values = [...knownValues(vm, content, 'slot'), ...piecesOf(slot.text)].filter(
    (value) => typeof value !== 'object',
  );
  if (values.some((value) => BUSES.some((bus) => String(value).startsWith(bus)))) return false;
  return values.length > 0 ? attributeOf(content, 'type') !== undefined : !has(vm.source, 'hasDiskList');
}

function literalSlot(block: DraftBlock, position: number): string | undefined {
  const bus = attributeOf(block, 'type')?.expression;
  const slot = bus?.kind === 'literal' && !isDynamic(block) ? `${bus.value}${position}` : '';
  return busOf(slot) && slot;
}

/** Blocks that name a CD, a cloud-init volume or a device of the node are declared anew from the guest's facts. */
function isNoPlainDisk(vm: ResourceDraft, block: DraftBlock): boolean {
  const volumes = knownValues(vm, contentOf(block), 'volume');
  return (
    knownValues(vm, contentOf(block), 'media').includes('cdrom') ||
    volumes.some((volume) => typeof volume === 'string' && volume.startsWith('/'))
  );
}

/** Where each entry of the old list is in the tree. The state may hold entries that came from the template. */
function treeRename({ sites }: ResourceDraft, declared: (string | undefined)[]): Rename {
  const slots = new Map(declared.entries());
  for (const { slot, path: [list, index] = [], kind } of sites.flatMap(({ instance }) => [
    ...(instance?.recorded?.drives.values() ?? []),
  ])) {
    if (list === 'disk' && kind === 'disk' && typeof index === 'number') slots.set(index, slot);
  }
  const paths = [...slots].flatMap(([index, slot]) => (slot ? [[index, `${treePath(slot)}.disk[0]`] as const] : []));
  const at = new Map(paths.map(([index, read]) => [index, { read, elements: OPTION_RENAMES }]));
  return { read: `[${paths.map(([, read]) => read).join(', ')}]`, ignore: '@.disks', elements: OPTION_RENAMES, at };
}

function toTree(vm: ResourceDraft, disks: DraftBlock[], slots: (string | undefined)[]): void {
  const [first] = disks;
  if (first && blocksOf(vm.block, 'disks').length === 0) {
    const tree = new DraftBlock('disks');
    tree.above = first.above.splice(0, first.above.findLastIndex(({ text }) => !text.trim()) + 1);
    insertAt(vm.block, tree, vm.block.items.indexOf(first));
  }
  const plain = disks.filter((disk) => !isNoPlainDisk(vm, disk));
  for (const disk of plain) convertDiskOptions(vm, disk);
  disks.forEach((disk, position) => {
    const slot = slots[position] ?? '';
    if (!plain.includes(disk)) return remove(vm.block, disk);
    const schema = ['disks', busOf(slot) ?? '', slot, 'disk'].reduce(
      (parent, type) => parent.blocks.get(type) ?? parent,
      vm.schema,
    );
    // Such as `ssd` on virtio, which PVE has no option for.
    for (const attribute of attributesOf(disk)) if (!schema.attributes.has(attribute.name)) remove(disk, attribute);
    plantInTree(vm.block, slot, take(vm.block, disk));
  });
  vm.renames.set('disk', treeRename(vm, slots));
}

function toList(vm: ResourceDraft, disks: DraftBlock[]): void {
  const positions = disks.map((block) => positionOf(vm, block, disks));
  disks.forEach((block, at) => {
    const [disk, position = ''] = [contentOf(block), positions[at]];
    convertDiskOptions(vm, disk);
    remove(disk, attributeOf(disk, 'slot'));
    const slot = attributeOf(disk, 'type') ?? insertAt(disk, new DraftAttribute('type', '"scsi"'), 0);
    const variesInBus = isDynamic(block) && slot.expression.kind !== 'literal';
    slot.name = 'slot';
    slot.text = slotText(slot.text, position);
    if (variesInBus) keyBySlot(vm, block);
  });
  vm.renames.set('disk', { elements: OPTION_RENAMES });
  followEntries(vm);
}

/**
 * 2.x put a block on its bus at its position in the list, whatever its `slot` said. Literal slots go to the tree, where a
 * forgotten drive shows in the plan. Only the list can hold a dynamic block or a variable bus.
 */
export const diskToDisks: Step = {
  id: 'telmate/disk-to-disks',
  breaking: true,
  converts: ['disk', ...CONVERTED_OPTIONS.map((name) => `disk.${name}`)],
  drops: Object.fromEntries(
    TOTAL_LIMITS.map((name) => [
      `disk.${name}`,
      '3.x has no such limit; Proxmox keeps it until the drive is next edited',
    ]),
  ),
  check({ stored: { attributes }, facts, recorded }, report) {
    objectsIn(attributes.disk).forEach((entry, position) => {
      if (!isRelabelled(entry)) return;
      const [path, message] = [
        `disk[${position}]`,
        `disk[${position}] was labelled as a CD or cloud-init drive, but its volume is a disk.`,
      ];
      if (facts || bootSlotAt(attributes, position))
        report.note({ path, message, help: 'The state has it as a disk again, on its own slot.' });
      else report.block({ path, ...missingFacts({ recorded }, `${message} Nothing else tells its slot.`) });
    });
  },
  migrate(vm) {
    const blocks = blocksOf(vm.block, 'disk');
    const old = blocks.filter((block) => isOldDisk(vm, block));
    if (old.length === 0 && (blocks.length > 0 || blocksOf(vm.block, 'disks').length > 0)) return;
    if (old.length < blocks.length) {
      return vm.refuse({
        at: old[0],
        message: 'Some disk blocks are written for 2.x and some for 3.x.',
        help: 'Put back the 2.x form of all of them, or finish them all.',
      });
    }
    if (blocksOf(vm.block, 'disks').length > 0) {
      // 3.0.1-rc1 accepts both, and ignores these.
      for (const block of old) remove(vm.block, block);
      return;
    }
    const slots = old.map(literalSlot);
    const special = old.find((block) => isNoPlainDisk(vm, block));
    const fitsTree = slots.every(Boolean);
    if (special && !(fitsTree && vm.sites.some(({ instance }) => instance?.facts))) {
      const help =
        'Take the block out and give the guest facts with --guest-configs: tfpx then declares the drive as the guest has it.';
      vm.refuse({
        at: special,
        message: 'This disk block names a CD drive, a cloud-init drive or a device of the node.',
        help,
      });
    }
    if (fitsTree) toTree(vm, old, slots);
    else toList(vm, old);
  },
};
