import {
  attributeOf,
  blocksOf,
  contentOf,
  contentsAt,
  insertAt,
  isDynamic,
  iteratorOf,
  remove,
  renameAttribute,
  retype,
  setAttribute,
} from '../../../hcl/edit/body.ts';
import { DraftAttribute, type DraftBlock } from '../../../hcl/edit/draft.ts';
import { usesIterator, withLoopVariables } from '../../../hcl/edit/dynamic.ts';
import { printItems } from '../../../hcl/edit/print.ts';
import { argument, piecesOf, templateText } from '../../../hcl/edit/source-text.ts';
import { has } from '../../../providers/telmate/releases.ts';
import { objectsIn, stringIn } from '../../../util/json.ts';
import { renamesOf } from '../../engine/config/references/renames.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { knownValues } from '../../engine/values/convert.ts';
import { dropMinusOnes, NO_VLAN } from '../../telmate/steps/network-ids.ts';
import { positionOf, sortBlocks } from '../../telmate/steps/positions.ts';
import { BLANK_TO_NULL, numberToFlag, ZERO_TO_NULL } from '../conversions.ts';
import { addRenames, gone, moveAttributes, type Moves, removeAll, renamesFor } from '../moves.ts';
import { flattenTree } from '../tree.ts';

/** bpg numbers devices by position, so blocks that had a number are put in its order, and then lose it. */
export function orderBy(resource: ResourceDraft, type: string, key: string): void {
  const { block: body, sites } = resource;
  const entries = (): { number: number; block: DraftBlock }[][] =>
    sites.map((site) =>
      (site.children(type) ?? []).map((each) => ({ number: Number(each.value(key)), block: each.declaration })),
    );
  const isSorted = (list: { number: number }[]): boolean =>
    list.every(({ number }, at) => !(number < (list[at - 1]?.number ?? 0)));

  for (const block of blocksOf(body, type).filter(isDynamic)) {
    const [name, forEach, number] = [
      iteratorOf(block),
      attributeOf(block, 'for_each'),
      attributeOf(contentOf(block), key),
    ];
    if (!forEach || !number || entries().every((list) => isSorted(list.filter((entry) => entry.block === block))))
      continue;
    if (usesIterator(printItems(contentOf(block).items.filter((item) => item !== number)), name, 'key')) continue;
    const sortKey = `format("%02d", ${argument(withLoopVariables(number.text, name, 'key', name))})`;
    forEach.text = `{ for ${usesIterator(number.text, name, 'key') ? 'key, ' : ''}${name} in ${argument(forEach.text)} : ${sortKey} => ${name} }`;
    number.text = `${name}.key`;
  }
  const lowest = (block: DraftBlock): number =>
    Math.min(...entries().flatMap((list) => list.filter((entry) => entry.block === block).map(({ number }) => number)));
  if (!entries().every(isSorted)) sortBlocks(body, type, lowest);
  if (!entries().every(isSorted)) {
    const message = `bpg numbers devices by position, and these ${type} blocks are not in the order of their ${key}.`;
    resource.refuse({ at: blocksOf(body, type)[0], message, help: 'Put them in that order, and migrate again.' });
  }
  for (const content of contentsAt(body, [type])) remove(content, attributeOf(content, key));
}

/** Gives blocks their type and attributes in bpg, and has references follow. */
export function convertBlocks(
  resource: ResourceDraft,
  old: string,
  type: string,
  moves: Moves,
  lost: string[] = [],
): void {
  for (const block of blocksOf(resource.block, old)) {
    removeAll(contentOf(block), lost);
    moveAttributes(resource, contentOf(block), moves);
    retype(block, type);
  }
  resource.renames.set(old, { read: `@.${type}`, elements: renamesOf({ ...gone(lost), ...renamesFor(moves) }) });
}

export const nics: Step = {
  id: 'telmate-to-bpg/nics',
  converts: ['network'],
  migrate(vm) {
    const macs = vm.sites.flatMap(({ instance }) => objectsIn(instance?.stored.attributes.network));
    const wasLowerCase = macs.some(({ macaddr }) => /[a-f]/.test(stringIn(macaddr) ?? ''));
    for (const nic of contentsAt(vm.block, ['network'])) {
      if (/^"?-1"?$/.test(attributeOf(nic, 'tag')?.text ?? '')) removeAll(nic, ['tag']);
      dropMinusOnes(vm, nic);
    }
    orderBy(vm, 'network', 'id');
    // Where no tag is known, the -1 that meant none may be among them.
    const isTagKnown = contentsAt(vm.block, ['network']).every(
      (nic) => !attributeOf(nic, 'tag') || knownValues(vm, nic, 'tag').length > 0,
    );
    const moves: Moves = {
      macaddr: { to: 'mac_address', convert: BLANK_TO_NULL, read: (mac) => (wasLowerCase ? `lower(${mac})` : mac) },
      tag: { to: 'vlan_id', convert: { ...NO_VLAN, onlyIfNeeded: isTagKnown || has(vm.source, 'numbersDevices') } },
      rate: 'rate_limit',
      link_down: 'disconnected',
    };
    convertBlocks(vm, 'network', 'network_device', moves, ['id']);
  },
};

const numberIn = (slot = ''): DraftAttribute => new DraftAttribute('id', slot.replace(/^\D+/, ''));

function convertUsb(vm: ResourceDraft): void {
  flattenTree(vm.block, { type: 'usbs', depth: 2 }, 'usb', (device, [, slot]) => insertAt(device, numberIn(slot), 0));
  orderBy(vm, 'usb', 'id');
  for (const device of contentsAt(vm.block, ['usb'])) {
    const hosts = ['device_id', 'port_id'].flatMap((name) => attributeOf(device, name)?.text ?? []);
    if (hosts.length > 1) setAttribute(device, 'port_id', `try(coalesce(${hosts.map(argument).join(', ')}), null)`);
    if (hosts.length === 0 && !attributeOf(device, 'mapping_id') && !attributeOf(device, 'host'))
      setAttribute(device, 'host', '"spice"');
  }
  convertBlocks(vm, 'usb', 'usb', { device_id: 'host', port_id: 'host', mapping_id: 'mapping' }, ['id']);
}

const PCI_OVERRIDES = ['device_id', 'vendor_id', 'sub_device_id', 'sub_vendor_id'];

/** bpg takes an omitted `rombar` for false. So did `hostpci`, but `pci` and `pcis` took it for true. */
function convertPci(vm: ResourceDraft): void {
  const { block } = vm;
  const slot = (number: string): string => templateText(['hostpci', ...piecesOf(number)]);
  const old = blocksOf(block, 'hostpci');
  for (const device of old)
    insertAt(contentOf(device), new DraftAttribute('device', slot(positionOf(vm, device, old))), 0);
  convertBlocks(vm, 'hostpci', 'hostpci', { host: 'id', pcie: numberToFlag('pcie'), rombar: numberToFlag('rombar') });

  flattenTree(block, { type: 'pcis', depth: 2 }, 'pci', (device, [, name]) => insertAt(device, numberIn(name), 0));
  for (const device of contentsAt(block, ['pci'])) {
    const number = renameAttribute(device, 'id', 'device');
    if (number) number.text = slot(number.text);
    if (!attributeOf(device, 'rombar')) setAttribute(device, 'rombar', 'true');
    if (!PCI_OVERRIDES.some((name) => attributeOf(device, name))) continue;
    const message =
      "bpg cannot override a PCI device's vendor or device id. Proxmox keeps those until the device is next edited.";
    vm.warn({ at: device, message, help: 'Set them again in Proxmox after such an edit.' });
  }
  convertBlocks(vm, 'pci', 'hostpci', { raw_id: 'id', mapping_id: 'mapping', primary_gpu: 'xvga' }, PCI_OVERRIDES);
}

export const devices: Step = {
  id: 'telmate-to-bpg/devices',
  converts: [
    ...['serial', 'usbs', 'pci', 'pcis', 'efidisk', 'tpm_state.storage', 'rng.limit', 'hostpci.host'],
    ...['id', 'device_id', 'port_id', 'mapping_id'].map((name) => `usb.${name}`),
  ],
  migrate(vm) {
    orderBy(vm, 'serial', 'id');
    convertBlocks(vm, 'serial', 'serial_device', { type: 'device' }, ['id']);
    convertUsb(vm);
    convertPci(vm);
    for (const efi of contentsAt(vm.block, ['efidisk']))
      if (!attributeOf(efi, 'efitype')) setAttribute(efi, 'efitype', '"4m"');
    convertBlocks(vm, 'efidisk', 'efi_disk', { storage: 'datastore_id', efitype: 'type', format: 'file_format' });
    convertBlocks(vm, 'tpm_state', 'tpm_state', { storage: 'datastore_id' });
    for (const rng of contentsAt(vm.block, ['rng']))
      if (!attributeOf(rng, 'source')) setAttribute(rng, 'source', '"/dev/urandom"');
    const unlessZero = (to: string): Moves[string] => ({ to, convert: ZERO_TO_NULL });
    convertBlocks(vm, 'rng', 'rng', { limit: unlessZero('max_bytes'), period: unlessZero('period') });
    convertBlocks(vm, 'vga', 'vga', { memory: unlessZero('memory') });
    addRenames(vm, {
      usbs: { refusal: 'Refer to the usb blocks instead.', ignore: '@.usb' },
      pcis: { refusal: 'Refer to the hostpci blocks instead.', ignore: '@.hostpci' },
    });
  },
};
