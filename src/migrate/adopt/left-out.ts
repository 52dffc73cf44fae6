// Where a guest and its HCL part. An update leaves that alone, but an edit nearby or a replacement does not.
import { formatAddress, type ResourceAddress } from '../../hcl/address.ts';
import type { Fields } from '../../providers/fields.ts';
import { PROVIDERS } from '../../providers/index.ts';
import type { Release } from '../../providers/releases.ts';
import { type Difference, diffConfigs } from '../../pve/diff.ts';
import { configOfFacts } from '../../pve/facts.ts';
import { parseOptions } from '../../pve/options.ts';
import { listOf } from '../../rules/wording.ts';
import type { JsonObject } from '../../util/json.ts';
import { type Message, type Remark, warningOf } from '../engine/report.ts';
import type { Candidate, Ignored } from './adopter.ts';

export const LEFT_OUT_RULE = 'core/adopt-left-out';

/** Keys and options that a state need not have, that change nothing in the guest, or that are told of elsewhere. */
const UNTOLD =
  /^(status|bootdisk|cipassword|description|keyboard|smbios1\.uuid|vga\.memory|dev\d+\.mode|\w+\.(volume|format))$/;

/** One key, or one option of it. */
interface Gap {
  key: string;
  option?: string;
  /** What the provider reads, if PVE has nothing there. */
  misread?: string;
}

function gapsIn({ entries }: Candidate, { key, before, after, fields }: Difference): Gap[] {
  const text = entries[key];
  if (text === undefined && !key.startsWith('ha')) return typeof after === 'string' ? [{ key, misread: after }] : [];
  if (key === 'smbios1' && Object.keys(parseOptions(text ?? '')).join() === 'uuid') return [];
  if (after === undefined || fields.length === 0 || fields.includes('kind')) return [{ key }];
  const read = typeof after === 'string' ? parseOptions(after) : after.options;
  const had = typeof before === 'object' ? before.options : parseOptions(before ?? '');
  return fields.map((option) => ({ key, option, misread: option in had ? undefined : read[option] }));
}

const nameOf = ({ key, option }: Gap): string => (option ? `the ${option} option of ${key}` : key);

function misreading(gap: Gap, fields: Fields): Message {
  const [argument] = fields.partWithKey(gap.key)?.attributes ?? [];
  return {
    message: `Proxmox has its default for ${nameOf(gap)}, but the provider reads "${gap.misread}". An edit of ${argument}, or a replacement, makes that true.`,
    help: `When you edit ${argument}, also write the value that you want for this.`,
  };
}

export function leftOutOfHcl(
  guest: Candidate,
  address: ResourceAddress,
  attributes: JsonObject,
  ignored: readonly Ignored[],
  release: Release,
): Remark[] {
  const fields = PROVIDERS[release.provider].fields(address.type, release);
  const isIgnored = (key: string): boolean =>
    ignored.some(({ path }) => path.length === 1 && fields.partWithKey(key)?.attributes[0] === path[0]);
  const isTold = ({ key, option }: Gap): boolean =>
    !UNTOLD.test(key) &&
    !UNTOLD.test(`${key}.${option}`) &&
    !isIgnored(key) &&
    !(key === 'lxc.idmap' && 'idmap' in attributes) &&
    !(release.provider === 'bpg' && key.startsWith('ha'));
  const gaps = diffConfigs(configOfFacts(guest), fields.read(attributes, 'stored'))
    .flatMap((difference) => gapsIn(guest, difference))
    .filter(isTold);
  const unsaid = [
    ...gaps
      .filter(({ misread }) => misread === undefined)
      .map((gap) => (gap.option === 'size' ? `the exact size of ${gap.key}` : nameOf(gap))),
    ...Object.keys(guest.entries).filter((key) => /^unused\d+$/.test(key)),
    ...(guest.entries.parent ? ['the snapshots'] : []),
  ];
  const where = { address: formatAddress(address) };
  // Telmate sends every key with every update, which is checked apart.
  const misread = gaps.filter((gap) => gap.misread !== undefined && (release.provider === 'bpg' || gap.option));
  const message = `The HCL does not describe ${listOf(unsaid, Infinity)}.`;
  const help = 'Proxmox keeps that. A replacement would not have it, and an edit of a block can drop an option.';
  return [
    ...(unsaid.length > 0 ? [warningOf(LEFT_OUT_RULE, { message, help }, where)] : []),
    ...misread.map((gap) => warningOf('core/adopt-misread', misreading(gap, fields), where)),
  ];
}
