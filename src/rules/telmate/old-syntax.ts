import type { Release } from '../../providers/releases.ts';
import { firstAfter, has, TELMATE } from '../../providers/telmate/releases.ts';
import { BUSES } from '../../pve/volumes.ts';
import { objectsIn, type JsonObject } from '../../util/json.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';

const UPGRADE = 'Go back to the release that wrote the state, and run: tfpx upgrade --to telmate';

function faultOfDisk(
  release: Release,
  { type, slot, size }: JsonObject,
): [string, string, fixedIn?: string] | undefined {
  if (has(release, 'lacksDiskBlock')) return ['This release has no disk block.', UPGRADE];
  if (BUSES.some((bus) => bus === type)) {
    return ['This is a 2.x disk block. In 3.x, slot names the bus and the number, and type is "disk".', UPGRADE];
  }
  if (slot === 'ide3' && has(release, 'rejectsListedIde3')) {
    return [
      'This release rejects ide3 in a disk block.',
      `Use the disks block, or ${firstAfter('rejectsListedIde3')} or later.`,
      firstAfter('rejectsListedIde3'),
    ];
  }
  if (typeof size === 'string' && !/^[1-9]\d*[KMGT]?$/.test(size)) {
    return ['3.x takes a size only as a whole number with K, M, G or T.', 'Write it as "32G" or "1536M".'];
  }
  return undefined;
}

export const oldSyntax: ProviderRule = {
  id: 'telmate/old-syntax',
  summary: 'A value that 2.x took is rejected by 3.x, although the attribute is still there.',
  ...TELMATE_VMS,
  releases: { from: TELMATE.lacksDiskBlock.from },
  checkConfig({ release, values }, report) {
    for (const [position, disk] of objectsIn(values.disk).entries()) {
      const [message, help, fixedIn] = faultOfDisk(release, disk) ?? [];
      if (message && help)
        report.hazard({ path: ['disk', position], message: `${message} The plan fails.`, help, fixedIn });
    }
    for (const [position, { tag }] of objectsIn(values.network).entries()) {
      if (tag !== -1 || !has(release, 'numbersDevices')) continue;
      const path = ['network', position, 'tag'];
      report.hazard({
        path,
        message: 'This release rejects tag = -1, so the plan fails.',
        help: 'For no VLAN, leave tag out.',
        fixes: [{ remove: path }],
      });
    }
  },
};
