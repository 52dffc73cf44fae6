import {
  annotate,
  attributeOf,
  blocksOf,
  contentOf,
  contentsAt,
  insert,
  isDynamic,
  iteratorOf,
  remove,
  setAttribute,
  take,
} from '../../../hcl/edit/body.ts';
import { DraftBlock } from '../../../hcl/edit/draft.ts';
import { makeDynamic } from '../../../hcl/edit/dynamic.ts';
import { argument } from '../../../hcl/edit/source-text.ts';
import { formatSize, parseSize } from '../../../proxmox/pve/size.ts';
import { OWNER, type Rename, renamesOf } from '../../references/renames.ts';
import type { ResourceDraft } from '../../resource-draft.ts';
import type { Step } from '../../route.ts';
import { forEachOf } from '../../telmate/steps/positions.ts';
import { knownValues } from '../../values/convert.ts';
import { stringToList } from '../../values/lists.ts';
import { BLANK_TO_NULL, SIZE_TO_GIBIBYTES, ZERO_TO_NULL } from '../conversions.ts';
import { keepEachWhileSet, keepWhileSet, textsIn } from '../guards.ts';
import { addRenames, blockAt, gone, type Moves, moveSettings, removeAll, renamesFor } from '../moves.ts';
import { DNS, FAMILIES, KEYS, moveIntoInitialization } from './cloud-init.ts';
import { convertBlocks, orderBy } from './devices.ts';
import { COMMON_SETTINGS } from './settings.ts';

const SETTINGS: Moves = {
  ...COMMON_SETTINGS,
  onboot: 'start_on_boot',
  start: 'started',
  hookscript: 'hook_script_file_id',
  ostemplate: 'operating_system.template_file_id',
  ostype: 'operating_system.type',
  cores: { to: 'cpu.cores', convert: ZERO_TO_NULL },
  cpulimit: 'cpu.limit',
  cpuunits: { to: 'cpu.units', convert: ZERO_TO_NULL },
  arch: 'cpu.architecture',
  memory: 'memory.dedicated',
  swap: 'memory.swap',
  console: 'console.enabled',
  cmode: 'console.type',
  tty: 'console.tty_count',
};

const OLD_CPU_UNITS = '1024';
const HOSTNAME: Moves = { hostname: 'initialization.hostname' };
const ACCOUNT: Moves = { password: 'initialization.user_account.password', ssh_public_keys: KEYS };

export const containerSettings: Step = {
  id: 'telmate-to-bpg/settings',
  converts: [...Object.keys({ ...SETTINGS, ...HOSTNAME, ...DNS }), 'current_node', 'unused'],
  migrate(container) {
    const { block } = container;
    // bpg cannot name the OS type without a template, and a clone has none.
    const template = attributeOf(block, 'ostemplate')?.text ?? 'null';
    if (template === 'null') removeAll(block, ['ostype']);
    // Telmate's default is not PVE's, and bpg has none.
    const units = container.sites.map(({ instance }) =>
      instance ? instance.guest?.settings.get('cpuunits') : OLD_CPU_UNITS,
    );
    if (!attributeOf(block, 'cpuunits') && units.every((each) => each === OLD_CPU_UNITS))
      setAttribute(block, 'cpuunits', OLD_CPU_UNITS, attributeOf(block, 'ostemplate'));
    moveSettings(container, SETTINGS);
    moveSettings(container, HOSTNAME);
    moveIntoInitialization(container, 'dns', DNS);
    for (const system of blocksOf(block, 'operating_system')) keepWhileSet(container, block, system, [template]);
    const mount = stringToList(/;/, (types) => [`compact(split(";", ${types}))`]);
    convertBlocks(container, 'features', 'features', {
      mount: { to: 'mount', convert: mount, read: (types) => `join(";", ${types})` },
    });
    addRenames(container, {
      id: { read: '"${@.node_name}/lxc/${@.vm_id}"', ignore: null },
      current_node: { read: '@.node_name', ignore: null },
      ...gone(['unused']),
    });
  },
};

export const containerAccount: Step = {
  id: 'telmate-to-bpg/account',
  converts: Object.keys(ACCOUNT),
  migrate: (container) => moveIntoInitialization(container, 'user_account', ACCOUNT),
};

const NIC: Moves = { hwaddr: { to: 'mac_address', convert: BLANK_TO_NULL }, rate: 'rate_limit', tag: 'vlan_id' };
const NOT_ON_NIC = ['id', 'type', 'trunks'];

/** A NIC's addresses go to the `ip_config` block of the same position. */
function moveAddresses(container: ResourceDraft, nic: DraftBlock): void {
  const content = contentOf(nic);
  const config = new DraftBlock('ip_config');
  for (const [family, names] of Object.entries(FAMILIES)) {
    const attributes = Object.entries(names).flatMap(([name, old]) => {
      const attribute = attributeOf(content, old);
      return attribute ? [Object.assign(take(content, attribute), { name })] : [];
    });
    if (attributes.length > 0) insert(config, new DraftBlock(family, attributes));
  }
  const texts = blocksOf(config).flatMap((family) => textsIn(family).slice(0, 1));
  if (texts.length === 0) return;
  const initialization = blockAt(container.block, ['initialization']);
  insert(initialization, config);
  if (isDynamic(nic)) makeDynamic(config, forEachOf(nic), iteratorOf(nic));
  if (texts.length > 1)
    for (const family of Object.keys(FAMILIES)) keepEachWhileSet(container, contentOf(config), family);
  keepWhileSet(container, initialization, config, texts);
}

function addressReads(index: string): [string, string][] {
  return Object.entries(FAMILIES).flatMap(([family, names]) =>
    Object.entries(names).map(([name, old]): [string, string] => [
      old,
      `@.initialization[0].ip_config[${index}].${family}[0].${name}`,
    ]),
  );
}

/** A NIC is now in two lists. By its index, each attribute is found in the right one. */
function followNics({ renames, sites }: ResourceDraft): void {
  const own = { name: 'name', bridge: 'bridge', firewall: 'firewall', mtu: 'mtu', ...NIC };
  const at = Array.from({ length: 10 }, (_, index): [number, Rename] => {
    const nic = `@.network_interface[${index}]`;
    const has = (option: string): boolean =>
      sites.every(
        ({ instance }) => instance?.guest?.nics.get(index)?.options[option.replace('gw', 'ip')] !== undefined,
      );
    const reads = [
      ...Object.entries(renamesFor(own)).map(([old, { read = '' }]) => [old, read.replace(OWNER, nic)] as const),
      ...addressReads(String(index)).map(([old, read]) => [old, has(old) ? read : `try(${read}, "")`] as const),
    ];
    return [
      index,
      { read: OWNER, ignore: nic, elements: renamesOf({ ...gone(NOT_ON_NIC), ...Object.fromEntries(reads) }) },
    ];
  });
  const addresses = addressReads('index').map(([old, read]) => `${old} = try(${read}, "")`);
  renames.set('network', {
    ...renames.get('network'),
    read: `tolist([for index, nic in @.network_interface : merge(nic, { ${addresses.join(', ')} })])`,
    at: new Map(at),
  });
}

export const containerNics: Step = {
  id: 'telmate-to-bpg/nics',
  converts: ['network'],
  migrate(container) {
    for (const nic of blocksOf(container.block, 'network')) moveAddresses(container, nic);
    convertBlocks(container, 'network', 'network_interface', NIC, NOT_ON_NIC);
    followNics(container);
  },
};

const ROOT: Moves = {
  storage: 'datastore_id',
  size: { to: 'size', convert: SIZE_TO_GIBIBYTES, read: (size) => `"\${${size}}G"` },
  volume: 'path_in_datastore',
};

const MOUNT: Moves = {
  storage: { to: 'volume', read: (volume) => `split(":", ${volume})[0]` },
  mp: 'path',
  // bpg compares it as text, and replaces the container if it differs.
  size: {
    to: 'size',
    convert: {
      value: (size) => (typeof size === 'string' && parseSize(size) ? formatSize(parseSize(size) ?? 0) : size),
      expressions: (size) => [size.argument],
    },
  },
};

/** Telmate never sent a mount point's `backup = true`. The HCL must not go on promising it. */
function noteMissingBackups(container: ResourceDraft): void {
  const unheeded = new Set<DraftBlock>();
  for (const site of container.sites) {
    for (const mount of site.children('mountpoint') ?? []) {
      const drive = site.instance?.facts?.drives.get(`mp${mount.position}`);
      if (mount.value('backup') !== true || !drive || drive.options.backup === '1') continue;
      unheeded.add(mount.body);
      container.note({
        at: attributeOf(mount.body, 'backup'),
        instance: site.instance,
        path: `mount_point[${mount.position}].backup`,
        message: `backup = true never reached Proxmox: the volume on ${drive.slot} is NOT being backed up.`,
        help: 'Set backup = true again after the migration. bpg sends it.',
      });
    }
  }
  for (const mount of [...unheeded].filter((body) => attributeOf(body, 'backup')?.text === 'true'))
    annotate(setAttribute(mount, 'backup', 'false'), 'true never reached Proxmox: this volume is NOT being backed up');
}

/** A bind mount named its folder in `volume`, and often in `storage` too. */
function chooseSource(container: ResourceDraft, mount: DraftBlock): void {
  const [storage, volume] = [attributeOf(mount, 'storage'), attributeOf(mount, 'volume')];
  const volumes = knownValues(container, mount, 'volume');
  if (!volume || !storage) return;
  const isPath = (value: unknown): boolean => typeof value === 'string' && value.startsWith('/');
  if (volumes.length > 0 && volumes.every(isPath)) return remove(mount, storage);
  if (volumes.some(isPath) || volumes.length === 0)
    storage.text = `coalesce(${argument(volume.text)}, ${argument(storage.text)})`;
  remove(mount, volume);
}

export const containerVolumes: Step = {
  id: 'telmate-to-bpg/volumes',
  converts: ['rootfs', 'mountpoint'],
  migrate(container) {
    orderBy(container, 'mountpoint', 'slot');
    noteMissingBackups(container);
    for (const mount of contentsAt(container.block, ['mountpoint'])) chooseSource(container, mount);
    convertBlocks(container, 'rootfs', 'disk', ROOT, ['ro', 'shared']);
    convertBlocks(container, 'mountpoint', 'mount_point', MOUNT, ['key', 'slot', 'file']);
  },
};
