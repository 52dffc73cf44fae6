import { importsAgain, pairDisks } from '../../proxmox/bpg/disk-update.ts';
import type { Edit } from '../../proxmox/bpg/edit.ts';
import { whyDiskEditIsDropped, whyEditIsDropped } from '../../proxmox/bpg/unsent.ts';
import { blocksIn, fieldOf } from '../../proxmox/bpg/values.ts';
import type { Line } from '../change.ts';
import type { ProviderRule } from '../rule.ts';
import { GUESTS, spell } from './support/claims.ts';
import { editOf } from './support/edit.ts';

const HELP = 'Write the value that the guest has, or leave it out. If you mean the change, make it in Proxmox VE.';

function reasonFor(edit: Edit, { path }: Line): string | undefined {
  const [name = '', index, field] = path;
  if (edit.kind === 'vm' && name === 'disk') {
    const disk = pairDisks(edit).kept.find(({ before, after }) => before.index === index && after.index === index);
    if (field === 'import_from' && importsAgain(edit.release)) return undefined;
    return disk && whyDiskEditIsDropped(edit.release, disk.after.slot, field);
  }
  const isNewMount = name === 'mount_point' && !blocksIn(edit.before.mount_point)[Number(index)];
  return isNewMount ? undefined : whyEditIsDropped(edit.kind, edit.release, fieldOf(path));
}

export const editNotSent: ProviderRule = {
  id: 'bpg/edit-not-sent',
  summary: 'The provider never applies a new value.',
  provider: 'bpg',
  types: GUESTS,
  actions: ['update'],
  attributes: ['disk', 'initialization', 'mount_point', 'smbios', 'start_on_boot'],
  checkPlan(change, report) {
    const edit = editOf(change);
    for (const line of change.lines) {
      const reason = change.verdictOf(line) ? undefined : reasonFor(edit, line);
      if (!reason) continue;
      report.noise({
        lines: [line],
        message: `This change of ${spell(change, line.path)} never reaches the guest: ${reason}.`,
        help: HELP,
      });
    }
  },
};
