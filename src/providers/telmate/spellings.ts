import { canonicalSetting } from '../../pve/settings.ts';
import { CONTAINER_TYPE, IPCONFIGS } from './device-fields.ts';
import { has } from './releases.ts';
import type { Request } from './request.ts';
import { IPCONFIG_ORDER } from './device-fields.ts';

function inAddressOrder(written: string): string {
  const rankOf = (option: string): number => IPCONFIG_ORDER.indexOf(option.split('=', 1)[0] ?? '');
  const options = written.split(',');
  if (options.some((option) => rankOf(option) < 0)) return written;
  return options.sort((one, other) => rankOf(one) - rankOf(other)).join(',');
}

/** How the provider reads back an attribute that it compares as text. */
export function readBack({ type, release }: Request, name: string, written: string): string {
  if (type === CONTAINER_TYPE) return name === 'description' ? `${written.trimEnd()}\n` : written;
  if (name === 'nameserver' && has(release, 'respellsNameservers')) return canonicalSetting('vm', name, written);
  return IPCONFIGS.includes(name) && has(release, 'sendsEmptyValues') ? inAddressOrder(written) : written;
}
