import { guestKindOf } from '../../providers/resource-types.ts';
import type { Plan, ResourceChange } from '../../terraform/plan.ts';
import { valueAt } from '../../util/attribute-path.ts';
import { stringIn, type JsonObject } from '../../util/json.ts';
import { oncePer } from '../../util/memo.ts';
import type { Change } from '../change.ts';
import { either, say } from '../phrase.ts';
import type { CoreRule } from '../rule.ts';
import { dataOf, reportDestruction } from './destruction.ts';

const REASONS = new Map([
  ['delete_because_no_resource_config', 'Its resource block is gone from the configuration.'],
  ['delete_because_no_module', 'The module instance that held it is gone from the configuration.'],
  ['delete_because_count_index', 'Its index is past the end of count.'],
  ['delete_because_each_key', 'Its key is no longer in for_each.'],
  ['delete_because_wrong_repetition', 'Its block changed between count, for_each and neither.'],
  ['delete_because_no_move_target', 'A moved block sends it to an address that no block declares.'],
  ['delete_because_enabled_false', 'Its enabled argument is false.'],
]);

function nameOf(values: JsonObject | null): string | undefined {
  return stringIn(values?.name ?? values?.hostname ?? valueAt(values, ['initialization', 0, 'hostname']));
}

const createdByName = oncePer((plan: Plan) => {
  const created = plan.changes.filter(({ action, type }) => action === 'create' && guestKindOf(type));
  return new Map<string | undefined, ResourceChange>(created.map((change) => [nameOf(change.after), change]));
});

/** A guest of the same name that is created in the same plan is nearly always this one under a new address. */
function adviceFor({ plan, resource, type }: Change): string {
  const name = nameOf(resource.before);
  const twin = name ? createdByName(plan).get(name) : undefined;
  if (!twin) return 'To keep it, declare it again. To stop managing it, use a removed block with destroy = false.';
  return twin.type === type
    ? `${twin.address} is created with the same name. To keep the guest, add a moved block from ${resource.address} to it.`
    : `${twin.address} is created with the same name. To change provider and keep the guest, go back to the old HCL and run tfpx upgrade.`;
}

export const guestDestroyed: CoreRule = {
  id: 'core/guest-destroyed',
  summary: 'A guest is destroyed with its disks.',
  actions: ['delete'],
  checkPlan(change, report) {
    if (!dataOf(change) || change.resource.deposed) return;
    reportDestruction(change, report, {
      message: REASONS.get(change.resource.reason ?? '') ?? say`The {plan} deletes it.`,
      help: either(adviceFor(change), 'To keep it, declare it again, or give its new name an alias to the old one.'),
    });
  },
};
