import { blocksIn } from '../../util/json.ts';
import { say } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';

export const destroyTakesMore: ProviderRule = {
  id: 'bpg/destroy-takes-more',
  summary: 'Destroying a VM also destroys a disk that the configuration does not declare.',
  ...BPG_VMS,
  actions: ['delete', 'replace'],
  checkPlan(change, report) {
    const { facts } = change;
    if (!facts || change.resource.hidden) return;
    const declared = blocksIn(change.before.disk).map((disk) => disk.interface);
    // PVE removes only the volumes that are named after the VM.
    const owned = new RegExp(`[:/]vm-${change.vmid('before')}-`);
    const slots = [...facts.drives.values()]
      .filter(({ kind, slot, volume = '' }) => kind === 'disk' && !declared.includes(slot) && owned.test(volume))
      .map(({ slot }) => slot);
    if (slots.length === 0) return;
    report.hazard({
      path: ['disk'],
      message: say`The VM also has ${listOf(slots)}, which the {plan} does not show. That data is destroyed with it.`,
      help: say`Back the disk up, or give it to another VM with qm disk move, before {you apply}.`,
    });
  },
};
