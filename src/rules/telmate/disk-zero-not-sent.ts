import { TELMATE } from '../../providers/telmate/releases.ts';
import { objectsIn } from '../../util/json.ts';
import { idleLines } from '../lines.ts';
import { TELMATE_VMS, type Claim, type ProviderRule } from '../rule.ts';

const EFFECTS: Record<string, string> = { backup: 'backed up', replicate: 'replicated' };

function claimFor(name: string): Claim {
  return {
    message: `2.x never sends ${name} = 0, and Proxmox VE's default is on, so the disk is still ${EFFECTS[name]}.`,
    help: `Remove the line. To turn it off, upgrade and write ${name} = false.`,
    fixedIn: TELMATE.hasDiskTree.from,
  };
}

export const diskZeroNotSent: ProviderRule = {
  id: 'telmate/disk-zero-not-sent',
  summary: 'backup = 0 and replicate = 0 have no effect in 2.x.',
  ...TELMATE_VMS,
  releases: TELMATE.numbersDisksByPosition,
  attributes: ['disk'],
  checkPlan(change, report) {
    const zeroed = idleLines(change, 'disk').filter((line) => line.before === 1 && line.after === 0);
    for (const name in EFFECTS)
      report.noise({ ...claimFor(name), lines: zeroed.filter(({ path }) => path[2] === name) });
  },
  checkConfig(resource, report) {
    for (const [position, disk] of objectsIn(resource.values.disk).entries()) {
      for (const name in EFFECTS)
        if (disk[name] === 0) report.noise({ ...claimFor(name), path: ['disk', position, name] });
    }
  },
};
