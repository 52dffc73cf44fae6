import { slotOfDisk, whyDiskOptionIsDropped } from '../../providers/bpg/read-drives.ts';
import { BPG, has } from '../../providers/bpg/releases.ts';
import type { Line } from '../../terraform/changed-line.ts';
import { dottedPath, valueAt, type AttributePath } from '../../util/attribute-path.ts';
import { blocksIn, stringIn } from '../../util/json.ts';
import type { ProviderChange } from '../change.ts';
import { pathOf, unsentLines } from '../lines.ts';
import { oldValues } from '../old-values.ts';
import { BPG_GUESTS, type ProviderRule } from '../rule.ts';
import { isRemoval } from './removal-not-sent.ts';

/** Why a new value is not sent, by its field and for the releases in which it is not. */
const REASONS: Record<string, string> = {
  'disk.file_format': 'the provider never converts a disk',
  'disk.import_from': 'an image is only imported into a new disk',
  'disk.path_in_datastore': 'the provider keeps the volume that is in the slot',
  'initialization.upgrade': 'this release ignores it',
  'mount_point.size': 'the provider never resizes a mount point',
  'smbios.sku': 'the provider looks for it under another name',
  start_on_boot: 'this release sends it only on a create',
};

const SENT_FROM: Record<string, string> = {
  'initialization.upgrade': BPG.ignoresUpgradeFlag.before,
  start_on_boot: BPG.sendsStartOnBoot.from,
};

function reasonFor(change: ProviderChange, { path }: Line): string {
  const [name, index = 0, option] = path;
  const slot =
    name === 'disk' ? stringIn(valueAt(change.prediction.edit.after, ['disk', index, 'interface'])) : undefined;
  return (
    whyDiskOptionIsDropped(slot ?? '', option) ?? REASONS[dottedPath(path)] ?? 'no update of this release sends it'
  );
}

export const editNotSent: ProviderRule = {
  id: 'bpg/edit-not-sent',
  summary: 'The provider never applies a new value.',
  ...BPG_GUESTS,
  stage: 'unexplained',
  checkPlan(change, report) {
    for (const line of unsentLines(change).filter((each) => !isRemoval(change, each))) {
      const message = `This change of ${pathOf(change, line)} never reaches the guest: ${reasonFor(change, line)}.`;
      const edit =
        line.before === null || line.before === '' ? 'Leave it out' : `Write ${oldValues(change, [line]).words}`;
      const help = `${edit}. If you mean the change, make it in Proxmox VE.`;
      report.noise({ lines: [line], message, help, fixedIn: SENT_FROM[dottedPath(line.path)] });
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
        fixedIn: SENT_FROM[dottedPath(path)],
        fixes: [{ remove: path }],
      });
    };
    blocksIn(resource.values.disk).forEach((disk, index) => {
      for (const name of ['iothread', 'ssd'])
        reportDropped(['disk', index, name], whyDiskOptionIsDropped(slotOfDisk(disk, index), name));
    });
    reportDropped(['smbios', 0, 'sku'], REASONS['smbios.sku']);
    if (has(resource.release, 'ignoresUpgradeFlag'))
      reportDropped(['initialization', 0, 'upgrade'], REASONS['initialization.upgrade']);
  },
};
