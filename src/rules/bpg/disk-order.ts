import { BPG, has } from '../../providers/bpg/releases.ts';
import { hidesDisks, pairDisks } from '../../providers/bpg/update-disks.ts';
import { blocksIn } from '../../util/json.ts';
import { idleLines } from '../lines.ts';
import { ASK_FOR_JSON_OR_HCL, say } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';

const SORT = say`Sort the {disk blocks} by interface, as this release reads them back.`;

export const diskOrder: ProviderRule = {
  id: 'bpg/disk-order',
  summary: 'Disks only change places in the list.',
  ...BPG_VMS,
  attributes: ['disk'],
  checkPlan(change, report) {
    const edit = change.prediction.edit;
    const { kept } = pairDisks(edit);
    const shifted = kept.filter(
      ({ before, after }) =>
        before.index !== after.index && change.linesAt('disk', after.index, 'interface').length > 0,
    );
    if (shifted.length === 0) return;
    if (hidesDisks(edit)) {
      return report.real({
        lines: shifted.flatMap(({ after }) => change.linesAt('disk', after.index, 'interface')),
        message: 'Disks change places in the list, and the text hides whether their other settings go with them.',
        help: ASK_FOR_JSON_OR_HCL,
      });
    }
    const length = blocksIn(change.after.disk).length;
    const vacated = shifted.flatMap(({ before }) =>
      before.index >= length ? change.linesAt('disk', before.index) : [],
    );
    report.noise({
      lines: [...shifted.flatMap(({ after }) => idleLines(change, 'disk', after.index)), ...vacated],
      path: ['disk'],
      message: say`A {plan} compares disks by position, and the provider by slot. These lines only move ${listOf(shifted.map(({ after }) => after.slot))} in the list.`,
      help: has(change.release, 'hidesDiskOrder')
        ? say`Keep the {disk blocks} in the order that state has, and add new ones at the end.`
        : SORT,
    });
  },
  checkConfig(resource, report) {
    const disks = blocksIn(resource.values.disk);
    const slots = disks.map((disk) => disk.interface).filter((slot) => typeof slot === 'string');
    if (has(resource.release, 'hidesDiskOrder') || slots.length < disks.length || resource.isIgnored('disk')) return;
    const sorted = slots.toSorted();
    const misplaced = slots.flatMap((slot, index) => (slot === sorted[index] ? [] : [index]));
    if (misplaced.length === 0) return;
    const message = 'This release reads disks back sorted by interface, so every plan swaps these blocks.';
    const replaces = misplaced.some((index) => !resource.isUnset('disk', index, 'file_id'));
    const claim = { path: ['disk'], help: SORT, fixedIn: BPG.hidesDiskOrder.from };
    if (replaces) report.hazard({ ...claim, message: `${message} That moves a file_id, which replaces the VM.` });
    else report.noise({ ...claim, message });
  },
};
