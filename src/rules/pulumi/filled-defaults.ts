import { blockIn } from '../../util/json.ts';
import { named, say } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';

/** What each filled-in property does to a clone, where Terraform would leave the template's setting. */
const EFFECTS_ON_A_CLONE = new Map([
  ['agent', 'no guest agent'],
  ['cpu', 'one core'],
  ['memory', '512 MiB of memory'],
  ['operating_system', 'the system type "other"'],
]);

export const filledDefaults: ProviderRule = {
  id: 'pulumi/filled-defaults',
  summary: 'A new VM gets defaults that Pulumi filled in, also in place of what its template has.',
  ...BPG_VMS,
  actions: ['create', 'replace'],
  checkPlan(change, report) {
    const defaulted = change.resource.defaulted ?? [];
    const overridden = blockIn(change.after.clone)
      ? [...EFFECTS_ON_A_CLONE].filter(([name]) => defaulted.includes(name))
      : [];
    if (overridden.length > 0) {
      report.real({
        message: `Pulumi fills in what the program leaves out, so the clone gets ${listOf(overridden.map(([, effect]) => effect))}, whatever its template has.`,
        help: say`Set ${named(overridden.map(([name]) => name))} to what the VM should have.`,
      });
    }
    if (defaulted.includes('disk') && blockIn(change.after.disk)) {
      const shown = (name: string): string => change.show('after', ['disk', 0, name]);
      report.real({
        path: ['disk'],
        message: `The program sets no disks, so Pulumi fills in one of ${shown('size')} GiB on ${shown('datastore_id')}.`,
        help: "Set disks, for a clone with the slots and sizes of its template's.",
      });
    }
  },
};
