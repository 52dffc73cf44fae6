import { BPG } from '../../providers/bpg/releases.ts';
import { fateOfDisk, pairDisks } from '../../providers/bpg/update-disks.ts';
import { either, say } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

export const volumeAttachedTwice: ProviderRule = {
  id: 'bpg/volume-attached-twice',
  summary: 'A disk inserted into the list takes the volume of the disk that it displaces.',
  ...BPG_VMS,
  actions: ['update'],
  attributes: ['disk'],
  releases: BPG.addsDisksInPlace,
  checkPlan(change, report) {
    const edit = change.prediction.edit;
    const { added, removed } = pairDisks(edit);
    for (const { slot, index, values, takesVolumeOf: displaced } of added) {
      if (!displaced || edit.facts?.drives.has(slot)) continue;
      const isSameStorage = values.datastore_id === displaced.values.datastore_id;
      if (isSameStorage && removed.includes(displaced) && fateOfDisk(edit, displaced.slot) !== 'left') continue;
      const outcome = isSameStorage
        ? `That volume is attached on both ${displaced.slot} and ${slot}, which corrupts it.`
        : 'On its own storage that name is another volume or none.';
      report.hazard({
        lines: change.linesAt('disk', index),
        path: ['disk', index],
        message: `No volume is made for ${slot}: its block inherits the volume name of ${displaced.slot}, whose place in the list it takes. ${outcome}`,
        help: say`Put the new {disk block} after all the others.${either(' With dynamic over a map, give it a key that sorts last.', '')}`,
      });
    }
  },
};
