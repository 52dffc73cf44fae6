import type { Drive, Guest, Nic, Options } from './guest.ts';
import { withoutDefaults, type RawOptions } from './options.ts';

const DRIVE_LIMITS = ['bps', 'iops', 'mbps'].flatMap((unit) =>
  ['', '_rd', '_wr'].flatMap((direction) => ['', '_max', '_max_length'].map((burst) => unit + direction + burst)),
);

const VM_DRIVE_DEFAULTS: Readonly<Options> = {
  aio: 'io_uring',
  backup: '1',
  cache: 'none',
  discard: 'ignore',
  iothread: '0',
  replicate: '1',
  ro: '0',
  shared: '0',
  snapshot: '0',
  ssd: '0',
  efitype: '2m',
  'pre-enrolled-keys': '0',
  version: 'v1.2',
  ...Object.fromEntries(DRIVE_LIMITS.map((name) => [name, '0'])),
};

/** Unlike a VM's disk, a mount point is left out of backups unless it asks. */
const MOUNT_DEFAULTS: Readonly<Options> = { acl: '0', backup: '0', quota: '0', replicate: '1', ro: '0', shared: '0' };

const NIC_DEFAULTS: Readonly<Options> = {
  firewall: '0',
  link_down: '0',
  mtu: '0',
  queues: '0',
  rate: '0',
  tag: '0',
  type: 'veth',
};

const driveDefaults = (guest: Guest): Readonly<Options> => (guest.kind === 'vm' ? VM_DRIVE_DEFAULTS : MOUNT_DEFAULTS);

type WithRawOptions<Device> = Omit<Device, 'options'> & { options?: RawOptions };

/** Adds a drive. Options go by PVE's names and may be numbers or booleans; those at PVE's default are dropped. */
export function setDrive(guest: Guest, drive: WithRawOptions<Drive>): void {
  guest.drives.set(drive.slot, { ...drive, options: withoutDefaults(drive.options ?? {}, driveDefaults(guest)) });
}

/** Adds a NIC. Its options are treated as `setDrive` treats a drive's. */
export function setNic(guest: Guest, nic: WithRawOptions<Nic>): void {
  const options = withoutDefaults(nic.options ?? {}, NIC_DEFAULTS);
  guest.nics.set(nic.number, { ...nic, mac: nic.mac?.toUpperCase() || undefined, options });
}

/** A drive's option with PVE's default filled in, or '' if it has neither. */
export function driveOptionOf(guest: Guest, drive: Drive, name: string): string {
  return drive.options[name] ?? driveDefaults(guest)[name] ?? '';
}
