import type { Candidate } from '../../../migrate/adopt/adopter.ts';
import { NOT_READY_RULE } from '../../../migrate/adopt/guest.ts';
import { type Remark, remarkOf } from '../../../migrate/engine/report.ts';
import { GRANT_AUDIT, GUEST_LIST, LIST_GUESTS, placementOf } from '../../../pve/facts.ts';
import type { Guest } from '../../../pve/guest.ts';
import { listOf } from '../../../rules/wording.ts';
import { InputError } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/json.ts';
import { loadGuestFacts } from '../../guest-facts.ts';
import type { AdoptOptions } from '../../options.ts';

/** What the filters look at. */
interface Listed extends Pick<Guest, 'node' | 'pool'> {
  vmid: number;
  tags: string;
  isTemplate: boolean;
}

/** The ids that were named, each once. It refuses a request that selects nothing, or that says two things. */
export function vmidsIn({
  vmids = [],
  all,
  pool = [],
  node = [],
  tag = [],
  fromApi,
  guestConfigs,
}: AdoptOptions): number[] {
  const wrong = vmids.find((vmid) => !/^[1-9]\d{2,8}$/.test(String(vmid)));
  if (wrong !== undefined)
    throw new InputError(
      `${wrong} is not the id of a guest, which is a number from 100 up. A folder goes after --dir.`,
    );
  if (vmids.length > 0 && (all || pool.length + tag.length > 0))
    throw new InputError('Name guests by id, or select them with --all, --pool and --tag, not both.');
  if (!all && vmids.length + pool.length + node.length + tag.length === 0)
    throw new InputError('Name the guests by id, or select them with --all, --pool, --node or --tag.');
  if (!fromApi && guestConfigs === undefined)
    throw new InputError('adopt must read the guests. Pass --from-api or --guest-configs.');
  return [...new Set(vmids.map(Number))];
}

/** One flag with several values takes any of them, and a guest must pass every flag. */
function filterOf({ pool = [], node = [], tag = [] }: AdoptOptions, vmids: number[]): (guest: Listed) => boolean {
  const [named, tags] = [new Set(vmids), tag.map((each) => each.toLowerCase())];
  const passes = (wanted: string[], own: (string | undefined)[]): boolean =>
    wanted.length === 0 || wanted.some((value) => own.includes(value));
  return (guest) =>
    (named.size > 0 ? named.has(guest.vmid) : !guest.isTemplate) &&
    passes(pool, [guest.pool]) &&
    passes(node, [guest.node]) &&
    passes(tags, guest.tags.toLowerCase().split(/[;,\s]+/));
}

function nothingSelected({ pool = [], node = [], tag = [], fromApi }: AdoptOptions): InputError {
  const flags = Object.entries({ pool, node, tag }).flatMap(([flag, values]) => values.map((it) => `--${flag} ${it}`));
  const hint = fromApi
    ? `If some are hidden: ${GRANT_AUDIT}.`
    : `Pools and nodes are read from ${GUEST_LIST}, the output of \`${LIST_GUESTS}\`.`;
  return new InputError(`No guest matches ${flags.join(' ')}. ${hint}`);
}

export interface Selection {
  guests: Candidate[];
  /** Selected guests that could not be read. */
  unread: { vmid: number; blocker: Remark }[];
}

/** Reads the guests that the options select, in the order of their ids. */
export async function selectGuests(options: AdoptOptions, providerSettings: JsonObject[]): Promise<Selection> {
  const vmids = vmidsIn(options);
  const isSelected = filterOf(options, vmids);
  const listed = new Map<number, JsonObject>();
  function where(entry: JsonObject): boolean {
    const [vmid, tags] = [Number(entry.vmid), typeof entry.tags === 'string' ? entry.tags : ''];
    if (isSelected({ ...placementOf(entry), vmid, tags, isTemplate: Boolean(entry.template) })) listed.set(vmid, entry);
    return listed.has(vmid) && entry.status !== 'unknown';
  }
  const request = { vmids: options.fromApi ? [] : vmids, where, providerSettings: () => providerSettings };
  const facts = (await loadGuestFacts(options, request)) ?? new Map<number, Candidate>();

  const [onlyNode] = options.node?.length === 1 ? options.node : [];
  const guests = [...facts]
    .map(([vmid, guest]) => ({ ...guest, vmid, node: guest.node ?? onlyNode }))
    .filter((guest) =>
      isSelected({ ...guest, tags: guest.entries.tags ?? '', isTemplate: guest.entries.template === '1' }),
    )
    .sort((one, other) => one.vmid - other.vmid);
  const unread = [...listed]
    .filter(([vmid]) => !facts.has(vmid))
    .map(([vmid, { status }]) => {
      const message = `Guest ${vmid} ${status === 'unknown' ? 'is on a node that does not answer' : 'is still being made'}.`;
      return { vmid, blocker: remarkOf(NOT_READY_RULE, { message, help: 'Adopt it when that has changed.' }) };
    });

  const found = new Set([...guests, ...unread].map(({ vmid }) => vmid));
  const missing = vmids.filter((vmid) => !found.has(vmid)).map(String);
  if (missing.length > 0) {
    const place = options.node?.length ? ` on ${listOf(options.node)}` : '';
    const hint = options.fromApi
      ? `If it is hidden: ${GRANT_AUDIT}.`
      : `Save its configuration in ${options.guestConfigs}, as <vmid>.conf.`;
    throw new InputError(`There is no guest ${listOf(missing, 10)}${place}. ${hint}`);
  }
  const { pool = [], node = [], tag = [] } = options;
  if (found.size === 0 && pool.length + node.length + tag.length > 0) throw nothingSelected(options);
  return { guests, unread };
}
