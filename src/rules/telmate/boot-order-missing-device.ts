import type { Guest } from '../../pve/guest.ts';
import { parseOptions } from '../../pve/options.ts';
import { busOf } from '../../pve/volumes.ts';
import { removesUndeclared } from '../../providers/telmate/sending.ts';
import { VM_TYPE } from '../../providers/telmate/values.ts';
import type { ProviderChange } from '../change.ts';
import type { Claim, ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';
import { mayBeHidden } from './model/drive-loss.ts';
import { Request, requestOf, requestOfBlock } from './model/request.ts';
import { templateOf } from './model/template.ts';
import { updateOf } from './model/update.ts';
import { linesIfAny } from './model/wording.ts';

/** Whether the VM will lack a device. `existing` is the VM before the update, or its template. */
function willLack(request: Request, device: string, existing: Guest | undefined, mayInherit: boolean): boolean {
  const number = /^net(\d+)$/.exec(device)?.[1];
  if (number === undefined && !busOf(device)) return false;
  const has = (guest: Guest): boolean =>
    number === undefined ? guest.drives.has(device) : guest.nics.has(Number(number));
  const declared = request.guest(number === undefined ? 'disks' : 'network');
  if (!declared || has(declared)) return false;
  if (removesUndeclared(request.type, request.release, device)) return true;
  return existing ? !has(existing) : !mayInherit;
}

function missingDevices(request: Request, existing: Guest | undefined, mayInherit: boolean): string[] {
  const order = parseOptions(request.text('boot') ?? '').order?.split(';') ?? [];
  return order.filter((device) => willLack(request, device, existing, mayInherit));
}

function claimFor(devices: string[]): Claim {
  return {
    path: ['boot'],
    message: `The boot order names ${listOf(devices)}, which the configuration does not declare. Proxmox VE refuses such an order.`,
    help: 'Name only declared drives and NICs in boot. If boot is not set, set it: the provider sends the old order again.',
  };
}

/** Proxmox VE checked the order when it was set, so it can only be wrong if it changes, or the devices do. */
function isWorthChecking(change: ProviderChange): boolean {
  if (change.action !== 'update' || change.facts || mayBeHidden(change, 'ide3')) return true;
  const { drives, nics } = updateOf(change);
  return change.linesAt('boot').length > 0 || [...drives, ...nics].some(({ after }) => !after);
}

export const bootOrderMissingDevice: ProviderRule = {
  id: 'telmate/boot-order-missing-device',
  summary: 'The boot order names a device that the VM will not have, so the apply fails.',
  provider: 'telmate',
  types: [VM_TYPE],
  actions: ['create', 'update', 'replace'],
  checkPlan(change, report) {
    if (!isWorthChecking(change)) return;
    const request = requestOf(change);
    const isUpdate = change.action === 'update';
    const devices = missingDevices(request, isUpdate ? change.facts : templateOf(change), isUpdate || request.isClone);
    if (devices.length === 0) return;
    const lines = change.linesAt('boot');
    report.hazard({ ...claimFor(devices), lines: linesIfAny(lines) });
    // PVE does not check the order of a VM that it creates from nothing, only that of its next update.
    if (isUpdate || request.isClone) report.impact('fail');
  },
  checkConfig(resource, report) {
    const request = requestOfBlock(resource);
    const devices = missingDevices(request, undefined, request.isClone);
    if (devices.length > 0) report.hazard(claimFor(devices));
  },
};
