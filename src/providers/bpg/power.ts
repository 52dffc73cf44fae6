import { stringIn, type JsonObject } from '../../util/json.ts';
import { has } from './behaviour.ts';
import { disksNeedRestart, growthOf, isMoved, pairDisks } from './disk-update.ts';
import { oncePerEdit, type Edit } from './edit.ts';
import { blockIn } from './values.ts';
import { fateOfCloudInit, fateOfFirmware } from './volume-update.ts';

export interface PowerEffect {
  /**
   * `withheld`: a restart is needed, but `reboot_after_update` forbids it. `blocked`: it forbids one that the update
   * cannot do without. `missed`: the provider reboots a guest that is not running, which PVE refuses.
   */
  outcome: 'none' | 'restart' | 'stop' | 'withheld' | 'blocked' | 'missed';
  /** The top-level attributes that call for it. */
  causes: string[];
}

/** Any change under one of these restarts a VM, whether or not PVE is sent anything new. */
const RESTARTS_VM = [
  ...['acpi', 'agent', 'amd_sev', 'audio_device', 'bios', 'boot_order', 'efi_disk', 'hostpci', 'initialization'],
  ...['keyboard_layout', 'kvm_arguments', 'machine', 'numa', 'operating_system', 'rng', 'scsi_hardware'],
  ...['serial_device', 'tablet_device', 'tpm_state', 'usb', 'vga', 'virtiofs', 'watchdog'],
];

const RESTARTS_CONTAINER = [
  ...['console', 'device_passthrough', 'environment_variables', 'idmap', 'initialization', 'memory', 'mount_point'],
  ...['network_interface', 'operating_system'],
];

const COLD_CPU_FIELDS = ['affinity', 'architecture', 'flags', 'limit', 'numa', 'type', 'units'];

/** The provider's reading of `hotplug`, in which `1` means every device. */
function canHotplug({ release, after }: Edit, device: string): boolean {
  if (!has(release, 'checksHotplug')) return true;
  const devices = stringIn(after.hotplug) || 'network,disk,usb';
  return devices === '1' || devices.split(',').some((name) => name.trim() === device);
}

/** Whether some of the numbers rise and none falls. */
function onlyGrows(edit: Edit, block: string, names: string[]): boolean {
  const [old, next] = [blockIn(edit.before[block]), blockIn(edit.after[block])];
  const numberIn = (values: JsonObject | undefined, name: string): number => Number(values?.[name] ?? 0);
  const steps = names.map((name) => numberIn(next, name) - numberIn(old, name));
  return steps.some((step) => step > 0) && steps.every((step) => step >= 0);
}

function hotplugsCpu(edit: Edit): boolean {
  const { release } = edit;
  const changes = (name: string): boolean => edit.changes('cpu', 0, name);
  if (!has(release, 'hotplugs') || !canHotplug(edit, 'cpu') || COLD_CPU_FIELDS.some(changes)) return false;
  if (changes('hotplugged') && !has(release, 'hotplugsVcpus')) return false;
  if (!changes('cores') && !changes('sockets')) return changes('hotplugged');
  return !has(release, 'restartsForCores') && onlyGrows(edit, 'cpu', ['cores', 'sockets']);
}

function hotplugsMemory(edit: Edit): boolean {
  if (!has(edit.release, 'hotplugs') || !canHotplug(edit, 'memory')) return false;
  if (edit.changes('memory', 0, 'hugepages') || edit.changes('memory', 0, 'keep_hugepages')) return false;
  return onlyGrows(edit, 'memory', ['dedicated', 'floating', 'shared']);
}

const growsDisk = (edit: Edit): boolean =>
  edit.changes('disk') && pairDisks(edit).kept.some((disk) => growthOf(disk) > 0);

function causesOfRestart(edit: Edit): string[] {
  const causes = edit.attributes.filter((name) => RESTARTS_VM.includes(name));
  if (edit.changes('cpu') && !hotplugsCpu(edit)) causes.push('cpu');
  if (edit.changes('memory') && !hotplugsMemory(edit)) causes.push('memory');
  if (edit.changes('network_device') && !has(edit.release, 'hotplugs')) causes.push('network_device');
  if (disksNeedRestart(edit)) causes.push('disk');
  return causes;
}

/** What the provider does only with the VM powered off. */
function causesOfPowerOff(edit: Edit): string[] {
  const causes = [];
  if (edit.changes('disk') && pairDisks(edit).kept.some(isMoved)) causes.push('disk');
  if (fateOfFirmware(edit, 'efi_disk') === 'moved') causes.push('efi_disk');
  if (edit.changes('tpm_state') && has(edit.release, 'stopsForTpm')) causes.push('tpm_state');
  if (fateOfCloudInit(edit) !== 'untouched') causes.push('initialization');
  if (edit.changes('template') && edit.after.template === true) causes.push('template');
  return causes;
}

function powerOfVm(edit: Edit): PowerEffect {
  const { release, before, after } = edit;
  const mayRestart = after.reboot_after_update !== false;
  const tracksPower = has(release, 'tracksPower');
  const causes = causesOfRestart(edit);
  if (before.template === true) return { outcome: 'none', causes: [] };
  if (before.started === false) {
    // Older releases start the VM first, and then reboot it for settings that it already has.
    const reboots = after.started === true && !tracksPower && mayRestart && causes.length > 0;
    return reboots ? { outcome: 'restart', causes } : { outcome: 'none', causes: [] };
  }

  const offline = causesOfPowerOff(edit);
  if (tracksPower && !mayRestart) {
    if (offline.length > 0) return { outcome: 'blocked', causes: offline };
    if (causes.length > 0 && growsDisk(edit)) return { outcome: 'blocked', causes: [...new Set(['disk', ...causes])] };
  }
  if (offline.includes('template')) return { outcome: 'stop', causes: ['template'] };
  if (after.started === false && edit.changes('started')) return { outcome: 'stop', causes: ['started'] };
  if (offline.length > 0) return { outcome: 'restart', causes: [...new Set([...offline, ...causes])] };
  if (has(release, 'restartsForResize') && !canHotplug(edit, 'disk') && growsDisk(edit)) causes.push('disk');
  if (causes.length === 0) return { outcome: 'none', causes };
  return { outcome: mayRestart ? 'restart' : 'withheld', causes: [...new Set(causes)] };
}

function powerOfContainer(edit: Edit): PowerEffect {
  const { release, after } = edit;
  if (after.started === false && edit.changes('started')) return { outcome: 'stop', causes: ['started'] };
  const causes = edit.attributes.filter((name) => RESTARTS_CONTAINER.includes(name));
  if (edit.changes('cpu') && !has(release, 'hotplugsContainerCpu')) causes.push('cpu');
  if (has(release, 'growsContainerDisk') ? edit.changes('disk', 0, 'mount_options') : edit.changes('disk')) {
    causes.push('disk');
  }
  if (causes.length === 0 || after.template === true) return { outcome: 'none', causes: [] };
  if (after.started !== false) return { outcome: 'restart', causes };
  return has(release, 'leavesStoppedContainer') ? { outcome: 'none', causes: [] } : { outcome: 'missed', causes };
}

/** What an update does to a guest's power. Where plan text hides `started`, the guest is taken to be running. */
export const powerEffect = oncePerEdit((edit) => (edit.kind === 'vm' ? powerOfVm(edit) : powerOfContainer(edit)));
