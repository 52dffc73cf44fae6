import type { Message } from '../report.ts';
import type { Instance } from '../route.ts';

/** A fact that is needed and missing is never guessed. This says how to get it. */
export function missingFacts({ recorded }: Pick<Instance, 'recorded'>, why: string): Message {
  const command = `${recorded?.kind === 'container' ? 'pct' : 'qm'} config ${recorded?.vmid}`;
  return {
    message: `The configuration that Proxmox holds for guest ${recorded?.vmid} is needed. ${why}`,
    help: `Pass --from-api. Or run \`mkdir -p pve && ssh root@${recorded?.node ?? 'NODE'} ${command} > pve/${recorded?.vmid}.conf\` and pass --guest-configs pve.`,
  };
}
