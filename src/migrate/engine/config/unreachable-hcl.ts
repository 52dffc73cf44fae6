import type { Configuration } from '../../../hcl/configuration.ts';
import { locate } from '../../../hcl/locate.ts';
import type { Edited, Declared } from './hcl-drafts.ts';
import { remarkOf, warningOf, type Remark } from '../report.ts';

const RULE = 'core/unreachable-hcl';

const stepsOf = ({ steps }: Edited): string => steps.map(({ id }) => id).join(', ');

/** Blocks that need edits, and that an override file has a part in. */
export function overriddenBlocks(edits: [Declared, Edited][]): Remark[] {
  return edits
    .filter(([{ resource }, { steps }]) => resource.written.length > 1 && steps.length > 0)
    .flatMap(([{ resource }, edited]) =>
      resource.written.slice(1).map(({ file, block }) => {
        const message = `This block overrides ${resource.type}.${resource.name}, which needs edits (${stepsOf(edited)}).`;
        return remarkOf(
          RULE,
          { message, help: 'Merge it into that resource, and migrate again.' },
          { location: locate(file, block.start) },
        );
      }),
    );
}

/** Parts of the configuration that were not read, and may or may not need edits. */
export function unreadHcl(
  { unresolvedCalls, modules, encryptedVarFiles, missingVarFiles }: Configuration,
  provider = 'the Proxmox provider',
): Remark[] {
  const calls = unresolvedCalls.map(({ file, block, names, source }) =>
    warningOf(
      RULE,
      {
        message: `The module "${names.join('.')}" ${source ? 'is not on disk' : 'has a source that depends on an unknown value'}, so it was not looked at.`,
        help: `If it uses ${provider}, ${source ? 'run `terraform get`' : 'give that value with --var'} and migrate again.`,
      },
      { location: locate(file, block.start) },
    ),
  );
  const unread = (files: string[], why: string, help: string): Remark[] =>
    files.map((file) => warningOf(RULE, { message: `${file} ${why}.`, help }));
  return [
    ...calls,
    ...unread(
      modules.flatMap(({ hiddenFiles }) => hiddenFiles),
      'is hidden by a .tofu file of the same name, and was left as it is',
      'Terraform reads it. Edit it too if you run Terraform here.',
    ),
    ...unread(
      encryptedVarFiles,
      'is encrypted, so its values were not checked against the guests',
      'Decrypt it and pass the copy with --var-file.',
    ),
    ...unread(
      missingVarFiles,
      'is named in TF_CLI_ARGS and is missing, so no variable was checked against the guests',
      'Correct the path. It starts from the root module.',
    ),
  ];
}
