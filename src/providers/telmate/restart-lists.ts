import { hotplugs, type HotplugDevice, type RunningVm } from '../../pve/hotplug.ts';
import type { Release } from '../releases.ts';
import { isIn, V2, type Span } from './behaviour.ts';
import { CLOUD_INIT_ATTRIBUTES } from './names.ts';

interface Listing extends Span {
  /** No restart is asked for if `hotplug` names this device. */
  unlessHotplug?: HotplugDevice;
  /** Only these attributes of the block count. */
  only?: readonly string[];
}

const FIXED_LIST: Span = { upTo: '3.0.2-rc04' };

const listed = (listing: Listing, names: readonly string[]): [string, Listing][] =>
  names.map((name) => [name, listing]);

const LISTINGS = new Map([
  ...listed({}, [...CLOUD_INIT_ATTRIBUTES, 'ciupgrade']),
  ...listed({ from: '3.0.2-rc08', only: ['format', 'storage'] }, ['efidisk']),
  ...listed(FIXED_LIST, ['agent', 'balloon', 'bios', 'boot', 'bootdisk', 'hostpci', 'hotplug', 'kvm', 'machine']),
  ...listed(FIXED_LIST, ['os_type', 'qemu_os', 'scsihw', 'serial', 'smbios', 'sshkeys', 'usb', 'vga']),
  ...listed({ upTo: '3.0.2-rc01' }, ['cpu', 'numa']),
  ...listed({ upTo: '3.0.2-rc01', unlessHotplug: 'cpu' }, ['cores', 'sockets', 'vcpus']),
  ...listed({ ...FIXED_LIST, unlessHotplug: 'memory' }, ['memory']),
  ...listed({ ...FIXED_LIST, unlessHotplug: 'network', only: ['macaddr', 'model', 'queues'] }, ['network']),
  ...listed({ ...V2, only: ['cache', 'discard', 'iothread', 'size', 'ssd'] }, ['disk']),
]);

export function isListed(release: Release, attribute: string): boolean {
  const listing = LISTINGS.get(attribute);
  return listing !== undefined && isIn(release, listing);
}

export interface Difference {
  attribute: string;
  /** The attribute that differs inside a block. */
  inner?: string;
  /** The whole block comes or goes. */
  wholeBlock: boolean;
}

/** Whether the provider asks for a restart because of a difference in a listed attribute, even if it sends PVE nothing new. */
export function asksForRestart({ attribute, inner = '', wholeBlock }: Difference, vm: RunningVm): boolean {
  const listing = LISTINGS.get(attribute) ?? {};
  if (attribute === 'disk' && (wholeBlock || inner === 'type')) return !hotplugs(vm, 'disk');
  if (listing.unlessHotplug && hotplugs(vm, listing.unlessHotplug)) return false;
  return wholeBlock || (listing.only?.includes(inner) ?? true);
}
