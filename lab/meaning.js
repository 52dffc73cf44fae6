// What a guest's configuration means, whatever its spelling.
import { parseProps } from './simulator/world.js';

export const GUEST_TYPE = /^proxmox_(.+_)?(vm_qemu|lxc|vm|container)$/;
export const RESTART = /^(stop|shutdown|reboot|reset)$/;
/** Provider defaults that differ from PVE's, and lose nothing. */
export const TOLERATED = /^(balloon|ciupgrade): \(unset\) -> 0$/;

/** Telmate's ids are such as `pve1/qemu/100`. */
export const vmidIn = (id) => /\d+$/.exec(id)[0];

// What PVE takes an absent setting to be, so that spelling one out is not a change.
const DEFAULTS = {
  qemu: {
    acpi: 1,
    bios: 'seabios',
    ciupgrade: 1,
    cores: 1,
    cpulimit: 0,
    hotplug: 'disk,network,usb',
    kvm: 1,
    numa: 0,
    onboot: 0,
    ostype: 'other',
    protection: 0,
    scsihw: 'lsi',
    sockets: 1,
    tablet: 1,
    template: 0,
  },
  lxc: { cmode: 'tty', console: 1, cpulimit: 0, onboot: 0, protection: 0, template: 0, tty: 2, unprivileged: 0 },
};
// For settings that are lists of options: the option that may go unnamed, and the defaults other than 0.
const OPTIONS = [
  [
    /^(ide|sata|scsi|virtio|efidisk|tpmstate)\d+$/,
    'file',
    { aio: 'io_uring', backup: 1, cache: 'none', discard: 'ignore', media: 'disk', replicate: 1 },
  ],
  [/^(rootfs|mp\d+)$/, 'volume', { replicate: 1 }],
  [/^(net\d+|ipconfig\d+|cicustom|features|smbios1)$/, 'model', { type: 'veth' }],
  [/^(usb|hostpci)\d+$/, 'host', { rombar: 1 }],
  [/^agent$/, 'enabled', { type: 'virtio' }],
  [/^cpu$/, 'cputype', { cputype: 'kvm64' }],
  [/^vga$/, 'type', { type: 'std' }],
  [/^startup$/, 'order', { order: 'any', up: -1, down: -1 }],
];

function canonical(key, value) {
  const [, unnamed, defaults] = OPTIONS.find(([pattern]) => pattern.test(key)) ?? [];
  if (unnamed) {
    // A volume's format is in its name, and a CD's size is the image's.
    const options = parseProps(value, unnamed);
    delete options.format;
    if (options.media === 'cdrom') delete options.size;
    return Object.entries(options)
      .map(([name, text]) => [
        name,
        /^\d+(\.\d+)?$/.test(text)
          ? String(Number(text))
          : text.replace(/^(\w\w:){5}\w\w$/, (mac) => mac.toUpperCase()),
      ])
      .filter(([name, text]) => text !== String(defaults[name] ?? 0))
      .map((pair) => pair.join('='))
      .sort()
      .join(',');
  }
  if (key === 'sshkeys') return decodeURIComponent(value).trim().split(/\s+/).join(' ');
  if (key === 'tags')
    return value
      .toLowerCase()
      .split(/[;, ]+/)
      .sort()
      .join(';');
  if (key === 'hotplug') return value.split(',').sort().join(',');
  return value;
}

/** What a guest is, with its pending changes counted in and its defaults left out. */
export function meaningOf(data, vmid) {
  const guest = data.guests[vmid];
  if (!guest) return {};
  const config = { ...guest.config, ...guest.pending };
  const defaults = { ...DEFAULTS[guest.type], balloon: config.memory };
  if (/order=/.test(config.boot)) delete config.bootdisk;
  const settings = Object.entries(config)
    .map(([key, value]) => [key, canonical(key, value?.trim() ?? '')])
    .filter(([key, value]) => value && value !== String(defaults[key]));
  const { state, group } = data.ha[vmid] ?? {};
  return {
    ...Object.fromEntries(settings),
    node: guest.node,
    pool: guest.pool,
    status: guest.status,
    hastate: state,
    hagroup: group || undefined,
  };
}

/** For each guest that a recorded apply updated in place, the keys whose meaning it changed. */
export function changedKeys(before, { effects, cancelled = [] }) {
  const after = structuredClone(before);
  for (const { vmid, key } of cancelled) delete after.guests[vmid].pending[key];
  const remade = new Set(effects.filter((e) => /^(create|destroy)$/.test(e.effect)).map((e) => String(e.vmid)));
  for (const { vmid, effect, detail } of effects.filter((e) => !remade.has(String(e.vmid)))) {
    if (effect === 'disk-moved') after.guests[vmid].pending[detail.split(' ')[0]] = 'moved';
    if (!/^(config|pending)$/.test(effect)) continue;
    const [, key, value = 'changed'] = /^(\w+): (?:[^]* -> ([^]*)|changed)$/.exec(detail);
    after.guests[vmid].pending[key] = value === '(unset)' ? null : value;
  }
  return new Map(
    Object.keys(before.guests)
      .filter((vmid) => !remade.has(vmid))
      .map((vmid) => {
        const [was, is] = [meaningOf(before, vmid), meaningOf(after, vmid)];
        return [
          vmid,
          Object.keys({ ...was, ...is })
            .filter((key) => was[key] !== is[key] && !/^unused\d+$/.test(key))
            .sort(),
        ];
      }),
  );
}

/** Whether a recorded effect leaves the guest different. Power does not, nor does a setting that is only spelled anew. */
export function alters({ effect, detail }) {
  const [, key, ...sides] = /^(\w+): (.*) -> (.*)$/s.exec(detail) ?? [];
  if (!key) return effect !== 'start' && !RESTART.test(effect);
  if (TOLERATED.test(detail)) return false;
  const fallback = String({ ...DEFAULTS.qemu, ...DEFAULTS.lxc }[key]);
  const [before, after] = sides
    .map((text) => canonical(key, text.replace('(unset)', '').trim()))
    .map((text) => (text === fallback ? '' : text));
  return before !== after;
}
