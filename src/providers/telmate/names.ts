export interface DriveOptionNames {
  /** In a 2.x `disk` block. */
  v2?: string;
  /** In the 3.x list and tree. */
  v3?: string;
  pve: string;
  /** The buses on which 3.x accepts it, if not all. */
  buses?: readonly string[];
}

const limits = (unit: 'iops' | 'mbps', v2: string, v3: string): DriveOptionNames[] => [
  { v2: `${unit}_${v2}`, v3: `${unit}_${v3}_concurrent`, pve: `${unit}_${v2}` },
  { v2: `${unit}_${v2}_max`, v3: `${unit}_${v3}_burst`, pve: `${unit}_${v2}_max` },
];

export const DRIVE_OPTIONS: readonly DriveOptionNames[] = [
  { v2: 'aio', v3: 'asyncio', pve: 'aio' },
  { v2: 'backup', v3: 'backup', pve: 'backup' },
  { v2: 'cache', v3: 'cache', pve: 'cache' },
  { v2: 'discard', v3: 'discard', pve: 'discard' },
  { v2: 'ssd', v3: 'emulatessd', pve: 'ssd', buses: ['ide', 'sata', 'scsi'] },
  { v2: 'iothread', v3: 'iothread', pve: 'iothread', buses: ['scsi', 'virtio'] },
  { v3: 'readonly', pve: 'ro', buses: ['scsi', 'virtio'] },
  { v2: 'replicate', v3: 'replicate', pve: 'replicate' },
  { v2: 'serial', v3: 'serial', pve: 'serial' },
  { v2: 'wwn', v3: 'wwn', pve: 'wwn' },
  ...limits('mbps', 'rd', 'r'),
  ...limits('mbps', 'wr', 'wr'),
  ...limits('iops', 'rd', 'r'),
  ...limits('iops', 'wr', 'wr'),
  { v2: 'iops_rd_max_length', v3: 'iops_r_burst_length', pve: 'iops_rd_max_length' },
  { v2: 'iops_wr_max_length', v3: 'iops_wr_burst_length', pve: 'iops_wr_max_length' },
  ...['mbps', 'iops', 'iops_max', 'iops_max_length'].map((name) => ({ v2: name, pve: name })),
];

/** The attributes of `cpu.flags`, and PVE's name for each. The provider misspells `pdpe1gb`. */
export const CPU_FLAGS: Readonly<Record<string, string>> = {
  aes: 'aes',
  amd_no_ssb: 'amd-no-ssb',
  amd_ssbd: 'amd-ssbd',
  hv_evmcs: 'hv-evmcs',
  hv_tlbflush: 'hv-tlbflush',
  ibpb: 'ibpb',
  md_clear: 'md-clear',
  pbpe1gb: 'pdpe1gb',
  pcid: 'pcid',
  spec_ctrl: 'spec-ctrl',
  ssbd: 'ssbd',
  virt_ssbd: 'virt-ssbd',
};

/** The attributes of `pci` and `pcis`, and PVE's name for each. */
export const PCI_OPTIONS: Readonly<Record<string, string>> = {
  device_id: 'device-id',
  mapping_id: 'mapping',
  mdev: 'mdev',
  pcie: 'pcie',
  primary_gpu: 'x-vga',
  raw_id: 'host',
  rombar: 'rombar',
  sub_device_id: 'sub-device-id',
  sub_vendor_id: 'sub-vendor-id',
  vendor_id: 'vendor-id',
};

/** The attributes of `startup_shutdown`, and PVE's name for each. -1 means unset. */
export const STARTUP_OPTIONS: Readonly<Record<string, string>> = {
  order: 'order',
  startup_delay: 'up',
  shutdown_timeout: 'down',
};

export const IPCONFIGS: readonly string[] = Array.from({ length: 16 }, (_, number) => `ipconfig${number}`);

/** The attributes that reach a guest only through its cloud-init drive. PVE's keys have the same names. */
export const CLOUD_INIT_ATTRIBUTES: readonly string[] = [
  'cicustom',
  'cipassword',
  'ciuser',
  'nameserver',
  'searchdomain',
  'sshkeys',
  ...IPCONFIGS,
];
