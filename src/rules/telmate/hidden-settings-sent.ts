import { has } from '../../providers/telmate/releases.ts';
import { isDrive } from '../../pve/config.ts';
import type { Difference } from '../../pve/diff.ts';
import type { ProviderChange } from '../change.ts';
import { TELMATE_VMS, type PlanReporter, type ProviderRule } from '../rule.ts';
import { ASK_FOR_FACTS, listOf } from '../wording.ts';
import { requestOf } from './support/request.ts';

function noteWhatMayHide(change: ProviderChange, report: PlanReporter): void {
  const request = requestOf(change);
  const isFirstUpdate = change.linesAt('ciupgrade').some((line) => line.before === null);
  if (isFirstUpdate && !request.sets('balloon')) {
    report.caveat(
      `The first update after an upgrade sends balloon=0, which restarts a VM that has no such key. ${ASK_FOR_FACTS}`,
    );
  }
  if (has(change.release, 'setsEmptyPassword') && !request.sets('cipassword'))
    report.caveat(`The update gives a VM that has no cloud-init password an empty one. ${ASK_FOR_FACTS}`);
  if (
    has(change.release, 'resendsOsType') &&
    change.linesAt('qemu_os').length === 0 &&
    request.text('qemu_os') === 'other'
  ) {
    report.caveat(`The update sends ostype=other, which restarts a VM that has no such key. ${ASK_FOR_FACTS}`);
  }
}

const EFFECTS: Record<string, string> = {
  balloon: 'removes the balloon device',
  cipassword: 'sets an empty cloud-init password',
  ciupgrade: 'turns off the package upgrade of cloud-init (on PVE 8)',
  machine: 'pins the machine version of a Windows VM',
  shares: 'resets the memory shares',
  status: 'starts the VM',
};

const takesCloudInitDrive = ({ before, after }: Difference): boolean =>
  isDrive(before) && before.kind === 'cloudinit' && isDrive(after) && (after.kind !== 'cloudinit' || !!after.isNew);

function helpFor(change: ProviderChange, rewritten: readonly Difference[]): string {
  const values = rewritten.flatMap(({ key }) => {
    if (key === 'balloon' && typeof change.after.memory === 'number') return `balloon = ${change.after.memory}`;
    return key === 'ciupgrade' ? 'ciupgrade = true' : [];
  });
  const others = 'To keep a value, write it in the configuration as the VM has it.';
  if (values.length === 0) return others;
  return `To keep the VM as it is, write ${listOf(values)}.${values.length < rewritten.length ? ` ${others}` : ''}`;
}

export const hiddenSettingsSent: ProviderRule = {
  id: 'telmate/hidden-settings-sent',
  summary: 'An update sends settings that the plan does not show.',
  ...TELMATE_VMS,
  actions: ['update'],
  checkPlan(change, report) {
    if (!change.facts && has(change.release, 'hasDiskTree')) noteWhatMayHide(change, report);
    const { hidden, differences, outcome } = change.prediction;
    const isShown = (key: string): boolean =>
      differences.some((each) => each.key === key) && !hidden.some((each) => each.key === key);
    const keys = [...new Set([...hidden.map(({ key }) => key), ...outcome.held.filter((key) => !isShown(key))])];
    if (keys.length === 0) return;
    const sent = `The provider sends the whole VM, so this update also rewrites ${listOf(keys)}.`;
    // Beside a boot order, bootdisk means nothing.
    const changed = hidden.filter(({ key }) => key !== 'bootdisk');
    if (changed.length === 0)
      return report.noise({
        message: `${sent} The guest stays the same.`,
        help: 'This happens once. Choose the time for it.',
      });
    // Lost drives and passwords, and a cloud-init drive that is replaced, have rules of their own.
    const others = changed.filter(
      ({ key, before, after }) => after !== undefined || !(isDrive(before) || key === 'cipassword'),
    );
    if (others.every(takesCloudInitDrive)) return;
    const effects = others.flatMap(({ key }) => EFFECTS[key] ?? []);
    report.real({
      message: effects.length > 0 ? `${sent} That ${listOf(effects)}.` : sent,
      help: helpFor(change, others),
    });
  },
};
