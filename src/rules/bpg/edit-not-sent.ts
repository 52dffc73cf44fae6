import { importsAgain, pairDisks } from '../../providers/bpg/disk-update.ts';
import type { Edit } from '../../providers/bpg/edit.ts';
import { whyDiskEditIsDropped, whyDiskOptionIsDropped, whyEditIsDropped } from '../../providers/bpg/unsent.ts';
import { blocksIn, fieldOf } from '../../providers/bpg/values.ts';
import { slotOfDisk } from '../../providers/bpg/vm-drives.ts';
import { valueAt, type AttributePath } from '../../util/attribute-path.ts';
import type { Line } from '../change.ts';
import { pathOf } from '../core/destruction.ts';
import type { ProviderRule } from '../rule.ts';
import { GUESTS } from './support/claims.ts';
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
        message: `This change of ${pathOf(change, line)} never reaches the guest: ${reason}.`,
        help: HELP,
      });
    }
  },
  checkConfig(resource, report) {
    if (resource.guestKind !== 'vm') return;
    const reportDropped = (path: AttributePath, reason: string | undefined): void => {
      if (!reason || !valueAt(resource.values, path) || resource.isIgnored(...path)) return;
      report.noise({
        path,
        message: `${String(path.at(-1))} never reaches the guest: ${reason}.`,
        help: 'Delete it.',
        fixes: [{ remove: path }],
      });
    };
    blocksIn(resource.values.disk).forEach((disk, index) => {
      for (const name of ['iothread', 'ssd'])
        reportDropped(['disk', index, name], whyDiskOptionIsDropped(slotOfDisk(disk, index), name));
    });
    for (const path of [
      ['smbios', 0, 'sku'],
      ['initialization', 0, 'upgrade'],
    ])
      reportDropped(path, whyEditIsDropped('vm', resource.release, fieldOf(path)));
  },
};
