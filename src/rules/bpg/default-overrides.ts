import { BPG, has } from '../../providers/bpg/releases.ts';
import type { Line } from '../../terraform/changed-line.ts';
import { dottedPath, valueAt } from '../../util/attribute-path.ts';
import type { ProviderChange } from '../change.ts';
import { advise, oldValues } from '../old-values.ts';
import { orLater, type Phrase, say } from '../phrase.ts';
import { BPG_VMS, type Claim, type ProviderRule } from '../rule.ts';

interface Override extends Pick<Claim, 'message' | 'fixedIn'> {
  /** It gets the old values, which only some need. */
  help: (values: string) => Phrase;
  field: string;
  holds: (line: Line, change: ProviderChange) => boolean;
}

const OVERRIDES: Override[] = [
  {
    field: 'hostpci.rombar',
    holds: ({ path, before, after }, change) =>
      before === true && after === null && valueAt(change.after, path.slice(0, 2)) !== undefined,
    message: "An omitted rombar is sent as false, where Proxmox VE's default is true. The device's ROM is turned off.",
    help: () => say`Write {rombar = true}.`,
  },
  {
    field: 'cpu.units',
    holds: ({ before, after }, { release }) =>
      before === 1024 && after === 100 && has(release, 'defaultsToFewerCpuUnits'),
    message: say`This release defaults cpu.units to 100, which lowers this VM's CPU weight.`,
    help: () => say`Write {units = 1024}, or upgrade the provider to ${orLater(BPG.defaultsToFewerCpuUnits.before)}.`,
    fixedIn: BPG.defaultsToFewerCpuUnits.before,
  },
  {
    field: 'vga.type',
    holds: ({ before, after }, { release }) =>
      before !== 'std' && !!before && after === null && !has(release, 'leavesRemovedVga'),
    message: "With no vga block this release resets the display to std, even one that came from the VM's template.",
    help: (values) => `To keep the display, write ${values}.`,
    fixedIn: BPG.leavesRemovedVga.from,
  },
  {
    field: 'on_boot',
    holds: ({ before, after }) => before === null && after === true,
    message: say`This release does not read {on_boot} on import, and writes its default, true, whatever the VM had.`,
    help: () => say`Write {on_boot = false} if the VM must not start with its node.`,
  },
  {
    field: 'pool_id',
    holds: ({ before, after }, { release }) => !!before && !after && has(release, 'readsPool'),
    message: say`This release reads which pool a VM is in, and takes the VM out of it if {pool_id} is not set.`,
    help: (values) => say`Write ${values}, or upgrade the provider to ${orLater(BPG.readsPool.before)}.`,
    fixedIn: BPG.readsPool.before,
  },
];

export const defaultOverrides: ProviderRule = {
  id: 'bpg/default-overrides',
  summary: 'A default that nobody wrote changes the guest.',
  ...BPG_VMS,
  actions: ['update'],
  attributes: ['cpu', 'hostpci', 'on_boot', 'pool_id', 'vga'],
  checkPlan(change, report) {
    for (const { field, holds, help, ...claim } of OVERRIDES) {
      const lines = change.lines.filter(
        (line) => !line.unknown && holds(line, change) && dottedPath(line.path) === field,
      );
      report.real({ lines, ...claim, ...advise(oldValues(change, lines), help) });
    }
  },
};
