import type { Drive, Nic } from '../../pve/guest.ts';
import { parseOptions } from '../../pve/options.ts';
import { optionsOf, settingOf } from '../../pve/settings.ts';
import { objectsIn, type JsonObject } from '../../util/json.ts';
import type { Refresh } from '../refresh.ts';
import { followHcl, spelledAs } from './stored-common.ts';
import { readPlacement } from './stored.ts';

const TEXTS = ['hostname', 'arch', 'cmode', 'ostype'];
const SPELLED = ['description', 'hookscript', 'nameserver', 'searchdomain', 'startup', 'tags'];
const NUMBERS = ['cores', 'cpulimit', 'memory', 'swap', 'tty'];
const FLAGS = ['console', 'onboot', 'protection', 'template', 'unprivileged'];

const table = (names: string[], valueOf: (name: string) => JsonObject[string]): JsonObject =>
  Object.fromEntries(names.map((name) => [name, valueOf(name)]));

function readMount(
  { entries = {} }: Refresh,
  { slot, kind, storage, volume = '' }: Drive,
  stored: JsonObject | undefined,
): JsonObject {
  const options = parseOptions(entries[slot] ?? '', 'volume');
  const flags = table(['acl', 'backup', 'quota', 'replicate', 'ro', 'shared'], (name) => options[name] === '1');
  const place =
    kind === 'host' ? { storage: stored?.storage ?? '' } : { storage, file: volume.slice(volume.indexOf(':') + 1) };
  const number = slot.slice('mp'.length);
  const identity = slot === 'rootfs' ? {} : { slot: Number(number), key: stored?.key ?? number, mp: options.mp };
  return { ...identity, ...place, size: options.size ?? '', ...flags, volume };
}

function readNic({ entries = {} }: Refresh, { number, options }: Nic): JsonObject {
  return {
    id: number,
    ...table(['name', 'bridge', 'ip', 'gw', 'ip6', 'gw6', 'trunks'], (name) => options[name] ?? ''),
    ...table(['mtu', 'rate', 'tag'], (name) => Math.trunc(Number(options[name] ?? 0))),
    firewall: options.firewall === '1',
    hwaddr: parseOptions(entries[`net${number}`] ?? '').hwaddr,
    type: options.type ?? 'veth',
  };
}

/** A refresh reads mount points, NICs and features only if the state already has some. */
function readFacts(reading: Refresh): JsonObject {
  const { guest, prior, entries } = reading;
  const [mounts, features, root] = [
    objectsIn(prior.mountpoint),
    optionsOf(guest, 'features'),
    guest.drives.get('rootfs'),
  ];
  const mountPoints = [...guest.drives.values()]
    .filter(({ slot }) => slot !== 'rootfs')
    .sort((a, b) => a.slot.localeCompare(b.slot, 'en', { numeric: true }));
  return {
    ...table(TEXTS, (name) => settingOf(guest, name)),
    ...table(SPELLED, (name) => spelledAs(reading, name)),
    ...table(NUMBERS, (name) => Math.trunc(Number(settingOf(guest, name)))),
    ...table(FLAGS, (name) => settingOf(guest, name) === '1'),
    cpuunits: Number(entries?.cpuunits ?? 1024),
    rootfs: root ? [readMount(reading, root, objectsIn(prior.rootfs)[0])] : prior.rootfs,
    mountpoint:
      mounts.length > 0
        ? mountPoints.map((drive) =>
            readMount(
              reading,
              drive,
              mounts.find(({ slot }) => `mp${JSON.stringify(slot)}` === drive.slot),
            ),
          )
        : [],
    network:
      objectsIn(prior.network).length > 0
        ? [...guest.nics.values()].sort((a, b) => a.number - b.number).map((nic) => readNic(reading, nic))
        : [],
    features: objectsIn(prior.features).map((block) => ({
      ...block,
      ...table(['fuse', 'keyctl', 'mknod', 'nesting'], (name) => features[name] === '1'),
    })),
  };
}

export function storedContainer(reading: Refresh): JsonObject {
  const { prior, entries } = reading;
  return {
    ...prior,
    ...readPlacement(reading, 'lxc'),
    network: objectsIn(prior.network).map((nic, position) => ({ ...nic, id: nic.id ?? position })),
    ...(entries && readFacts(reading)),
    start: followHcl(reading, 'start', false),
  };
}
