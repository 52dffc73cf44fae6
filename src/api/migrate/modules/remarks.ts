import { locate } from '../../../hcl/locate.ts';
import { parseModuleSource } from '../../../hcl/module-source.ts';
import type { RemoteCall } from '../../../hcl/module-tree.ts';
import { refOf } from '../../../migrate/engine/config/module-pins.ts';
import { type Message, type Remark, remarkOf } from '../../../migrate/engine/report.ts';
import type { Patch } from '../../../report/module-patch.ts';
import { listOf } from '../../../rules/wording.ts';
import type { ModuleCheckout } from './checkouts.ts';
import type { EditedPackage } from './downloads.ts';

const RULE = 'core/module-checkout';

const placeOf = ({ file, block }: RemoteCall): Pick<Remark, 'location'> => ({ location: locate(file, block.start) });
const addressOf = ({ source }: RemoteCall): string => parseModuleSource(source).address;
const pathsIn = ({ files }: EditedPackage): string =>
  listOf(
    files.map(({ path }) => path),
    3,
  );

export const atCall = (call: RemoteCall, message: Message): Remark => remarkOf(RULE, message, placeOf(call));

const OWN_COPY = 'copy the module into your repository, point `source` at the copy, and migrate again.';

function howToApply({ isMasked, lacksContext }: Patch): string {
  if (isMasked) return 'The patch shows them, but has secrets masked, so it does not apply.';
  return `The patch has them, for \`git apply${lacksContext ? ' --unidiff-zero' : ''}\`.`;
}

/** `steps` are those that changed it. */
export function needsCheckout(edited: EditedPackage, steps: string[], patch: Patch): Remark {
  const [call] = edited.calls;
  const { kind, address } = parseModuleSource(call.source);
  const message = `This downloaded module needs edits: ${steps.join(', ') || 'its provider requirement or references'}. They are in ${pathsIn(edited)} of ${address}. ${howToApply(patch)}`;
  const ways = [
    `Have them made in a checkout of it, with tfpx migrate-config --module ${address}=DIR. Commit, tag and push that, and run tfpx upgrade with the same flag.`,
    'If a migrated release exists already, check out its tag and go straight to that upgrade.',
    `If you cannot push there, ${OWN_COPY}`,
  ];
  const help = kind === 'other' ? `tfpx pins only git and registry sources. So ${OWN_COPY}` : ways.join(' ');
  return remarkOf('core/unreachable-hcl', { message, help }, placeOf(call));
}

/** For a command that takes no `--module`. */
export function needsPatch(edited: EditedPackage, patch: Patch): Remark {
  const [call] = edited.calls;
  const message = `This downloaded module needs edits in ${pathsIn(edited)} of ${parseModuleSource(call.source).address}. ${howToApply(patch)}`;
  const help =
    'Release the patched module, point the call at that release, and run `terraform get`. Or copy the module into your repository, and point `source` at the copy. Then run the command again.';
  return remarkOf('core/unreachable-hcl', { message, help }, placeOf(call));
}

export function staleDownload(call: RemoteCall): Remark {
  const message = `The download of ${call.name} is not the release that it names, so tfpx would read the wrong module.`;
  const help = call.isNested
    ? `Check out that release of ${addressOf(call)}, and name it with --module too.`
    : 'Run `terraform get`, and migrate again.';
  return remarkOf('core/unreachable-hcl', { message, help }, placeOf(call));
}

export function twoRefs(calls: [RemoteCall, RemoteCall], { dir }: ModuleCheckout): Remark {
  const [one, other] = calls.map((call) => {
    const { file, line } = locate(call.file, call.block.start);
    return `${refOf(call) ?? call.version ?? 'no ref'} (${file}:${line})`;
  });
  return atCall(calls[1], {
    message: `${addressOf(calls[0])} is called at ${one} and at ${other}, and ${dir} can follow only one of them.`,
    help: 'Move the calls to one ref and apply that first. Or, if they are in different roots, upgrade each root by itself, with a checkout of its own ref.',
  });
}

export function notMigrated(edited: EditedPackage, target: string): Remark {
  return atCall(edited.calls[0], {
    message: `The checkout ${edited.dir} is not migrated to ${target} for these guests: ${pathsIn(edited)} would still change.`,
    help: 'Run tfpx migrate-config with the same roots and flags. Commit, tag and push its edits, and upgrade again. If the module was migrated to another release, name that one in --to. If you cannot push there, fork it, or copy it into your repository.',
  });
}

export function alsoLocal(call: RemoteCall, moduleDir: string): Remark {
  return atCall(call, {
    message: `${moduleDir} is the checkout of ${call.name}, and is also called by its path. An edit would reach those guests before their state is migrated.`,
    help: 'Give --module a clone that lies elsewhere.',
  });
}

/** For a call that tfpx cannot pin. `ref` is not known before the checkout is committed. */
export function pinByHand(call: RemoteCall, ref: string = 'the new release'): Remark {
  const subject = `${call.name} must be pinned to ${ref} of ${addressOf(call)}`;
  return atCall(
    call,
    call.isNested
      ? {
          message: `${subject}, and is itself in a downloaded module.`,
          help: 'Release the inner module first. Then set its ref or version in a checkout of the outer one, release that, and upgrade with a --module for each.',
        }
      : {
          message: `${subject}, and its ref or version is not written here as plain text.`,
          help: 'Write it here as plain text, and upgrade again.',
        },
  );
}

export function otherChanges(call: RemoteCall, { dir }: ModuleCheckout, files: string[]): Remark {
  const where = files.length > 0 ? `, as ${listOf(files, 3)} shows` : '';
  return atCall(call, {
    message: `${dir} is not known to be just the pinned release with this migration's edits${where}. Only a verification plan can show that the guests stay as they are.`,
    help: 'If there is none or it finds changes, check out the pinned ref, run tfpx migrate-config on that with these roots, and release the result. Other changes can follow after the upgrade.',
  });
}

export function pinned(call: RemoteCall, ref: string): Remark {
  const isRegistry = parseModuleSource(call.source).kind === 'registry';
  return atCall(call, {
    message: `${call.name} is pinned to ${ref} of ${addressOf(call)}.`,
    help: isRegistry
      ? 'The registry must list that version before init.'
      : 'Keep that tag or commit on the remote: init fetches it.',
  });
}

export function onlyCheckout(call: RemoteCall, { dir }: ModuleCheckout): Remark {
  return atCall(call, {
    message: `Only the checkout ${dir} is edited. Its callers and their state change with tfpx upgrade, once it is released.`,
    help: 'Release it under a new tag. A caller that follows a branch or an open version range would get it at its next init, before its state is migrated.',
  });
}
