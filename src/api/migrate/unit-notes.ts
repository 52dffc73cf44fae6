import { type Message, type Remark, warningOf } from '../../migrate/engine/report.ts';
import { listOf } from '../../rules/wording.ts';
import { extraArguments } from '../../terraform/terragrunt/invocation.ts';
import type { Unit } from '../../terraform/terragrunt/unit.ts';
import { objectIn, stringsIn } from '../../util/json.ts';

const RULE = 'core/terragrunt';
const PREPARES = ['terragrunt-read-config', 'init-from-module', 'init', 'plan'];

function ofMocks({ dir, rendered: { mocked } }: Unit): Message | undefined {
  if (mocked.length === 0) return undefined;
  return {
    message: `${dir} got mock outputs for the dependency ${listOf(mocked, 3)}. The inputs that come from them were not checked against the guests, and a verification plan takes the mocks.`,
    help: 'If that has been applied, make `terragrunt output` work in it, and migrate again.',
  };
}

function ofHooks({ dir, rendered: { terraform } }: Unit): Message | undefined {
  const hooks = Object.entries({ ...objectIn(terraform.before_hook), ...objectIn(terraform.after_hook) })
    .filter(([, hook]) => stringsIn(objectIn(hook).commands).some((command) => PREPARES.includes(command)))
    .map(([name]) => name);
  if (hooks.length === 0) return undefined;
  return {
    message: `tfpx does not run the hooks of ${dir}: ${listOf(hooks, 3)}.`,
    help: 'If one writes HCL or variables into the cache, those were not seen. Pass such variables with --var-file.',
  };
}

function ofEnvironment(unit: Unit): Message | undefined {
  const names = Object.keys(extraArguments(unit, 'plan').env).filter((name) => name.startsWith('PM_'));
  if (names.length === 0) return undefined;
  return {
    message: `The extra_arguments of ${unit.dir} set ${listOf(names, 3)}, which only Telmate's provider reads.`,
    help: "Add bpg's variables to those env_vars, and take Telmate's out after the upgrade.",
  };
}

/** What Terragrunt does for a unit, and a migration does not see or edit. */
export function unitNotes(unit: Unit, changesProvider: boolean): Remark[] {
  const messages = [ofMocks(unit), ofHooks(unit), changesProvider ? ofEnvironment(unit) : undefined];
  return messages.flatMap((message) => (message ? warningOf(RULE, message) : []));
}
