import { has } from '../../providers/bpg/releases.ts';
import { Edit } from '../../providers/edit.ts';
import { textAt } from '../../pve/config.ts';
import { blockIn } from '../../util/json.ts';
import { attributesCausing } from '../lines.ts';
import { named, say, type Phrase } from '../phrase.ts';
import { BPG_GUESTS, type ProviderRule } from '../rule.ts';

function isHardStop({ kind, release, after, hidesValues }: Edit): boolean {
  return kind === 'vm' && has(release, 'stopsWithoutAgent') && !hidesValues && blockIn(after.agent)?.enabled !== true;
}

function helpFor({ kind, release, after }: Edit): Phrase {
  const canWithhold = kind === 'vm' && has(release, 'canWithholdRestart') && after.reboot_after_update !== false;
  return say`{Apply} when the guest may restart${canWithhold ? say`, or set {reboot_after_update = false} and restart it yourself` : ''}.`;
}

export const restart: ProviderRule = {
  id: 'bpg/restart',
  summary: 'An update in place restarts the guest, which the plan does not say.',
  ...BPG_GUESTS,
  actions: ['update'],
  stage: 'summary',
  checkPlan(change, report) {
    const edit = change.prediction.edit;
    const { restart, withheld, refusal, config } = change.prediction.outcome;
    if (!(restart ?? withheld) || refusal || textAt(config, 'status') === 'stopped') return;
    const causes = attributesCausing(change, restart ?? withheld ?? []).filter((name) => edit.changes(name));
    const names = named(causes);
    if (!restart)
      return report.caveat(
        say`{reboot_after_update = false} withholds the restart, so the change of ${names} may wait for the next one.`,
      );
    const edited = causes.find((name) => change.linesAt(name).some((line) => change.verdictOf(line) !== 'noise'));
    const isNeedless = edited === undefined;
    const manner = isHardStop(edit) ? ' With no guest agent it is powered off, not shut down.' : '';
    report[isNeedless ? 'noise' : 'real']({
      path: edited ? [edited] : causes.slice(0, 1),
      message: say`The provider restarts the guest for ${names}${isNeedless ? ', although nothing changes there' : ''}.${manner}`,
      help: isNeedless ? say`Remove the false diff before {you apply}.` : helpFor(edit),
    });
  },
};
