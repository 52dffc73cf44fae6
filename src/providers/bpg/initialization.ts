import { stringIn, type JsonObject } from '../../util/json.ts';
import type { Guest } from '../../pve/guest.ts';
import { setDrive } from '../../pve/devices.ts';
import type { RawOptions } from '../../pve/options.ts';
import { setSetting } from '../../pve/settings.ts';
import { renamed, type Names, type Section } from './section.ts';
import { blockIn, blocksIn, scalarIn, stringsIn } from './values.ts';

export const DEFAULT_CLOUD_INIT_SLOT = 'ide2';

const SNIPPETS: Names = {
  meta_data_file_id: 'meta',
  network_data_file_id: 'network',
  user_data_file_id: 'user',
  vendor_data_file_id: 'vendor',
};

const DNS_FIELDS = ['dns.domain', 'dns.server', 'dns.servers'];

/** The addresses in each `ip_config` block, by PVE's names. */
export function addressesIn(initialization: JsonObject | undefined): RawOptions[] {
  return blocksIn(initialization?.ip_config).map((config) => ({
    ...renamed(blockIn(config.ipv4) ?? {}, { address: 'ip', gateway: 'gw' }),
    ...renamed(blockIn(config.ipv6) ?? {}, { address: 'ip6', gateway: 'gw6' }),
  }));
}

function readDns(guest: Guest, initialization: JsonObject): void {
  const dns = blockIn(initialization.dns);
  if (!dns) return;
  setSetting(guest, 'searchdomain', scalarIn(dns.domain));
  setSetting(guest, 'nameserver', stringsIn(dns.servers).join(' ') || scalarIn(dns.server));
}

export const vmInitialization: Section = {
  fields: [
    ...DNS_FIELDS,
    ...['ipv4', 'ipv6'].flatMap((family) => [`ip_config.${family}.address`, `ip_config.${family}.gateway`]),
    ...Object.keys(SNIPPETS),
    ...['datastore_id', 'file_format', 'interface', 'type', 'upgrade'],
    ...['user_account.keys', 'user_account.password', 'user_account.username'],
  ],
  read(guest, value) {
    const block = blockIn(value);
    if (!block) return;
    setDrive(guest, {
      slot: stringIn(block.interface) || DEFAULT_CLOUD_INIT_SLOT,
      kind: 'cloudinit',
      storage: stringIn(block.datastore_id) || undefined,
      format: stringIn(block.file_format) || undefined,
      path: ['initialization', 0],
    });
    readDns(guest, block);
    addressesIn(block).forEach((addresses, index) => setSetting(guest, `ipconfig${index}`, addresses));
    setSetting(guest, 'cicustom', renamed(block, SNIPPETS));
    setSetting(guest, 'citype', scalarIn(block.type));
    setSetting(guest, 'ciupgrade', scalarIn(block.upgrade));
    const account = blockIn(block.user_account);
    if (!account) return;
    setSetting(guest, 'ciuser', scalarIn(account.username));
    setSetting(guest, 'cipassword', scalarIn(account.password));
    setSetting(guest, 'sshkeys', stringsIn(account.keys).join('\n'));
  },
};

/** A container's addresses belong to its NICs, so `ip_config` is read with `network_interface`. */
export const containerInitialization: Section = {
  fields: [...DNS_FIELDS, 'entrypoint', 'hostname'],
  read(guest, value) {
    const block = blockIn(value);
    if (!block) return;
    readDns(guest, block);
    setSetting(guest, 'hostname', scalarIn(block.hostname));
    setSetting(guest, 'entrypoint', scalarIn(block.entrypoint));
  },
};
