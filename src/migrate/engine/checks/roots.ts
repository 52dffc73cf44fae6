import { shellWord } from '../../../util/shell.ts';
import type { Guest } from '../../../pve/guest.ts';
import { groupBy } from '../../../util/group.ts';
import type { Routed } from '../instances.ts';
import { remarkOf, warningOf, type Remark } from '../report.ts';

const RULE = 'core/roots';

const WHY_LEFT = {
  nested: ['It lies beneath a root module, which stands only for itself.', 'To migrate it too, name it.'],
  library: ['It is a module or an example that no root here calls.', 'Name it too, or run tfpx migrate-config for it.'],
  unread: [
    'Part of its HCL is not on disk or cannot be read, and the rest does not use Proxmox.',
    'If it has Proxmox guests, run init there and migrate again.',
  ],
  closed: ['It cannot be listed.', 'If it holds a root module, make it readable and migrate again.'],
} as const;

export interface LeftOut {
  dir: string;
  why: keyof typeof WHY_LEFT;
}

export function leftOut({ dir, why }: LeftOut): Remark {
  const [reason, help] = WHY_LEFT[why];
  return warningOf(RULE, { message: `${dir} was left out. ${reason}`, help });
}

export function notInitialised(root: string, init: string[]): Remark {
  const message = 'Its backend is not initialised as it is written, so its state cannot be read.';
  return remarkOf(RULE, { message, help: `Run \`${init.map(shellWord).join(' ')}\`, and migrate again.` }, { root });
}

export function withoutState(root: string): Remark {
  const message = 'It has no state, so only its HCL is edited, and no plan verifies that.';
  const help = 'If its state is kept elsewhere, bring that here and migrate the roots together, before any plan.';
  return warningOf(RULE, { message, help }, { root });
}

const macsOf = (guest: Guest | undefined): string[] =>
  [...(guest?.nics.values() ?? [])].flatMap(({ mac }) => mac ?? []);

/** Environments are often copies, down to ids and names. Facts that two states claim belong to the one whose MAC they have. */
export function factsOfAnotherCluster(routed: Routed[]): Remark[] {
  const guests = routed.filter(({ instance }) => instance.facts);
  const claimed = [...groupBy(guests, ({ instance }) => instance.facts).values()].filter((claims) =>
    claims.some(({ workspace }) => workspace !== claims[0]?.workspace),
  );
  return claimed.flat().flatMap(({ instance }) => {
    const [own, known] = [macsOf(instance.recorded), macsOf(instance.facts)];
    if (own.length === 0 || own.some((mac) => known.includes(mac))) return [];
    const message = `Another state has a guest ${instance.recorded?.vmid} too, and the guest facts have none of this one's MAC addresses.`;
    const help =
      "If they are on two clusters, give each its own facts: --guest-configs 'pve/{root}' or 'pve/{workspace}'. If this guest is gone, run `terraform state rm` for it.";
    return remarkOf('core/guest-facts', { message, help }, instance);
  });
}
