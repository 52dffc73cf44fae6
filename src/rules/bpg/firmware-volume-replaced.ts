import { fateOfFirmware } from '../../providers/bpg/update.ts';
import { advise, oldValues } from '../old-values.ts';
import { named, say } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

const VOLUMES = [
  { name: 'efi_disk', slot: 'efidisk0', title: 'EFI disk', content: 'the boot entries and enrolled keys' },
  { name: 'tpm_state', slot: 'tpmstate0', title: 'TPM state', content: 'the keys sealed in it' },
] as const;

export const firmwareVolumeReplaced: ProviderRule = {
  id: 'bpg/firmware-volume-replaced',
  summary: 'The EFI disk or TPM state is swapped for an empty one, or removed.',
  ...BPG_VMS,
  actions: ['update'],
  attributes: ['efi_disk', 'tpm_state'],
  checkPlan(change, report) {
    const edit = change.prediction.edit;
    for (const { name, slot, title, content } of VOLUMES) {
      const fate = fateOfFirmware(edit, name);
      if (fate === 'untouched' || fate === 'moved') continue;
      if (fate === 'created' && !edit.facts?.drives.has(slot)) {
        if (!edit.facts)
          report.caveat(
            `If the VM already has ${slot}, as it may after a clone or an import, an empty one takes its place. --guest-configs or --from-api would show it.`,
          );
        continue;
      }
      const cause = {
        created: `The VM has its ${title} already, but state does not, so the provider makes an empty one.`,
        recreated: `For any edit the provider makes a new, empty ${title}.`,
        removed: `The VM loses its ${title}.`,
      }[fate];
      report.hazard({
        lines: change.linesAt(name),
        message: `${cause} The old volume is detached, with ${content}.`,
        ...(fate === 'created'
          ? { help: say`Add ${named([name])} to {ignore_changes}, or write the block into state.` }
          : advise(
              oldValues(change, change.linesAt(name)),
              (values) =>
                `To keep it, write ${values}. If you mean the change, save any disk recovery keys first and pass --allow.`,
            )),
      });
    }
  },
};
