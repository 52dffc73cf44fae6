import type { Options } from 'yargs';
import type { ClusterFacts, WantedGuests } from '../pve/facts.ts';
import { InputError } from '../util/errors.ts';
import type { JsonObject } from '../util/json.ts';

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

export interface GuestFactsRequest extends WantedGuests {
  /** The arguments of each `provider "proxmox"` block. Only `--from-api` asks. */
  providerSettings?: () => JsonObject[] | Promise<JsonObject[]>;
}

/** `undefined` if neither option was given. */
export async function loadGuestFacts(
  options: { guestConfigs?: string; fromApi?: boolean },
  request: GuestFactsRequest,
): Promise<ClusterFacts | undefined> {
  if (Array.isArray(options.guestConfigs)) throw new InputError('Give --guest-configs once: it is read at any depth.');
  if (options.guestConfigs !== undefined) {
    const { readGuestFolder } = await import('../pve/folder.ts');
    return readGuestFolder(options.guestConfigs, request.vmids);
  }
  if (!options.fromApi) return undefined;
  const { resolveApiSettings } = await import('../pve/api-settings.ts');
  const { readCluster } = await import('../pve/api.ts');
  return readCluster(resolveApiSettings((await request.providerSettings?.()) ?? [], process.env), request);
}
