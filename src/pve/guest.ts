import type { AttributePath } from '../util/attribute-path.ts';

/**
 * A VM or container in the words of Proxmox VE (PVE), whoever described it.
 * Values are canonical and PVE's defaults are left out, so two descriptions of one guest are equal.
 */
export interface Guest {
  kind: 'vm' | 'container';
  vmid?: number;
  node?: string;
  pool?: string;
  running?: boolean;
  /** High availability, which PVE keeps outside the guest's configuration. */
  ha?: { state: string; group?: string };
  /** Every key of PVE's configuration that is no drive and no NIC: `memory`, `ostype`, `tags`, `ipconfig0`, `usb1`. */
  settings: Map<string, string>;
  /** By slot: `scsi0`, `efidisk0`, `tpmstate0`, `rootfs`, `mp1`. */
  drives: Map<string, Drive>;
  nics: Map<number, Nic>;
}

/** Options by PVE's names: `{ discard: 'on', ssd: '1' }`. */
export type Options = Record<string, string>;

/** `host` is a disk or folder of the node itself. `ignored` is a slot that Terraform is told to leave alone. */
export type DriveKind = 'disk' | 'cdrom' | 'cloudinit' | 'host' | 'efi' | 'tpm' | 'ignored';

export interface Drive {
  slot: string;
  kind: DriveKind;
  storage?: string;
  /** As PVE names it: `local-lvm:vm-100-disk-0`, an image, a path on the node, `none` or `cdrom`. */
  volume?: string;
  format?: string;
  bytes?: number;
  options: Options;
  /** The options that need a restart and are written out although they are the default. PVE compares them as text. */
  spelledOut?: string;
  /** In a request: PVE is to make a new, empty volume. Without this and `volume`, the slot keeps the one that it has. */
  isNew?: boolean;
  /** Where a provider's attributes describe it. */
  path?: AttributePath;
}

export interface Nic {
  number: number;
  /** A container's NIC has none. */
  model?: string;
  /** In upper case. */
  mac?: string;
  options: Options;
  path?: AttributePath;
}

export function emptyGuest(kind: Guest['kind']): Guest {
  return { kind, settings: new Map(), drives: new Map(), nics: new Map() };
}
