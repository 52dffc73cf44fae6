import type { Line } from '../../terraform/changed-line.ts';
import type { Change } from '../change.ts';
import { say } from '../phrase.ts';
import type { Claim, PlanReporter } from '../rule.ts';

/** What is lost when the resource is destroyed. Nothing, for a resource that is no guest and no volume. */
export function dataOf({ guestKind, type }: Change): string | undefined {
  if (guestKind) return guestKind === 'vm' ? 'the VM and its disks' : 'the container and its volumes';
  return type === 'proxmox_lxc_disk' ? 'the volume' : undefined;
}

/** Whether the new guest is to be created while the old one still holds its id. */
export function collides(change: Change): boolean {
  const vmid = change.resource.createBeforeDestroy ? change.vmid('after') : undefined;
  return vmid !== undefined && vmid === change.vmid('before');
}

export function isProtected({ guestKind, before }: Change): boolean {
  return guestKind !== undefined && before.protection === true;
}

/** Reports the cause of a replacement or a destroy, with what it costs: a hazard where data goes, and else a real change. */
export function reportDestruction(change: Change, report: PlanReporter, cause: Claim): void {
  const data = dataOf(change);
  const recreated = change.action === 'replace' ? ', and creates a new one' : '';
  if (!data)
    return report.real({ ...cause, message: say`${cause.message} {Applying} destroys the resource${recreated}.` });

  const fails = collides(change) || isProtected(change);
  report.hazard({
    ...cause,
    message: fails ? cause.message : say`${cause.message} {Applying} destroys ${data}${recreated}.`,
    help: say`${cause.help} If you mean it, pass --allow with {this address}.`,
  });
  if (!fails) report.impact('loss');
}

export type ForcingKind = 'unknown' | 'cosmetic' | 'edit';

/** The lines of one kind that force a replacement. */
export function forcingLines(change: Change, kind: ForcingKind): Line[] {
  return change.lines.filter((line) => line.forcesReplacement && kindOf(change, line) === kind);
}

function kindOf(change: Change, line: Line): ForcingKind {
  if (line.unknown) return 'unknown';
  return change.verdictOf(line) === 'noise' ? 'cosmetic' : 'edit';
}
