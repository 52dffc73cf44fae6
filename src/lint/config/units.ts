// Rendering a unit can run commands and read remote state. A lint, which may be a pre-commit hook, does neither unasked.
import { resolve } from 'node:path';
import type { Configuration } from '../../hcl/configuration.ts';
import { initParser } from '../../hcl/parse.ts';
import { proxmoxBlocks } from '../../providers/block-names.ts';
import { findTerragrunt } from '../../terraform/terragrunt/command.ts';
import { filesRead } from '../../terraform/terragrunt/files-read.ts';
import { writtenAt } from '../../terraform/terragrunt/generated.ts';
import { render } from '../../terraform/terragrunt/render.ts';
import { sideEffectOf } from '../../terraform/terragrunt/side-effects.ts';
import { loadUnit, localSourceOf, readUnit, type Unit } from '../../terraform/terragrunt/unit.ts';
import { InputError } from '../../util/errors.ts';
import type { Location } from '../../util/location.ts';
import type { LintConfigOptions } from './lint-config.ts';

export interface LoadedUnit extends Unit {
  configuration: Configuration;
  /** A place in a generated file becomes that in its template. */
  placeOf: (location: Location) => Location;
}

const TRUST = 'Pass --trust-units, or lint its plan.';

/** The unit, or why it was left alone. */
async function unitAt(dir: string, file: string, options: LintConfigOptions): Promise<LoadedUnit | string> {
  const isTrusted = options.trustUnits === true;
  if (!findTerragrunt()) return 'terragrunt is not on PATH.';
  const sideEffect = isTrusted ? undefined : sideEffectOf(file);
  if (sideEffect) return `it ${sideEffect}. ${TRUST}`;
  try {
    const rendered = await render(dir);
    if (rendered.inputsFailure) throw rendered.inputsFailure;
    if (!isTrusted && !localSourceOf(dir, rendered)) return `its source would be downloaded. ${TRUST}`;
    const unit = await readUnit(dir, rendered);
    const configuration = await loadUnit(unit, { ...options, blocks: proxmoxBlocks });
    if (configuration.root.files.length === 0) return 'it has no source, and no .tf or .tofu file.';
    return { ...unit, configuration, placeOf: (location) => writtenAt(unit.generated, location) };
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

/** `files` has the `terragrunt.hcl` of each folder. One that the others include is no unit. */
export async function loadUnits(
  files: ReadonlyMap<string, string>,
  options: LintConfigOptions,
  notices: Set<string>,
): Promise<LoadedUnit[]> {
  await initParser();
  const isAbove = (dir: string, other: string): boolean => other !== dir && resolve(other).startsWith(resolve(dir));
  const isIncluded = (dir: string, file: string): boolean =>
    [...files].some(([other, its]) => isAbove(dir, other) && filesRead(its).configs.includes(resolve(file)));
  const units: LoadedUnit[] = [];
  for (const [dir, file] of files) {
    const unit = isIncluded(dir, file) ? undefined : await unitAt(dir, file, options);
    if (typeof unit === 'string') notices.add(`${file} is not checked: ${unit}`);
    else if (unit) units.push(unit);
  }
  return units;
}
