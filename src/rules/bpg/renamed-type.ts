import { longNameOf } from '../../providers/bpg/type-names.ts';
import { formatAddress, parseAddress } from '../../hcl/address.ts';
import type { Plan, ResourceChange } from '../../terraform/plan.ts';
import { groupBy } from '../../util/group.ts';
import { oncePer } from '../../util/memo.ts';
import type { ProviderRule } from '../rule.ts';

/** Whether the new resource sets some texts, and the old one has the same. */
function hasSameValues({ before }: ResourceChange, { after }: ResourceChange): boolean {
  const texts = Object.entries(after ?? {}).filter(([, value]) => typeof value === 'string' && value !== '');
  return texts.length > 1 && texts.every(([name, value]) => before?.[name] === value);
}

function hasSameName(old: ResourceChange, { address }: ResourceChange): boolean {
  const parsed = parseAddress(address);
  return !!parsed && formatAddress({ ...parsed, type: old.type }) === old.address;
}

/** For each resource that is deleted, the address at which it is created again under a short type name. */
const twinsIn = oncePer(({ changes }: Plan) => {
  const created = groupBy(
    changes.filter(({ action }) => action === 'create'),
    ({ type }) => longNameOf(type),
  );
  const twins = new Map<string, string>();
  for (const old of changes.filter(({ action, deposed }) => action === 'delete' && !deposed)) {
    const alike = created.get(old.type) ?? [];
    const twin = alike.find((each) => hasSameName(old, each)) ?? alike.find((each) => hasSameValues(old, each));
    if (twin) twins.set(old.address, twin.address);
  }
  return twins;
});

export const renamedType: ProviderRule = {
  id: 'bpg/renamed-type',
  summary: 'A resource is destroyed and created again, because its type got the short name without a moved block.',
  provider: 'bpg',
  actions: ['delete'],
  checkPlan({ plan, resource }, report) {
    const twin = plan.form === 'pulumi' ? undefined : twinsIn(plan).get(resource.address);
    if (!twin) return;
    report.real({
      message: `${twin} is this resource under the type's short name. Terraform takes them for two, and destroys this one while it creates the other, in either order.`,
      help: `Add a moved block with from = ${resource.address} and to = ${twin}. It needs Terraform 1.8 or OpenTofu 1.10.`,
    });
  },
};
