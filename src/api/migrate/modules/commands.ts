import { basename, join } from 'node:path';
import { isCommitId, parseModuleSource } from '../../../hcl/module-source.ts';
import type { RemoteCall } from '../../../hcl/module-tree.ts';
import { type ModuleCheckout, splitAssignment } from './checkouts.ts';
import { nextTag } from './release.ts';

/** A value of `--module` without its credentials. It still names the same module. */
export function printableAssignment(assignment: string): string {
  const [{ address }, dir] = splitAssignment(assignment);
  return `${address}=${dir}`;
}

/** How to get a checkout of a git module as it is pinned, and the `--module` for it. A registry names no repository. */
export function cloneOf(call: RemoteCall): { commands: string[][]; assignment: string } | undefined {
  const { url, address, id, ref } = parseModuleSource(call.source);
  if (url === undefined) return undefined;
  const dir = join('..', `${basename(id)}-checkout`);
  const commands = [['git', 'clone', '--', url, dir]];
  const start =
    ref === undefined || ref.startsWith('-')
      ? []
      : [['git', '-C', dir, 'checkout', ...(isCommitId(ref) ? ['--detach'] : []), ref]];
  return { commands: [...commands, ...start], assignment: `${address}=${dir}` };
}

/** Only a tag is pushed: callers may follow the branch. */
export function releaseCommands(checkout: ModuleCheckout, target: string): string[][] {
  const [{ dir, remote }, tag] = [checkout, nextTag(checkout)];
  return [
    ['commit', '--all', '--message', `Migrate to ${target}`],
    ['tag', tag],
    ...(remote === '.' ? [] : [['push', remote, tag]]),
  ].map((args) => ['git', '-C', dir, ...args]);
}
