import { listOf } from '../../../rules/wording.ts';
import type { Reader, Readers } from '../../../terraform/readers/find-readers.ts';
import { SEARCH_DIR } from '../../../terraform/readers/search-area.ts';
import { remarkOf, warningOf, type Remark, type Remarks } from '../report.ts';

const RULE = 'core/shared-file';

const TOGETHER =
  'Name them all in one run: the next command does. To migrate one alone, give it its own copy of what they share.';

/** Who reads what, as a sentence without its full stop. */
export function describeReader({ dir, kind, files, unsureAt }: Reader): string {
  const subject = { root: 'The root module', unit: 'The Terragrunt unit', library: 'The module' }[kind];
  const doubt = unsureAt ? ` (tfpx cannot tell what ${unsureAt} calls)` : '';
  return `${subject} ${dir} ${unsureAt ? 'may read' : 'reads'} ${listOf(files, 3)}${doubt}`;
}

function wayOut({ dir, unsureAt }: Reader, isRoot: boolean): string {
  if (unsureAt) {
    return `Make that file readable, with each \`source\` a plain string. Or set ${SEARCH_DIR} to a folder that holds every real caller, and not ${dir}.`;
  }
  return isRoot
    ? TOGETHER
    : 'Upgrade its callers instead, as the next command does: that edits the modules which they call.';
}

/** What the other readers of the edited files mean for a migration. `isRoot` is about the folders that were named. */
export function sharedFiles({ readers, closed }: Readers, isRoot: boolean): Remarks {
  const roots = readers.filter(({ kind }) => kind !== 'library');
  const blockers = roots.map((reader) =>
    remarkOf(RULE, {
      message: `${describeReader(reader)}, which this migration edits. Its state would stay behind, and its next plan could fail or destroy its guests.`,
      help: wayOut(reader, isRoot),
    }),
  );
  const help = 'If a state belongs to it, migrate that before its next plan.';
  const notes = [
    ...readers
      .filter(({ kind }) => kind === 'library')
      .map((reader) => `${describeReader(reader)} too. It shows no sign of a state, and was left as it is.`),
    ...closed.map((folder) => `${folder} cannot be listed, so it was not searched for other root modules.`),
  ];
  return { blockers, notes: notes.map((message) => warningOf(RULE, { message, help })) };
}

function wayOutOfCache(path: string, cache: string): string {
  if (cache.endsWith('.terragrunt-stack')) {
    return "tfpx does not edit a stack. Move the generated unit to a folder of its own, with its state's path unchanged, and take it out of terragrunt.stack.hcl.";
  }
  if (!cache.endsWith('.terragrunt-cache')) return 'Migrate the folder that it was copied from.';
  return path.endsWith('.tfstate')
    ? 'Give the unit a remote_state outside the cache, and run `terragrunt init -migrate-state`. Then migrate the folder of its terragrunt.hcl. docs/terragrunt.md has an example.'
    : 'Migrate the unit itself: the folder of its terragrunt.hcl.';
}

export function writeInCache(path: string, cache: string): Remark {
  return remarkOf('core/cache', {
    message: `${path} lies in the cache ${cache}. What is written there is lost when it is filled again, the backup too, while the source stays old.`,
    help: wayOutOfCache(path, cache),
  });
}
