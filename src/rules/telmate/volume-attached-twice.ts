import { TELMATE } from '../../providers/telmate/releases.ts';
import { drivesIn } from '../../pve/config.ts';
import { allDrives, linesIfAny } from '../lines.ts';
import { oldValues } from '../old-values.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';

export const volumeAttachedTwice: ProviderRule = {
  id: 'telmate/volume-attached-twice',
  summary: "2.x writes a disk's volume to a second slot, and leaves it in the first.",
  ...TELMATE_VMS,
  releases: TELMATE.numbersDisksByPosition,
  actions: ['update'],
  checkPlan(change, report) {
    const drives = drivesIn(change.prediction.outcome.config);
    for (const { key, after: drive } of allDrives(change)) {
      const isShared = drive?.volume && drives.some(({ slot, volume }) => slot !== key && volume === drive.volume);
      if (drive?.kind !== 'disk' || !isShared) continue;
      const position = drive.path?.[1] ?? 0;
      const lines = change.linesAt('disk', position, 'type');
      report.hazard({
        lines: linesIfAny(lines),
        path: ['disk', position],
        message:
          'The type and position of this block name another slot than the disk has. Applying attaches its volume there too.',
        help: `${lines.length > 0 ? `Write ${oldValues(change, lines).words}` : 'Keep type as it is'}, and keep each block at the position of its number. To move a disk, do so in Proxmox VE.`,
      });
    }
  },
};
