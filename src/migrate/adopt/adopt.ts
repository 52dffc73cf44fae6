// Many guests as one file and one edit of a state.
import type { Module } from '../../hcl/module.ts';
import { PROVIDERS } from '../../providers/index.ts';
import { formatRelease, harmOf, type Release } from '../../providers/releases.ts';
import { nearestRecorded } from '../../providers/schema-fit.ts';
import type { FileEdit } from '../../terraform/commit.ts';
import { editState } from '../../terraform/state/edit.ts';
import { parseState } from '../../terraform/state/parse.ts';
import type { State } from '../../terraform/state/state.ts';
import { newerReleaseNote, type Remark, warningOf } from '../engine/report.ts';
import type { Candidate } from './adopter.ts';
import { type AdoptedGuest, adoptGuest } from './guest.ts';
import { guestBlocks } from './hcl.ts';
import { namesFor, takenNames } from './names.ts';
import type { ProviderUse } from './provider.ts';

/** Where the guests go. */
export interface Place {
  target: Release;
  provider: ProviderUse;
  module: Module;
  /** Those of every workspace. */
  states: State[];
  /** The new file. */
  path: string;
  /** The workspace that gets them, if there are others. */
  workspace?: string;
}

export function adoptGuests(
  guests: readonly Candidate[],
  { target, module, states, workspace }: Place,
): AdoptedGuest[] {
  const typeOf = ({ kind }: Candidate): string => PROVIDERS[target.provider].types[kind];
  const names = namesFor(guests, typeOf, takenNames(module, states));
  const key = workspace === undefined ? {} : { key: 0 };
  return guests.map((guest) =>
    adoptGuest(
      guest,
      { modules: [], mode: 'managed', type: typeOf(guest), name: names.get(guest) ?? '', ...key },
      target,
    ),
  );
}

/** The guests' file comes last, after what it needs. */
export function filesFor(guests: readonly AdoptedGuest[], { provider, module, path, workspace }: Place): FileEdit[] {
  const blocks = guestBlocks(guests, { provider: provider.argument, workspace, locals: new Set(module.locals.keys()) });
  return [...provider.files, { path, before: undefined, after: `${blocks.join('\n\n')}\n` }];
}

export function stateWith(guests: readonly AdoptedGuest[], { provider }: Place, text: string, name: string): string {
  const added = guests.map(({ address: { key, ...resource }, attributes }) => ({
    ...{ ...resource, mode: 'managed' as const, provider: provider.address },
    instances: [{ key, attributes }],
  }));
  return editState(parseState(text, name), { added });
}

function releaseWarnings(target: Release): Remark[] {
  const [name, harm, recorded] = [formatRelease(target), harmOf(target), nearestRecorded(target)];
  const help = `Read the next plan before you apply it. \`tfpx upgrade --to ${target.provider}\` moves to a release that is verified.`;
  const messages = [
    harm && `${name} is known to harm guests. ${harm}`,
    recorded.version !== target.version &&
      `tfpx has no schema of ${name}, and went by that of ${recorded.version}, which may have more arguments.`,
  ];
  return messages.flatMap((message) => (message ? [warningOf('core/target', { message, help })] : []));
}

/** What holds for every guest that is adopted. */
export function notesOnAll({ target }: Place): Remark[] {
  return [
    ...newerReleaseNote(target),
    ...releaseWarnings(target),
    warningOf('core/adopt-replacement', {
      message:
        'An adopted guest has no template. A replacement would delete its disks and snapshots, and make an empty guest: no system, data, passwords or firewall rules, and another SMBIOS UUID.',
      help: 'Each block has prevent_destroy, so such a plan fails. That ends when the block is deleted: use a removed block to let a guest go, and protection = true to have Proxmox refuse too.',
    }),
  ];
}
