import type { Drive, Nic } from '../../../pve/guest.ts';
import { parseOptions } from '../../../pve/options.ts';
import { optionsOf, settingOf } from '../../../pve/settings.ts';
import { type JsonObject, objectsIn } from '../../../util/json.ts';
import type { Instance, ReadBackContext } from '../../engine/route.ts';
import { followHcl, type Reading, readingOf, spelledAs } from './reading.ts';
import { readPlacement } from './vm.ts';

const TEXTS = ['hostname', 'arch', 'cmode', 'ostype'];
const SPELLED = ['description', 'hookscript', 'nameserver', 'searchdomain', 'startup', 'tags'];
const NUMBERS = ['cores', 'cpulimit', 'memory', 'swap', 'tty'];
const FLAGS = ['console', 'onboot', 'protection', 'template', 'unprivileged'];

const table = (names: string[], valueOf: (name: string) => JsonObject[string]): JsonObject =>
  Object.fromEntries(names.map((name) => [name, valueOf(name)]));

function readMount(
  { entries = {} }: Reading,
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

function readNic({ entries = {} }: Reading, { number, options }: Nic): JsonObject {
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
function readFacts(reading: Reading): JsonObject {
  const { guest, old, entries } = reading;
  const [mounts, features, root] = [
    objectsIn(old.mountpoint),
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
    rootfs: root ? [readMount(reading, root, objectsIn(old.rootfs)[0])] : old.rootfs,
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
      objectsIn(old.network).length > 0
        ? [...guest.nics.values()].sort((a, b) => a.number - b.number).map((nic) => readNic(reading, nic))
        : [],
    features: objectsIn(old.features).map((block) => ({
      ...block,
      ...table(['fuse', 'keyctl', 'mknod', 'nesting'], (name) => features[name] === '1'),
    })),
  };
}

export function readBackContainer(instance: Instance, context: ReadBackContext): JsonObject {
  const reading = readingOf(instance, context);
  const { old, entries } = reading;
  return {
    ...old,
    ...readPlacement(reading, 'lxc'),
    network: objectsIn(old.network).map((nic, position) => ({ ...nic, id: nic.id ?? position })),
    ...(entries && readFacts(reading)),
    start: followHcl(reading, 'start', false),
  };
}
