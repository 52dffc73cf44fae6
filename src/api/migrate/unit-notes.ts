import { warningOf, type Remark } from '../../migrate/engine/report.ts';
import { listOf } from '../../rules/wording.ts';
import { objectIn } from '../../terraform/terragrunt/render.ts';
import type { Unit } from '../../terraform/terragrunt/unit.ts';
import { stringsIn } from '../../util/json.ts';

const RULE = 'core/terragrunt';
const PREPARES = ['terragrunt-read-config', 'init-from-module', 'init', 'plan'];

/** What Terragrunt does for a unit, and a migration cannot see. */
export function unitNotes({ dir, rendered: { mocked, terraform } }: Unit): Remark[] {
  const hooks = Object.entries({ ...objectIn(terraform.before_hook), ...objectIn(terraform.after_hook) })
    .filter(([, hook]) => stringsIn(objectIn(hook).commands).some((command) => PREPARES.includes(command)))
    .map(([name]) => name);
  const ofMocks = {
    message: `${dir} got mock outputs for the dependency ${listOf(mocked, 3)}. The inputs that come from them were not checked against the guests, and a verification plan takes the mocks.`,
    help: 'If that has been applied, make `terragrunt output` work in it, and migrate again.',
  };
  const ofHooks = {
    message: `tfpx does not run the hooks of ${dir}: ${listOf(hooks, 3)}.`,
    help: 'If one writes HCL or variables into the cache, those were not seen. Pass such variables with --var-file.',
  };
  return [...(mocked.length > 0 ? [ofMocks] : []), ...(hooks.length > 0 ? [ofHooks] : [])].map((it) =>
    warningOf(RULE, it),
  );
}
