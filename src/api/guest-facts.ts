import type { ClusterFacts, WantedGuests } from '../pve/facts.ts';
import { InputError } from '../util/errors.ts';
import type { JsonObject } from '../util/json.ts';
import type { GuestFactsOptions } from './options.ts';

interface GuestFactsRequest extends WantedGuests {
  /** The arguments of each `provider "proxmox"` block. Only `--from-api` asks. */
  providerSettings?: () => JsonObject[] | Promise<JsonObject[]>;
}

/** `undefined` if neither option was given. */
export async function loadGuestFacts(
  options: GuestFactsOptions,
  request: GuestFactsRequest,
): Promise<ClusterFacts | undefined> {
  if (Array.isArray(options.guestConfigs)) throw new InputError('Give --guest-configs once: it is read at any depth.');
  if (options.guestConfigs !== undefined) {
    if (options.fromApi) throw new InputError('Give --guest-configs or --from-api, not both.');
    const { readGuestFolder } = await import('../pve/folder.ts');
    return readGuestFolder(options.guestConfigs, request.vmids);
  }
  if (!options.fromApi) return undefined;
  const { resolveApiSettings } = await import('../pve/api-settings.ts');
  const { readCluster } = await import('../pve/api.ts');
  return readCluster(resolveApiSettings((await request.providerSettings?.()) ?? [], process.env), request);
}
