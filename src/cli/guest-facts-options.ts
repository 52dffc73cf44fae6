import type { Options } from 'yargs';

/** For `parser.options(guestFactsOptions)`. */
export const guestFactsOptions = {
  'guest-configs': {
    type: 'string',
    requiresArg: true,
    conflicts: 'from-api',
    describe: 'A folder of <vmid>.conf files: the output of qm config and pct config, or a copy of /etc/pve/nodes',
  },
  'from-api': {
    type: 'boolean',
    describe: "Read the guests from the Proxmox API, with the provider's own settings",
  },
} as const satisfies Record<string, Options>;
