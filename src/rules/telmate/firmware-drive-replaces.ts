import { firstAfter, has, lastBefore, TELMATE } from '../../providers/telmate/releases.ts';
import { isZero } from '../../util/json.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { OLD_POWER_STATE } from './support/going-back.ts';
import { requestOfBlock } from './support/request.ts';

const OTHER_RELEASE = {
  help: `Use ${lastBefore('removesUndeclaredEfiDisk')} or ${firstAfter('removesUndeclaredEfiDisk')}, which leave an undeclared EFI disk alone. ${OLD_POWER_STATE}`,
  fixedIn: firstAfter('removesUndeclaredEfiDisk'),
};

export const firmwareDriveReplaces: ProviderRule = {
  id: 'telmate/firmware-drive-replaces',
  summary: 'A VM is replaced only because its EFI disk or TPM is in state or in the configuration, and not in both.',
  ...TELMATE_VMS,
  releases: TELMATE.hasDiskTree,
  actions: ['replace'],
  attributes: ['efidisk', 'tpm_state'],
  checkPlan(change, report) {
    for (const name of ['efidisk', 'tpm_state']) {
      const lines = change.linesAt(name);
      if (!lines.some((line) => line.forcesReplacement)) continue;
      if (isZero(change.before[name])) {
        report.hazard({
          lines,
          message: `The provider does not read ${name} from Proxmox VE, so a new block replaces the VM even if it has that drive already.`,
          help: 'Remove the block: the provider leaves such a drive alone. To add the drive, do so in Proxmox VE.',
        });
      } else if (isZero(change.after[name]) && name === 'efidisk' && has(change.release, 'removesUndeclaredEfiDisk')) {
        report.hazard({
          lines,
          message:
            'This release reads an EFI disk that is not declared into state, and then replaces the VM to be rid of it.',
          ...OTHER_RELEASE,
        });
      }
    }
  },
  checkConfig(resource, report) {
    const request = requestOfBlock(resource);
    if (
      !has(resource.release, 'removesUndeclaredEfiDisk') ||
      !request.isClone ||
      request.text('bios') !== 'ovmf' ||
      request.sets('efidisk')
    )
      return;
    report.hazard({
      path: ['bios'],
      message:
        'This UEFI clone declares no efidisk. This release detaches the EFI disk of a new clone, and replaces a VM that has one.',
      ...OTHER_RELEASE,
    });
  },
};
