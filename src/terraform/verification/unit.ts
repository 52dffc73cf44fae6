// The verification plan of a Terragrunt unit. Terragrunt itself would run hooks, and plan against the real backend.
import { basename, join, resolve } from 'node:path';
import { isInside } from '../../files/find-up.ts';
import { realPathOf } from '../../files/journal.ts';
import { isFolder, namesIn } from '../../files/read.ts';
import type { Scratch } from '../../files/scratch.ts';
import type { UnitInputs } from '../../hcl/inputs.ts';
import { toJson } from '../../hcl/value.ts';
import { InputError } from '../../util/errors.ts';
import { environmentOf, extraArguments, programOf } from '../terragrunt/invocation.ts';
import { isCopied } from '../terragrunt/sources.ts';
import { editedInputs, loadRendered, type Unit, withPinnedSource } from '../terragrunt/unit.ts';
import { copyForVerification, isLeftOut } from './copy.ts';
import { planInScratch, renewedBy, type Verification, type VerificationRequest } from './plan.ts';

/** Terragrunt's own name for it, which decides its rank among the other files. */
const NULLS_FILE = '.terragrunt-null-vars.auto.tfvars.json';

/** As Terragrunt passes them. The user's environment wins, and a null goes in a file. */
function asEnvironment(unit: Unit, { values }: UnitInputs): NodeJS.ProcessEnv {
  const entries = [...values].flatMap(([name, { value }]) => {
    const json = toJson(value);
    if (json === undefined) {
      throw new InputError(`Only Terragrunt can evaluate the edited input ${name} of ${unit.dir}. Use --no-verify.`);
    }
    const text = typeof json === 'string' ? json : JSON.stringify(json).replace(/(?<!\$)\$\{/g, '$$$${');
    return json === null || `TF_VAR_${name}` in process.env ? [] : [[`TF_VAR_${name}`, text] as const];
  });
  return Object.fromEntries(entries);
}

/** Copies what the scratch has for the folder `from` over what it has for `onto`. */
function layOver(scratch: Scratch, from: string, onto: string): void {
  const [above, below] = [scratch.enter(from), scratch.enter(onto)];
  for (const name of namesIn(above).filter((it) => isCopied(it) && !isLeftOut(it))) {
    const [path, target] = [join(from, name), join(onto, name)];
    if (isInside(onto, path)) continue;
    if (isFolder(path) && isFolder(target)) layOver(scratch, path, target);
    else scratch.copy(join(above, name), join(below, name), (entry) => !isLeftOut(basename(entry)));
  }
}

/** `files` has the edited text of each generated file too, as Terragrunt will render it. */
export async function verifyUnit(named: Unit, request: Omit<VerificationRequest, 'dir'>): Promise<Verification> {
  const { vars, varFiles } = request;
  const overlay = new Map(request.files.map(({ path, after }) => [path, after]));
  const unit = await withPinnedSource(named, overlay);
  const configuration = await loadRendered(unit, { overlay, vars, varFiles });
  const inputs = editedInputs(unit, overlay);
  const nulls = [...inputs.values].filter(([, { value }]) => value === null).map(([name]) => [name, null]);
  const workingDir = await unit.workingDir();
  const [unitDir, moduleDir] = [realPathOf(unit.dir), realPathOf(unit.moduleDir)];
  const generated = unit.generated.map(({ path, rendered }) => [path, rendered] as const);

  function copy(scratch: Scratch): string {
    scratch.copyNearby([unitDir], isLeftOut);
    return copyForVerification(scratch, configuration, new Map([...generated, ...overlay]), renewedBy(request), {
      workingDir,
      addFiles(root) {
        if (unitDir !== moduleDir) layOver(scratch, unitDir, moduleDir);
        scratch.write(join(root, NULLS_FILE), JSON.stringify(Object.fromEntries(nulls)));
      },
    });
  }
  return planInScratch(request, {
    name: unit.dir,
    program: programOf(unit),
    workingDir: resolve(workingDir),
    flagsEnv: environmentOf(unit),
    env: { ...asEnvironment(unit, inputs), ...extraArguments(unit, 'plan').env },
    copy,
  });
}
