import { renameUrn } from '../../providers/pulumi/tokens.ts';
import type { Plan } from '../../terraform/plan.ts';
import { oncePer } from '../../util/memo.ts';
import type { CoreRule } from '../rule.ts';

const HELP =
  'Do not run the update. Run "pulumi stack export --file stack.json", then ' +
  '"tfpx migrate-state stack.json --to proxmoxve --write", then "pulumi stack import --file stack.json".';

/** For each resource that is deleted and created again under its renamed URN, the other of the two. */
const twinsIn = oncePer(({ changes }: Plan) => {
  const created = new Set(changes.filter(({ action }) => action === 'create').map(({ address }) => address));
  const twins = new Map<string, string>();
  for (const { action, address } of changes) {
    const renamed = renameUrn(address);
    if ((action !== 'delete' && action !== 'forget') || renamed === address || !created.has(renamed)) continue;
    twins.set(address, renamed).set(renamed, address);
  }
  return twins;
});

export const renamedToken: CoreRule = {
  id: 'pulumi/renamed-token',
  summary: 'A resource is deleted and created again, because pulumi-proxmoxve 8 renamed its type.',
  actions: ['create', 'delete', 'forget'],
  stage: 'summary',
  checkPlan({ plan, resource, action, guestKind }, report) {
    const twin = plan.form === 'pulumi' ? twinsIn(plan).get(resource.address) : undefined;
    if (!twin) return;
    if (action === 'create') {
      return report.real({ message: `This is ${twin} under its new type. Pulumi makes it a second time.`, help: HELP });
    }
    const isLost = guestKind && action === 'delete';
    const claim = {
      supersedes: ['core/guest-destroyed'],
      message:
        `Release 8 renamed its type, or its parent's, with no alias, so Pulumi takes it for another resource than ${twin}.` +
        (isLost ? ' The update destroys the guest and its disks.' : ''),
      help: HELP,
    };
    if (isLost) report.hazard(claim);
    else report.real(claim);
  },
};
