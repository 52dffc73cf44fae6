import { isModelledGuest, providerOfType } from '../../proxmox/resource-types.ts';
import { PROVIDERS } from '../../rules/index.ts';
import type { Plan } from '../../terraform/plan.ts';

/** The ids of the existing guests that a plan changes: those whose facts can alter a verdict. */
export function changedVmids({ changes }: Plan): number[] {
  return changes.flatMap(({ type, action, before }) => {
    const provider = action !== 'no-op' && isModelledGuest(type) ? providerOfType(type) : undefined;
    return (before && provider && PROVIDERS[provider]?.vmidOf(before)) ?? [];
  });
}
