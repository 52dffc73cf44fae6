import { oncePer } from '../../util/memo.ts';
import type { Plan } from '../../terraform/plan.ts';
import type { CoreRule } from '../rule.ts';
import { listOf } from '../wording.ts';

const HELP =
  'Go back to the provider release that wrote the state, and upgrade from there: for a Proxmox provider, with tfpx upgrade. ' +
  'If this release has written it already, remove the resource from state and import it.';

const undecodedIn = oncePer((plan: Plan) => new Set(plan.undecoded));

export const stateNotDecoded: CoreRule = {
  id: 'core/state-not-decoded',
  summary: "Terraform could not decode a resource's state, so the plan may not start from what exists.",
  actions: ['create', 'update', 'replace', 'delete'],
  checkPlan({ plan, resource, action, guestKind }, report) {
    if (!plan.undecoded?.length || !undecodedIn(plan).has(resource.address)) return;
    const cause = 'Terraform warns that it could not decode the state of this resource';
    if (action !== 'create')
      return report.real({ message: `${cause}, so some old values may be missing.`, help: HELP });
    const message = `${cause}. It is in state, so it exists, and applying creates it a second time.`;
    report[guestKind ? 'hazard' : 'real']({ message, help: HELP });
  },
  checkWholePlan(plan, report) {
    if (!plan.undecoded) return;
    const planned = new Set(plan.changes.flatMap(({ action, address }) => (action === 'no-op' ? [] : address)));
    const others = [...undecodedIn(plan)].filter((address) => !planned.has(address));
    if (others.length > 0)
      report.real({ message: `Terraform warns that it could not decode the state of ${listOf(others)}.`, help: HELP });
  },
};
