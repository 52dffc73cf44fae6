import type { Line } from '../../terraform/changed-line.ts';
import { formatPath } from '../../util/attribute-path.ts';
import type { Change } from '../change.ts';
import { pathOf } from '../lines.ts';
import { advise, oldValues } from '../old-values.ts';
import { either, say } from '../phrase.ts';
import type { Claim, CoreRule } from '../rule.ts';
import { listOf } from '../wording.ts';
import { forcingLines, reportDestruction } from './destruction.ts';

const OTHER_CAUSES = ['replace_because_tainted', 'replace_by_request', 'replace_by_triggers'];

function describe(change: Change, line: Line): string {
  return `${pathOf(change, line)} (${change.show('before', line.path)} to ${change.show('after', line.path)})`;
}

function causeOf(change: Change, lines: Line[]): Claim {
  const neverStored = lines.every(({ before }) => before === null || before === '');
  return {
    lines,
    message: `The provider cannot change ${listOf(lines.map((line) => describe(change, line)))} in place.`,
    ...(neverStored
      ? {
          help: say`State holds no value for it: the setting is new, or an import did not read it. To keep the resource, remove the setting or add it to {ignore_changes}.`,
        }
      : advise(
          oldValues(change, lines),
          (values) =>
            say`To keep the resource, write ${values}, or make the change by hand and add the attribute to {ignore_changes}.`,
        )),
  };
}

/** For a replacement that no line explains. */
function unexplained({ resource }: Change): Claim {
  const paths = resource.replacePaths.map(resource.spellPath ?? formatPath);
  return paths.length > 0
    ? {
        path: resource.replacePaths[0],
        message: `The provider asks for a replacement because of ${listOf(paths)}, although no value differs there.`,
        help: say`Write the attribute as state holds it (null and empty differ), or add it to {ignore_changes}.`,
      }
    : {
        message: say`It is replaced, and this {plan} does not say why.`,
        help: say`Lint ${either('the JSON of a plan from Terraform 1.0 or later', 'the output of pulumi preview --json')}, which names the cause.`,
      };
}

export const forcedReplacement: CoreRule = {
  id: 'core/forced-replacement',
  summary: 'An edit that the provider cannot make in place replaces the resource.',
  actions: ['replace'],
  stage: 'summary',
  checkPlan(change, report) {
    const lines = forcingLines(change, 'edit');
    if (lines.length > 0) return reportDestruction(change, report, causeOf(change, lines));
    const explained =
      OTHER_CAUSES.includes(change.resource.reason ?? '') || change.lines.some((line) => line.forcesReplacement);
    if (!explained) reportDestruction(change, report, unexplained(change));
  },
};
