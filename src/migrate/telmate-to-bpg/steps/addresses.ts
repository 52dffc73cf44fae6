import { attributeOf, contentsAt } from '../../../hcl/edit/body.ts';
import { piecesOf } from '../../../hcl/edit/source-text.ts';
import { optionsOf } from '../../../pve/settings.ts';
import { stringIn } from '../../../util/json.ts';
import { hasRunningAgent } from '../../engine/power.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Instance, Step } from '../../engine/route.ts';
import { addRenames, gone } from '../moves.ts';

const CONFIGURED = '@.initialization[0].ip_config[0].ipv4[0].address';
/** The agent lists every interface, and the loopback usually first. */
const ALL_REPORTED = '[for ip in flatten(@.ipv4_addresses) : ip if ip != "127.0.0.1"]';
const REPORTED = `${ALL_REPORTED}[0]`;
const REPORTED_IF_ANY = `try(${REPORTED}, "")`;
const REPORTED_V6 = '[for ip in flatten(@.ipv6_addresses) : ip if length(regexall("^(::1$|fe80)", ip)) == 0][0]';

export function addressOf({ stored: { attributes } }: Instance): string {
  return stringIn(attributes.default_ipv4_address) || (stringIn(attributes.ssh_host) ?? '');
}

/** Telmate reported the cloud-init address or asked the agent. The expression does whichever gave each guest its value. */
function addressRead({ sites, block }: ResourceDraft): string {
  const instances = sites.flatMap(({ instance }) => instance ?? []);
  const isConfigured = (instance: Instance): boolean => {
    const [fixed, prefix] = (instance.guest && optionsOf(instance.guest, 'ipconfig0').ip?.split('/')) ?? [];
    // Where Telmate had none, the agent would report this one.
    return prefix !== undefined && (addressOf(instance) ? addressOf(instance) === fixed : hasRunningAgent(instance));
  };
  const either = `try(regex("^[0-9.]+", ${CONFIGURED}), ${REPORTED}, "")`;
  if (instances.length === 0) {
    const address = contentsAt(block, ['initialization', 'ip_config'])
      .slice(0, 1)
      .flatMap((config) => contentsAt(config, ['ipv4']));
    const text = (address[0] && attributeOf(address[0], 'address')?.text) ?? '"dhcp"';
    if (text === '"dhcp"') return REPORTED_IF_ANY;
    const hasPrefix = piecesOf(text).some((piece) =>
      typeof piece === 'string' ? piece.includes('/') : piece.expression.startsWith('cidrhost('),
    );
    return hasPrefix ? `split("/", ${CONFIGURED})[0]` : either;
  }
  if (instances.every(isConfigured)) return `split("/", ${CONFIGURED})[0]`;
  if (!instances.some(isConfigured)) return REPORTED_IF_ANY;
  return instances.every(addressOf) ? either : `(@.started ? ${either} : "")`;
}

export const addresses: Step = {
  id: 'telmate-to-bpg/addresses',
  converts: ['default_ipv4_address', 'default_ipv6_address', 'ssh_host', 'ssh_port', 'reboot_required'],
  migrate(vm) {
    const read = addressRead(vm);
    const strictRead = read === REPORTED_IF_ANY ? `concat(${ALL_REPORTED}, [""])[0]` : undefined;
    const address = { read, strictRead, ignore: null };
    addRenames(vm, {
      default_ipv4_address: address,
      ssh_host: address,
      default_ipv6_address: { read: `try(${REPORTED_V6}, "")`, ignore: null },
      ssh_port: { read: '"22"' },
      ...gone(['reboot_required', 'linked_vmid']),
    });
  },
};
