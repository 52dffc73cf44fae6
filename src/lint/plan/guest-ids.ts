import { PROVIDERS } from '../../providers/index.ts';
import { guestKindOf, providerOfType } from '../../providers/resource-types.ts';
import type { WantedGuests } from '../../pve/facts.ts';
import type { Plan } from '../../terraform/plan.ts';
import { valueAt } from '../../util/attribute-path.ts';
import { stringIn } from '../../util/json.ts';

const CLONE_IDS = [['clone_id'], ['clone', 0, 'vm_id']];

/** The guests whose facts can alter a verdict: those that a plan changes, takes over, collides with or clones. */
export function wantedGuests({ changes }: Plan): WantedGuests {
  const [vmids, names] = [new Set<number>(), new Set<string>()];
  for (const { type, provider: source, action, before, after } of changes) {
    const name = action !== 'no-op' && guestKindOf(type) ? providerOfType(type, source) : undefined;
    const provider = name && PROVIDERS[name];
    if (!provider) continue;
    const made = action === 'update' ? null : after;
    const sources = CLONE_IDS.map((path) => Number(valueAt(made, path)));
    for (const vmid of [before && provider.vmidOf(before), made && provider.vmidOf(made), ...sources])
      if (vmid) vmids.add(vmid);
    // Only Telmate looks a VM up by its name.
    for (const text of name === 'telmate' ? [stringIn(made?.name), stringIn(made?.clone)] : [])
      if (text) names.add(text);
  }
  return { vmids, names };
}
