import type { LoadOptions } from '../../hcl/configuration.ts';
import { proxmoxBlocks } from '../../providers/block-names.ts';
import { folderOf } from '../../terraform/terragrunt/render.ts';
import { openUnitStates } from '../../terraform/terragrunt/states.ts';
import { asRendered } from '../../terraform/terragrunt/template-edits.ts';
import { loadUnit, readUnit, type Unit } from '../../terraform/terragrunt/unit.ts';
import type { OpenedStates } from '../../terraform/backend/open-states.ts';
import { InputError } from '../../util/errors.ts';
import type { Root } from './root.ts';

/** A unit, and the texts of its generated files once the migration has edited them. */
export interface OpenedUnit extends Unit {
  editedTexts: Map<string, string>;
}

/** `states` is given for a state file that was named apart from the unit. */
export async function openUnit(
  dir: string,
  inputsOf: (workspace: string) => LoadOptions,
  states?: OpenedStates,
): Promise<Root> {
  const unit: OpenedUnit = { ...(await readUnit(dir)), editedTexts: new Map() };
  if (unit.rendered.inputsFailure) throw unit.rendered.inputsFailure;
  return {
    ...(states ?? (await openUnitStates(unit))),
    unit,
    dependsOn: unit.rendered.dependencies.map((dependency) => folderOf(dependency, dir)),
    async load(workspace, more) {
      // A template that an earlier pass has edited gives the text that was edited then.
      const followed = unit.generated.flatMap(({ path, template }) => {
        const text = template && more.overlay?.has(template.file.path) ? unit.editedTexts.get(path) : undefined;
        return text === undefined ? [] : [[path, text] as const];
      });
      const overlay = new Map([...followed, ...(more.overlay ?? [])]);
      const configuration = await loadUnit(unit, {
        ...more,
        overlay,
        blocks: proxmoxBlocks,
        workspace,
        ...inputsOf(workspace),
      });
      if (configuration.root.files.length > 0) return configuration;
      throw new InputError(`${dir} has no source, and holds no .tf or .tofu file.`);
    },
    async verify(request) {
      const { verifyUnit } = await import('../../terraform/verification/unit.ts');
      const generated = unit.generated.map(({ path, text, template }) => ({
        path,
        after: asRendered(unit.editedTexts.get(path) ?? text, template),
      }));
      return verifyUnit(unit, { ...inputsOf(request.workspace), ...request, files: [...request.files, ...generated] });
    },
    command: (args) => ['terragrunt', 'run', ...(dir === '.' ? [] : ['--working-dir', dir]), '--', ...args],
  };
}
