import { oncePerValue } from '../util/memo.ts';
import { merged } from '../util/merge.ts';
import type { Guest, Options } from './guest.ts';
import {
  formatOptions,
  parseOptions,
  spellLike,
  textOf,
  withoutDefaults,
  type RawOptions,
  type Scalar,
} from './options.ts';

const defaultsOf = (options: Options): ReadonlyMap<string, string> => new Map(Object.entries(options));

/** In canonical spelling. `cpuunits` has none, because its default depends on the node's cgroup version. */
const DEFAULTS = {
  vm: defaultsOf({
    acpi: '1',
    agent: 'enabled=0',
    autostart: '0',
    bios: 'seabios',
    boot: 'legacy=cdn',
    ciupgrade: '1',
    cores: '1',
    cpu: 'cputype=kvm64',
    cpulimit: '0',
    freeze: '0',
    hotplug: 'disk,network,usb',
    kvm: '1',
    memory: '512',
    numa: '0',
    onboot: '0',
    ostype: 'other',
    protection: '0',
    reboot: '1',
    scsihw: 'lsi',
    shares: '1000',
    sockets: '1',
    tablet: '1',
    template: '0',
    vcpus: '0',
    vga: 'type=std',
  }),
  container: defaultsOf({
    arch: 'amd64',
    cmode: 'tty',
    console: '1',
    cores: '0',
    cpulimit: '0',
    memory: '512',
    onboot: '0',
    protection: '0',
    swap: '512',
    template: '0',
    tty: '2',
    unprivileged: '0',
  }),
};

interface OptionList {
  /** The option whose name may be left out. */
  unnamed?: string;
  defaults?: Options;
  mend?: (options: Options) => RawOptions;
}

export const sortedWords = (text: string | undefined, separator: string): string =>
  [...new Set(text?.split(/[\s,;]+/).filter(Boolean))].sort().join(separator);

/** The settings that are lists of options, by key without its number. */
const OPTION_LISTS = new Map<string, OptionList>([
  [
    'agent',
    {
      unnamed: 'enabled',
      defaults: { 'freeze-fs-on-backup': '1', fstrim_cloned_disks: '0', type: 'virtio' },
      mend: (options) => ({ ...options, enabled: spellLike('0', options.enabled || '0') }),
    },
  ],
  ['audio', { defaults: { driver: 'spice' } }],
  ['boot', { unnamed: 'legacy' }],
  ['cicustom', {}],
  [
    'cpu',
    {
      unnamed: 'cputype',
      defaults: { hidden: '0' },
      mend: (options) =>
        merged(options, { cputype: options.cputype || 'kvm64', flags: sortedWords(options.flags, ';') }),
    },
  ],
  ['dev', { unnamed: 'path', defaults: { 'deny-write': '0' } }],
  [
    'features',
    {
      defaults: { force_rw_sys: '0', fuse: '0', keyctl: '0', mknod: '0', nesting: '0' },
      mend: (options) => ({ ...options, mount: sortedWords(options.mount, ';') }),
    },
  ],
  ['hostpci', { unnamed: 'host', defaults: { 'legacy-igd': '0', pcie: '0', rombar: '1', 'x-vga': '0' } }],
  ['ipconfig', {}],
  ['rng', { unnamed: 'source', defaults: { max_bytes: '1024', period: '1000' } }],
  ['smbios', { mend: decodeSmbios }],
  ['startup', { unnamed: 'order' }],
  ['usb', { unnamed: 'host', defaults: { usb3: '0' } }],
  [
    'vga',
    { unnamed: 'type', defaults: { memory: '0' }, mend: (options) => ({ ...options, type: options.type || 'std' }) },
  ],
  ['watchdog', { unnamed: 'model', defaults: { model: 'i6300esb' } }],
]);

function decodeSmbios({ base64, uuid, ...fields }: Options): RawOptions {
  const decode = (text: string): string => (base64 === '1' ? Buffer.from(text, 'base64').toString() : text);
  const decoded = Object.entries(fields).map(([name, text]): [string, string] => [name, decode(text)]);
  return { ...Object.fromEntries(decoded), uuid: uuid?.toLowerCase() };
}

const words = (text: string): string => text.replace(/[\s,;]+/g, ' ').trim();

const SPELLINGS = new Map<string, (text: string) => string>([
  ['description', (text) => text.replaceAll('\r\n', '\n')],
  ['hotplug', (text) => (text === '1' ? '' : sortedWords(text, ','))],
  ['memory', (text) => text.replace(/^current=/, '')],
  ['nameserver', words],
  ['searchdomain', words],
  ['sshkeys', (text) => text.split('\n').map(oneSpace).filter(Boolean).join('\n')],
  ['tags', (text) => sortedWords(text.toLowerCase(), ';')],
]);

const oneSpace = (line: string): string => line.trim().replace(/\s+/g, ' ');
const listOf = oncePerValue(
  (key: string): OptionList | undefined => OPTION_LISTS.get(key) ?? OPTION_LISTS.get(key.replace(/\d{1,2}$/, '')),
);

/** A value in the one spelling that `Guest.settings` holds. It is '' if the value is unset or PVE's default. */
export function canonicalSetting(kind: Guest['kind'], key: string, value: Scalar | RawOptions): string {
  const given = typeof value === 'object' && value !== null ? withoutDefaults(value) : textOf(value).trim();
  if (given === '') return '';
  const fallback = DEFAULTS[kind].get(key);
  const list = listOf(key);
  let text;
  if (typeof given === 'string' && !list) text = spellLike(fallback, SPELLINGS.get(key)?.(given) ?? given);
  else {
    const options = typeof given === 'string' ? parseOptions(given, list?.unnamed) : given;
    text = formatOptions(withoutDefaults(list?.mend?.(options) ?? options, list?.defaults));
  }
  return text === fallback ? '' : text;
}

/**
 * Sets a key of PVE's configuration from PVE's spelling of it, or from its options by name.
 * Keys and descriptions are plain text, not percent-encoded. Set `memory` before `balloon`.
 */
export function setSetting(guest: Guest, key: string, value: Scalar | RawOptions): void {
  const text = canonicalSetting(guest.kind, key, value);
  // A balloon that may not shrink is what PVE makes of an absent key.
  if (text === '' || (key === 'balloon' && text === settingOf(guest, 'memory'))) guest.settings.delete(key);
  else guest.settings.set(key, text);
}

/** A setting with PVE's default filled in, or '' if it has neither. */
export function settingOf(guest: Guest, key: string): string {
  return (
    guest.settings.get(key) ?? (key === 'balloon' ? settingOf(guest, 'memory') : DEFAULTS[guest.kind].get(key)) ?? ''
  );
}

/** The options of a setting such as `cpu`, `agent` or `hostpci0`, with their defaults. None if it is not set. */
export function optionsOf(guest: Guest, key: string): Options {
  const text = settingOf(guest, key);
  return text ? merged(listOf(key)?.defaults ?? {}, parseOptions(text)) : {};
}

/** The devices in `boot: order=…`. None for the older form, `cdn` with `bootdisk`. */
export function bootOrderIn(boot = ''): string[] {
  return boot.includes('order=') ? (parseOptions(boot).order?.split(';').filter(Boolean) ?? []) : [];
}

export const bootOrderOf = (guest: Guest): string[] => bootOrderIn(guest.settings.get('boot'));

/** The options in a value that `canonicalSetting` gave. Nothing, if the key is no list of options. */
export function optionsIn(key: string, canonical: string): Options | undefined {
  return listOf(key) && parseOptions(canonical);
}

/** The options that a value spells out, in its own spelling. Only those of SMBIOS are decoded. */
export function writtenOptions(key: string, text: string): Options {
  const options = parseOptions(text, listOf(key)?.unnamed);
  return key === 'smbios1' ? withoutDefaults(decodeSmbios(options)) : options;
}

export const defaultOf = (kind: Guest['kind'], key: string): string | undefined => DEFAULTS[kind].get(key);

export const OS_TYPES = 'other wxp w2k w2k3 w2k8 wvista win7 win8 win10 win11 l24 l26 solaris'.split(' ');
