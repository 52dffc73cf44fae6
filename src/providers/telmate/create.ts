import { cloudInitDriveIn } from '../../pve/devices.ts';
import type { Guest } from '../../pve/guest.ts';
import { bootOrderIn } from '../../pve/settings.ts';
import { busOf } from '../../pve/volumes.ts';
import { CLOUD_INIT_ATTRIBUTES, CONTAINER_TYPE } from './device-fields.ts';
import { has } from './releases.ts';
import type { Request } from './request.ts';

// What becomes of a new guest, for which there is no update to predict.

/** The devices in the boot order that a new VM will lack. It keeps the template's that the release does not delete. */
export function missingDevices(request: Request, template: Guest | undefined): string[] {
  return bootOrderIn(request.text('boot')).filter((device) => {
    const number = /^net(\d+)$/.exec(device)?.[1];
    const isIn = (guest: Guest): boolean => (number ? guest.nics.has(Number(number)) : guest.drives.has(device));
    const declared = number || busOf(device) ? request.guest(number ? 'network' : 'disks') : undefined;
    if (!declared || isIn(declared)) return false;
    if (has(request.release, number ? 'numbersDevices' : 'hasDiskTree')) return true;
    return template ? !isIn(template) : !request.isClone;
  });
}

/** Every bootable template has a disk, so a clone that declares none loses it. */
export function declaresNoDisk(request: Request): boolean {
  const guest = request.isClone ? request.guest('disks') : undefined;
  return !!guest && ![...guest.drives.values()].some(({ kind }) => kind === 'disk' || kind === 'ignored');
}

/** Whether a clone with cloud-init settings ends up without the drive for them. */
export function lacksCloudInitDrive(request: Request, isNew: boolean): boolean {
  const hasSettings =
    CLOUD_INIT_ATTRIBUTES.some((name) => request.sets(name)) || request.text('os_type') === 'cloud-init';
  const guest = request.isClone && hasSettings ? request.guest('disks') : undefined;
  if (!guest || [...guest.drives.values()].some(({ kind }) => kind === 'ignored')) return false;
  if (!cloudInitDriveIn(guest.drives.values())) return true;
  return (
    isNew &&
    has(request.release, 'ignoresDiskBlocks') &&
    !CLOUD_INIT_ATTRIBUTES.some((name) => name !== 'cicustom' && request.sets(name))
  );
}

/** Whether the provider creates a guest running, and then starts it again. */
export function startsTwice(request: Request): boolean {
  if (request.isClone) return false;
  if (request.type === CONTAINER_TYPE)
    return has(request.release, 'startsNewContainerTwice') && request.value('start') === true;
  const state = request.value('power_state') || request.value('vm_state') || 'running';
  return has(request.release, 'startsNewVmTwice') && state === 'running';
}
