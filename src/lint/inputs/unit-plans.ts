import { join, relative, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readBytes } from '../../files/read.ts';
import { walk } from '../../files/walk.ts';
import type { Plan } from '../../terraform/plan.ts';
import { InputError } from '../../util/errors.ts';
import { parsePlans } from './parse-plans.ts';

/** Terragrunt writes `tfplan.json` and `tfplan.tfplan`. People add `plan.json`, `prod.tfplan` and the like. */
const PLAN_FILE = /(?:^|[._-])(?:tf)?plan(?:\.(?:json|out|bin|binary))?$/i;
const HOLDS_NO_PLANS = /(?:^|[/\\])(?:\.git|node_modules|\.terraform[/\\](?:providers|modules))$/;
const WORKING_DATA = /(?:^|\/)\.(?:terraform|terragrunt-cache)(?:\/|$)/;

/** What a plan file and its JSON agree on. */
function contentOf({ changes, incomplete, invocations }: Plan): unknown {
  const acting = changes.filter(({ action }) => action !== 'no-op' && action !== 'read');
  const byObject = acting.map(({ address, deposed, action, forgetsOld, before, after }) => {
    return [`${address} ${deposed}`, { action, forgetsOld, before, after }] as const;
  });
  return [new Map(byObject), incomplete, invocations?.length];
}

/** The plans in a folder that Terragrunt's `--out-dir` or `--json-out-dir` filled. */
export async function readUnitPlans(top: string): Promise<Plan[]> {
  const { folders, unreadable } = walk(top, { skips: (path) => HOLDS_NO_PLANS.test(path), followsLinks: true });
  const [gap] = unreadable;
  if (gap) throw new InputError(`Cannot read ${gap.path}, which may hold a plan: ${gap.reason}.`);
  const plans: Plan[] = [];
  for (const { path, files, names } of folders) {
    const unit = relative(top, path).replaceAll(sep, '/') || '.';
    if (names.length === 0 && unit !== '.' && !WORKING_DATA.test(unit)) {
      throw new InputError(
        `${path} is empty, as Terragrunt leaves a unit whose plan failed. Plan it again, or remove the folder.`,
      );
    }
    // Both flags may name one folder. A plan counts once, as its JSON, but one of the two may be left from an earlier run.
    const own: Plan[] = [];
    const found = files.filter((name) => PLAN_FILE.test(name));
    for (const name of found.sort((one, other) => Number(other.endsWith('.json')) - Number(one.endsWith('.json')))) {
      const file = join(path, name);
      for (const plan of await parsePlans(readBytes(file), file)) {
        const isCopy =
          plan.form === 'binary' && own.some((other) => isDeepStrictEqual(contentOf(other), contentOf(plan)));
        if (!isCopy) own.push({ ...plan, unit });
      }
    }
    plans.push(...own);
  }
  if (plans.length > 0) return plans;
  throw new InputError(
    `${top} is a folder with no tfplan.json or tfplan.tfplan in it. Name a plan file, or fill the folder with: ` +
      'terragrunt run --all --out-dir DIR --json-out-dir DIR plan',
  );
}
