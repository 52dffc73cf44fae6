import {
  attributeOf,
  attributesOf,
  blocksOf,
  contentOf,
  insertAt,
  isDynamic,
  iteratorOf,
  remove,
  renameAttribute,
  retype,
  setAttribute,
  take,
} from '../../../hcl/edit/body.ts';
import { DraftAttribute, type DraftBlock } from '../../../hcl/edit/draft.ts';
import { keepWhere, usesIterator } from '../../../hcl/edit/dynamic.ts';
import { operand, quote } from '../../../hcl/edit/source-text.ts';
import { has } from '../../../providers/telmate/releases.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { isOldDisk } from '../../telmate/steps/disk-to-disks.ts';
import { positionOf, slotText } from '../../telmate/steps/positions.ts';
import { type Conversion, convertAttribute, allValues } from '../../engine/values/convert.ts';
import { BLANK_TO_NULL } from '../conversions.ts';
import { keepWhileSet } from '../guards.ts';
import { blockAt, moveAttributes, moveSettings, removeAll } from '../moves.ts';
import { flattenTree } from '../tree.ts';
import { convertDisk, DRIVE_ATTRIBUTES, LOST_OPTIONS, LOST } from './drive-options.ts';
import { followDrives } from './drive-references.ts';

/** To bpg, no image means the node's own drive. */
const NO_IMAGE: Conversion = {
  value: (image) => image || 'none',
  expressions: (image) => [image.argument, `coalesce(${image.argument}, "none")`],
};

function convertOldList(vm: ResourceDraft, blocks: DraftBlock[]): void {
  const positions = blocks.map((block) => positionOf(vm, block, blocks));
  blocks.forEach((block, at) => {
    const [disk, position = ''] = [contentOf(block), positions[at]];
    const media = allValues(vm, disk, 'media');
    if (media.length > 0 && media.every((kind) => kind === 'cdrom')) return remove(vm.block, block);
    const bus = attributeOf(disk, 'type') ?? new DraftAttribute('type', '"scsi"');
    removeAll(disk, ['slot']);
    insertAt(disk, take(disk, bus), 0).name = 'interface';
    bus.text = slotText(bus.text, position);
    convertDisk(vm, disk, true);
  });
}

/** Makes the leaves of `disks` entries of the 3.x list. An ignored slot has no leaf. */
function treeToList(vm: ResourceDraft): void {
  flattenTree(vm.block, { type: 'disks', depth: 3 }, 'disk', (entry, [, , slot = '', kind = '']) => {
    const isHostDisk = kind === 'passthrough';
    if (isHostDisk) renameAttribute(entry, 'file', 'disk_file');
    insertAt(entry, new DraftAttribute(isHostDisk ? 'passthrough' : 'type', isHostDisk ? 'true' : quote(kind)), 0);
    insertAt(entry, new DraftAttribute('slot', quote(slot)), 0);
  });
}

/** What an entry of the 3.x list is. Of one that is several things, the disks are kept, and the guests tell the rest. */
function kindOf(vm: ResourceDraft, entry: DraftBlock): unknown {
  const type = attributeOf(contentOf(entry), 'type');
  if (!type) return 'disk';
  if (type.expression.kind === 'literal') return type.expression.value ?? 'disk';
  const kinds = allValues(vm, contentOf(entry), 'type');
  const distinct = new Set(kinds.map((kind) => (kind === null ? 'disk' : kind)));
  if (distinct.size === 1 && !distinct.has(undefined)) return [...distinct][0];
  if (distinct.has('cloudinit')) blockAt(vm.block, ['initialization']);
  keepWhere(entry, `${kinds.some((kind) => !kind) ? `coalesce(${type.text}, "disk")` : operand(type.text)} == "disk"`);
  const message = 'bpg has other blocks for CD and cloud-init drives, so this one now makes only disks.';
  vm.warn({ at: entry, message, help: 'Check the cdrom and initialization blocks.' });
  return 'disk';
}

function convertCloudInitDrive(vm: ResourceDraft, entry: DraftBlock): void {
  const [content, initialization] = [contentOf(entry), blockAt(vm.block, ['initialization'], entry)];
  const comments = take(vm.block, entry).above.map(({ text }) => ({ text }));
  for (const [old, name] of [
    ['slot', 'interface'],
    ['storage', 'datastore_id'],
  ] as const) {
    const attribute = attributeOf(content, old);
    if (!attribute || (isDynamic(entry) && usesIterator(attribute.text, iteratorOf(entry)))) continue;
    if (!attributeOf(initialization, name)) insertAt(initialization, take(content, attribute), 0).name = name;
  }
  (initialization.items[0]?.above ?? initialization.closing).unshift(...comments);
}

function convertCdrom(vm: ResourceDraft, entry: DraftBlock): void {
  const content = contentOf(entry);
  const passthrough = attributeOf(content, 'passthrough')?.text ?? 'false';
  retype(entry, 'cdrom');
  removeAll(
    content,
    attributesOf(content).flatMap(({ name }) => (name === 'slot' || name === 'iso' ? [] : name)),
  );
  moveAttributes(vm, content, { slot: 'interface', iso: 'file_id' });
  convertAttribute(vm, content, 'file_id', NO_IMAGE);
  const image = attributeOf(content, 'file_id')?.text.replace(/^null$/, '"none"') ?? '"none"';
  const chosen = { true: '"cdrom"', false: image }[passthrough];
  setAttribute(content, 'file_id', chosen ?? `${operand(passthrough)} == true ? "cdrom" : ${operand(image)}`);
}

/** bpg manages one CD drive. PVE keeps the others. */
function keepOneCdrom(vm: ResourceDraft): void {
  const drives = blocksOf(vm.block, 'cdrom');
  const kept = drives.find((drive) => attributeOf(contentOf(drive), 'file_id')?.text !== '"none"') ?? drives[0];
  for (const drive of drives.filter((other) => other !== kept)) {
    const message = `bpg manages one CD drive, so the one on ${attributeOf(contentOf(drive), 'interface')?.text} was taken out of the HCL.`;
    vm.warn({ message, help: 'Existing guests keep it. A new one gets it only from its template.' });
    remove(vm.block, drive);
  }
}

/** Until 3.0.1-rc1 these two stood for a drive on a fixed IDE slot. */
function convertIdeAttributes(vm: ResourceDraft): void {
  const [image, storage] = ['iso', 'cloudinit_cdrom_storage'].map((name) => attributeOf(vm.block, name)?.text);
  moveSettings(vm, {
    iso: 'cdrom.file_id',
    cloudinit_cdrom_storage: { to: 'initialization.datastore_id', convert: BLANK_TO_NULL },
  });
  const [cdrom] = blocksOf(vm.block, 'cdrom');
  if (image && cdrom) {
    setAttribute(cdrom, 'interface', '"ide2"');
    keepWhileSet(vm, vm.block, cdrom, [image]);
  }
  const isOnIde3 = vm.sites.every(
    ({ instance }) => !instance?.facts || instance.facts.drives.get('ide3')?.kind === 'cloudinit',
  );
  if (storage && has(vm.source, 'hasDiskTree') && isOnIde3)
    setAttribute(blockAt(vm.block, ['initialization']), 'interface', '"ide3"');
}

export const drives: Step = {
  id: 'telmate-to-bpg/drives',
  converts: [
    'disks',
    'iso',
    'cloudinit_cdrom_storage',
    'unused_disk',
    ...DRIVE_ATTRIBUTES.map((name) => `disk.${name}`),
  ],
  drops: Object.fromEntries(LOST.map((name) => [`disk.${name}`, 'bpg has no such option'])),
  check({ guest }, report) {
    for (const { slot, options } of guest?.drives.values() ?? []) {
      const lost = LOST_OPTIONS.map(({ pve }) => pve).filter((name) => name in options);
      if (lost.length === 0) continue;
      const message = `bpg does not know ${lost.join(', ')} on ${slot}. Proxmox keeps that until any disk of this VM is next edited.`;
      report.warn({ message, help: 'Set it again in Proxmox after such an edit.' });
    }
  },
  migrate(vm) {
    const { block } = vm;
    const old = blocksOf(block, 'disk').filter((entry) => isOldDisk(vm, entry));
    const isOld = blocksOf(block, 'disks').length === 0 && (old.length > 0 || !has(vm.source, 'hasDiskList'));
    convertIdeAttributes(vm);
    // 3.0.1-rc1 accepts both forms, and ignores the older.
    if (isOld) convertOldList(vm, old);
    else for (const entry of old) remove(block, entry);
    treeToList(vm);
    for (const entry of blocksOf(block, 'disk').filter((each) => !old.includes(each))) {
      const kind = kindOf(vm, entry);
      if (kind === 'cloudinit') convertCloudInitDrive(vm, entry);
      else if (kind === 'cdrom') convertCdrom(vm, entry);
      else if (kind === 'ignore') remove(block, entry);
      else convertDisk(vm, contentOf(entry), false);
    }
    keepOneCdrom(vm);
    followDrives(vm, isOld);
  },
};
