import { attributeOf, blocksOf, contentOf, insert, isDynamic, iteratorOf, take } from '../../../hcl/edit/body.ts';
import { DraftBlock } from '../../../hcl/edit/draft.ts';
import { makeDynamic } from '../../../hcl/edit/dynamic.ts';
import { OWNER, type Rename, renamesOf } from '../../engine/config/references/renames.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { forEachOf } from '../../telmate/steps/positions.ts';
import { BLANK_TO_NULL } from '../conversions.ts';
import { keepEachWhileSet, keepWhileSet, textsIn } from '../guards.ts';
import { blockAt, gone, type Moves, renamesFor } from '../moves.ts';
import { FAMILIES } from './cloud-init.ts';
import { convertBlocks } from './devices.ts';

const NIC: Moves = { hwaddr: { to: 'mac_address', convert: BLANK_TO_NULL }, rate: 'rate_limit', tag: 'vlan_id' };
const NOT_ON_NIC = ['id', 'type', 'trunks'];

/** A NIC's addresses go to the `ip_config` block of the same position. */
function moveAddresses(container: ResourceDraft, nic: DraftBlock): void {
  const content = contentOf(nic);
  const config = new DraftBlock('ip_config');
  for (const [family, names] of Object.entries(FAMILIES)) {
    const attributes = Object.entries(names).flatMap(([name, old]) => {
      const attribute = attributeOf(content, old);
      return attribute ? [Object.assign(take(content, attribute), { name })] : [];
    });
    if (attributes.length > 0) insert(config, new DraftBlock(family, attributes));
  }
  const texts = blocksOf(config).flatMap((family) => textsIn(family).slice(0, 1));
  if (texts.length === 0) return;
  const initialization = blockAt(container.block, ['initialization']);
  insert(initialization, config);
  if (isDynamic(nic)) makeDynamic(config, forEachOf(nic), iteratorOf(nic));
  if (texts.length > 1)
    for (const family of Object.keys(FAMILIES)) keepEachWhileSet(container, contentOf(config), family);
  keepWhileSet(container, initialization, config, texts);
}

function addressReads(index: string): [string, string][] {
  return Object.entries(FAMILIES).flatMap(([family, names]) =>
    Object.entries(names).map(([name, old]): [string, string] => [
      old,
      `@.initialization[0].ip_config[${index}].${family}[0].${name}`,
    ]),
  );
}

/** A NIC is now in two lists. By its index, each attribute is found in the right one. */
function followNics({ renames, sites }: ResourceDraft): void {
  const own = { name: 'name', bridge: 'bridge', firewall: 'firewall', mtu: 'mtu', ...NIC };
  const at = Array.from({ length: 10 }, (_, index): [number, Rename] => {
    const nic = `@.network_interface[${index}]`;
    const has = (option: string): boolean =>
      sites.every(
        ({ instance }) => instance?.guest?.nics.get(index)?.options[option.replace('gw', 'ip')] !== undefined,
      );
    const reads = [
      ...Object.entries(renamesFor(own)).map(([old, { read = '' }]) => [old, read.replace(OWNER, nic)] as const),
      ...addressReads(String(index)).map(([old, read]) => [old, has(old) ? read : `try(${read}, "")`] as const),
    ];
    return [
      index,
      { read: OWNER, ignore: nic, elements: renamesOf({ ...gone(NOT_ON_NIC), ...Object.fromEntries(reads) }) },
    ];
  });
  const addresses = addressReads('index').map(([old, read]) => `${old} = try(${read}, "")`);
  renames.set('network', {
    ...renames.get('network'),
    read: `tolist([for index, nic in @.network_interface : merge(nic, { ${addresses.join(', ')} })])`,
    at: new Map(at),
  });
}

export const containerNics: Step = {
  id: 'telmate-to-bpg/nics',
  converts: ['network'],
  migrate(container) {
    for (const nic of blocksOf(container.block, 'network')) moveAddresses(container, nic);
    convertBlocks(container, 'network', 'network_interface', NIC, NOT_ON_NIC);
    followNics(container);
  },
};
