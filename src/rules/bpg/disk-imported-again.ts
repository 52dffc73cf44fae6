import { slotOfDisk } from '../../providers/bpg/read-drives.ts';
import { BPG } from '../../providers/bpg/releases.ts';
import { hidesDisks, importsAgain, pairDisks } from '../../providers/bpg/update-disks.ts';
import { blocksIn, stringIn } from '../../util/json.ts';
import { linesIfAny } from '../lines.ts';
import { ASK_FOR_JSON_OR_HCL, orLater, say, type Phrase } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';

const HELP = say`Upgrade the provider to ${orLater(BPG.importsOnUpdateAgain.before)} before you change any disk.`;

const messageFor = (slots: string[]): Phrase =>
  say`On this release any change under {disk} imports the image into ${listOf(slots)} again. The volume with the data is detached, at the latest when the VM next restarts.`;

export const diskImportedAgain: ProviderRule = {
  id: 'bpg/disk-imported-again',
  summary: 'An update imports a fresh image over a disk that has import_from.',
  ...BPG_VMS,
  actions: ['update'],
  attributes: ['disk'],
  releases: { from: BPG.importsOnUpdate.from, before: BPG.importsOnUpdateAgain.before },
  fixedIn: BPG.importsOnUpdateAgain.before,
  checkPlan(change, report) {
    const edit = change.prediction.edit;
    if (!importsAgain(change.release) || !edit.changes('disk')) return;
    const disks = pairDisks(edit).kept.filter(
      ({ after }) => after.values.import_from || edit.isUncertain('disk', after.index, 'import_from'),
    );
    const hidden = hidesDisks(edit) ? blocksIn(change.config?.values.disk).filter((disk) => disk.import_from) : [];
    const slots = new Set(
      [...disks.map(({ after }) => after.values), ...hidden].map((disk) => stringIn(disk.interface) ?? 'a disk'),
    );
    if (slots.size > 0) {
      const edited = disks.flatMap(({ after }) => change.linesAt('disk', after.index, 'import_from'));
      report.hazard({
        lines: linesIfAny(edited),
        path: ['disk'],
        message: messageFor([...slots]),
        help: HELP,
      });
    } else if (hidesDisks(edit) && !change.config) {
      report.real({
        path: ['disk'],
        message: say`The text hides whether a disk has {import_from}. If one has, this release replaces it with a fresh image.`,
        help: ASK_FOR_JSON_OR_HCL,
      });
    }
  },
  checkConfig(resource, report) {
    if (!importsAgain(resource.release) || resource.isIgnored('disk')) return;
    blocksIn(resource.values.disk).forEach((disk, index) => {
      const path = ['disk', index, 'import_from'];
      // The id of a download is unknown until apply, and is an image all the same.
      if (resource.isUnset(...path) || disk.import_from === '' || resource.isUnknown('disk', index, 'interface'))
        return;
      report.hazard({ path, message: messageFor([slotOfDisk(disk, index)]), help: HELP });
    });
  },
};
