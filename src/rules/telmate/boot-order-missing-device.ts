import { missingDevices } from '../../providers/telmate/create.ts';
import { has } from '../../providers/telmate/releases.ts';
import { textIn } from '../../util/json.ts';
import { linesIfAny } from '../lines.ts';
import { oldValues } from '../old-values.ts';
import { TELMATE_VMS, type Claim, type ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';
import { requestOf, requestOfBlock } from './support/request.ts';
import { templateOf } from './support/template.ts';

/** `old` is an order that worked, as HCL. */
function claimFor(devices: string[], old?: string): Claim {
  return {
    path: ['boot'],
    message: `The boot order names ${listOf(devices)}, which the configuration does not declare. Proxmox VE refuses such an order.`,
    help: `${old ? `Write ${old} again` : `Take ${listOf(devices)} out of boot`}, and name only declared drives and NICs there. If boot is not set, set it: the provider sends the old order again.`,
  };
}

export const bootOrderMissingDevice: ProviderRule = {
  id: 'telmate/boot-order-missing-device',
  summary: 'The boot order names a device that the VM will not have, so the apply fails.',
  ...TELMATE_VMS,
  actions: ['create', 'update', 'replace'],
  checkPlan(change, report) {
    const request = requestOf(change);
    const refusal = change.action === 'update' ? change.prediction.outcome.refusal : undefined;
    // Plan text may hide the boot order and the devices, which the HCL then tells.
    const isDecided = change.action === 'update' && !(change.resource.hidden && has(change.release, 'hasDiskTree'));
    const devices =
      refusal?.reason === 'boot-order'
        ? refusal.keys
        : isDecided
          ? []
          : missingDevices(request, change.facts ?? templateOf(change));
    if (devices.length === 0) return;
    const lines = change.linesAt('boot');
    const old = textIn(change.before.boot)?.split(/[=;]/) ?? [];
    const isOldSound = lines.length > 0 && old.includes('order') && !devices.some((device) => old.includes(device));
    report.hazard({
      ...claimFor(devices, isOldSound ? oldValues(change, lines).words : undefined),
      lines: linesIfAny(lines),
    });
    // PVE does not check the order of a VM that it creates from nothing, only that of its next update.
    if (change.action === 'update' || request.isClone) report.impact('fail');
  },
  checkConfig(resource, report) {
    const request = requestOfBlock(resource);
    const devices = missingDevices(request, undefined);
    if (devices.length > 0) report.hazard(claimFor(devices));
  },
};
