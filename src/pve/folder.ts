import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import glob from 'fast-glob';
import { MEBIBYTE, readText } from '../files/read.ts';
import { InputError } from '../util/errors.ts';
import { objectsIn, type Json, type JsonObject } from '../util/json.ts';
import { parseGuestConfig } from './config-text.ts';
import {
  finishedGuests,
  guestFromPve,
  type ClusterFacts,
  type GuestFacts,
  GUEST_LIST,
  LIST_GUESTS,
  placementOf,
} from './facts.ts';

const IN_NODES_FOLDER = /[\\/]nodes[\\/](?<node>[^\\/]+)[\\/](?<folder>qemu-server|lxc)[\\/][^\\/]+$/;

function readGuest(path: string): GuestFacts {
  const text = readText(path, MEBIBYTE);
  let guest: GuestFacts;
  try {
    guest = parseGuestConfig(text);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
  }
  const { node, folder } = IN_NODES_FOLDER.exec(realpathSync(path))?.groups ?? {};
  if (!node) return guest;
  // Unlike `qm config`, PVE's own file would show a pending change.
  return { ...guestFromPve(guest.entries, folder === 'lxc' ? 'container' : 'vm'), node, live: guest.live ?? {} };
}

/** Compares meaning, since `qm config` and a file in /etc/pve spell one guest differently. */
function agree(first: GuestFacts, second: GuestFacts): boolean {
  const meaning = ({ kind, settings, drives, nics }: GuestFacts): unknown => [kind, settings, drives, nics];
  const sameNode = !first.node || !second.node || first.node === second.node;
  return sameNode && isDeepStrictEqual(meaning(first), meaning(second));
}

/** What no guest's configuration tells: its node, its pool and whether it runs. */
function addPlacements(guests: Map<number, GuestFacts>, path: string): void {
  let listed: JsonObject[] = [];
  try {
    listed = objectsIn(JSON.parse(readText(path, 64 * MEBIBYTE)) as Json).filter(({ vmid }) => vmid);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  if (listed.length === 0) throw new InputError(`${path} lists no guest. Save the output of \`${LIST_GUESTS}\` in it.`);
  for (const entry of listed) {
    const guest = guests.get(Number(entry.vmid));
    if (guest) Object.assign(guest, placementOf(entry));
  }
}

/** Reads every `<vmid>.conf` under `folder`, and the list of guests at its top. */
export function readGuestFolder(folder: string, needed: Iterable<number> = []): ClusterFacts {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(
      `${folder} is not a folder. --guest-configs takes the folder that holds the <vmid>.conf files.`,
    );
  }
  // /etc/pve links to its own folders. Links to files are still read.
  const options = { cwd: folder, followSymbolicLinks: false, onlyFiles: false, caseSensitiveMatch: false };
  const names = glob.sync('**/*.conf', options).filter((name) => /^\d+\.conf$/i.test(basename(name)));
  if (names.length === 0) {
    throw new InputError(
      `${folder} holds no <vmid>.conf file. Make one with \`qm config 100 > 100.conf\` on the node.`,
    );
  }
  const guests = new Map<number, GuestFacts>();
  const paths = new Map<number, string>();
  for (const path of names.sort().map((name) => join(folder, name))) {
    const vmid = parseInt(basename(path), 10);
    const guest = { ...readGuest(path), vmid };
    const earlier = guests.get(vmid);
    if (earlier && !agree(earlier, guest)) {
      throw new InputError(
        `${paths.get(vmid)} and ${path} describe guest ${vmid} differently. Keep the current one. If they are on two clusters, give each root its own folder: --guest-configs "pve/{root}".`,
      );
    }
    if (!earlier?.node) guests.set(vmid, guest);
    paths.set(vmid, path);
  }
  if (existsSync(join(folder, GUEST_LIST))) addPlacements(guests, join(folder, GUEST_LIST));
  return finishedGuests(guests, needed);
}
