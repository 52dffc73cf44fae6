import { objectsIn, type Json, type JsonObject } from '../../util/json.ts';
import type { Guest } from '../../pve/guest.ts';
import { setNic } from '../../pve/devices.ts';
import { parseOptions, type RawOptions } from '../../pve/options.ts';
import { setSetting } from '../../pve/settings.ts';
import { readsFlatDevices } from './drives.ts';
import { CPU_FLAGS, PCI_OPTIONS } from './names.ts';
import { blockIn, nonZero, numberIn, renamed, scalarIn, textIn } from './values.ts';

/** Before 3.0.1-rc5 no block has an `id`, and its position is its number. */
const numberOf = (block: JsonObject, position: number): number => numberIn(block.id) ?? position;

/** -1 stood for "no VLAN" until 3.0.1-rc5. */
const vlanOf = (tag: Json | undefined): number => Math.max(numberIn(tag) ?? 0, 0);

export function readNics(vm: JsonObject, guest: Guest): void {
  const blocks = objectsIn(vm.network);
  for (const [position, nic] of blocks.entries()) {
    const options = {
      // "nat" stood for "no bridge" in the releases without `id`.
      bridge: nic.bridge === 'nat' && !('id' in nic) ? undefined : scalarIn(nic.bridge),
      firewall: nonZero(nic.firewall),
      link_down: nonZero(nic.link_down),
      mtu: nonZero(nic.mtu),
      queues: nonZero(nic.queues),
      rate: nonZero(nic.rate),
      tag: vlanOf(nic.tag),
    };
    const [model, mac] = [textIn(nic.model), textIn(nic.macaddr)];
    setNic(guest, { number: numberOf(nic, position), path: ['network', position], model, mac, options });
  }
  if (blocks.length === 0 && textIn(vm.nic) && readsFlatDevices(vm)) {
    const options = { bridge: vm.bridge === 'nat' ? undefined : scalarIn(vm.bridge), tag: vlanOf(vm.vlan) };
    setNic(guest, { number: 0, path: ['nic'], model: textIn(vm.nic), mac: textIn(vm.mac), options });
  }
}

export function readCpu(vm: JsonObject, guest: Guest): void {
  const block = blockIn(vm.cpu);
  const type = block ? textIn(block.type) : (textIn(vm.cpu) ?? textIn(vm.cpu_type));
  const flags = Object.entries(blockIn(block?.flags) ?? {}).flatMap(([name, value]) => {
    const sign = { on: '+', off: '-' }[textIn(value)?.toLowerCase() ?? ''];
    return sign ? [sign + (CPU_FLAGS[name] ?? name)] : [];
  });
  // As a string, the type may carry more of PVE's options: `host,flags=+aes`.
  setSetting(guest, 'cpu', { flags: flags.join(';'), ...parseOptions(type ?? 'host', 'cputype') });
  for (const name of ['cores', 'sockets', 'numa']) setSetting(guest, name, nonZero((block ?? vm)[name]));
  setSetting(guest, 'vcpus', nonZero(block ? block.vcores : vm.vcpus));
  setSetting(guest, 'cpulimit', nonZero(block?.limit));
  setSetting(guest, 'cpuunits', nonZero(block?.units));
  setSetting(guest, 'affinity', nonZero(block?.affinity));
}

/** The filled slots of `usbs` or `pcis`: `usb0 { device { … } }` gives 0 and the inner block. */
function treeDevices(tree: Json | undefined): [number, JsonObject][] {
  return Object.entries(blockIn(tree) ?? {}).flatMap(([slot, kinds]): [number, JsonObject][] => {
    const device = Object.values(blockIn(kinds) ?? {})
      .map(blockIn)
      .find(Boolean);
    return device ? [[Number(slot.replace(/^\D+/, '')), device]] : [];
  });
}

function listedDevices(list: Json | undefined): [number, JsonObject][] {
  return objectsIn(list).map((block, position) => [numberOf(block, position), block]);
}

export function readUsb(vm: JsonObject, guest: Guest): void {
  for (const [number, usb] of [...treeDevices(vm.usbs), ...listedDevices(vm.usb)]) {
    const mapping = textIn(usb.mapping_id);
    const host = textIn(usb.device_id) ?? textIn(usb.port_id) ?? textIn(usb.host) ?? (mapping ? undefined : 'spice');
    setSetting(guest, `usb${number}`, { host, mapping, usb3: nonZero(usb.usb3) });
  }
}

export function readPci(vm: JsonObject, guest: Guest): void {
  for (const [number, pci] of [...treeDevices(vm.pcis), ...listedDevices(vm.pci)]) {
    setSetting(guest, `hostpci${number}`, renamed(pci, PCI_OPTIONS));
  }
  for (const [number, pci] of listedDevices(vm.hostpci)) {
    // An omitted `rombar` is sent as 0, although PVE's default is 1.
    const options: RawOptions = { host: textIn(pci.host), pcie: nonZero(pci.pcie), rombar: nonZero(pci.rombar) ?? 0 };
    setSetting(guest, `hostpci${number}`, options);
  }
}

export function readSerialPorts(vm: JsonObject, guest: Guest): void {
  for (const [number, port] of listedDevices(vm.serial))
    setSetting(guest, `serial${number}`, textIn(port.type) ?? 'socket');
}
