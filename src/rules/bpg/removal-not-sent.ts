import { isInWholeBlock } from '../../providers/edit.ts';
import { isDrive } from '../../pve/config.ts';
import type { Line } from '../../terraform/changed-line.ts';
import { groupBy } from '../../util/group.ts';
import type { ProviderChange } from '../change.ts';
import { fieldOf, unsentLines } from '../lines.ts';
import { advise, oldValues } from '../old-values.ts';
import { say } from '../phrase.ts';
import { BPG_GUESTS, type ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';

/** Whether an unsent line takes away a setting, a block or a device that the release does send while it is there. */
export function isRemoval(change: ProviderChange, line: Line): boolean {
  const field = fieldOf(change, line);
  return (
    !line.after &&
    field?.sent !== 'never' &&
    (field?.key !== undefined || isInWholeBlock(change, line) || line.path[0] === 'initialization')
  );
}

export const removalNotSent: ProviderRule = {
  id: 'bpg/removal-not-sent',
  summary: 'A setting leaves the configuration, and the provider never deletes it from the guest.',
  ...BPG_GUESTS,
  stage: 'unexplained',
  checkPlan(change, report) {
    const { prediction } = change;
    const removals = unsentLines(change).filter((line) => isRemoval(change, line));
    for (const lines of groupBy(removals, ({ path }) => path[0]).values()) {
      const kept = prediction.asked.filter((each) => prediction.linesOf(each).some((line) => lines.includes(line)));
      const keys = kept.map(({ key, before }) =>
        isDrive(before) && before.kind === 'cloudinit' ? 'the cloud-init drive' : key,
      );
      const deleted = kept.map(({ key }) => key).join();
      const command = `${change.guestKind === 'vm' ? 'qm' : 'pct'} set ${change.vmid('before') ?? 'VMID'} --delete ${/^[\w,]+$/.test(deleted) ? deleted : 'KEY'}`;
      report.noise({
        lines,
        message: say`The provider sends no delete, so the guest keeps ${listOf(keys)} and the next {plan} may show this again.`,
        ...advise(
          oldValues(change, lines),
          (values) => `To keep it, write ${values}. To be rid of it, run: ${command}`,
        ),
      });
    }
  },
};
