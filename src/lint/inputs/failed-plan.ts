import { knownAs, readErrors, type OwnedError } from '../../diagnose/read-log.ts';
import { type Output, unreadLines } from '../../terraform/plan-text/line-reader.ts';
import type { Plan } from '../../terraform/plan.ts';
import { InputError } from '../../util/errors.ts';

/** The input is the log of a failed run. Whoever knows its root module can say more than the message does. */
export class FailedRun extends InputError {
  constructor(
    readonly input: string,
    readonly errors: OwnedError[],
  ) {
    super(`${input} is the log of a run that failed. To see why, run: tfpx diagnose`);
  }
}

/** Says that a run failed, wherever it stands in a line: Terraform, its wrapper in GitHub Actions, Terragrunt, Pulumi. */
const FAILURES = [
  /Planning failed\. \w+ encountered|planned the following actions, but|(?:TERRAFORM|OPENTOFU) CRASH|Interrupt received\.$/,
  /(?:Terraform|OpenTofu) exited with code 1\b/,
  /^Run failed: |^(?:\d+ errors|(?:1 )?error) occurred:$|(?:terraform|tofu) invocation failed in |\* Failed to execute "/,
  /\berror: (?:preview|update) failed$/,
  // These have no place in the HCL, so they look like any program's once a log has dropped its blank lines.
  /Error: (?:Inconsistent dependency lock|Error (?:acquiring|loading) (?:the )?state|No configuration files|Backend initialization req|Required plugins are not|Failed to (?:load (?:plugin|state)|query available provider|install provider|get existing workspaces|read variables))/,
];
const FAILED_UNITS = /^\s+(?:Failed|Early Exits) +[1-9]\d*$/;
const ERROR = /(?<!\w)Error: (?!.{0,200}\bexit(?:ed with)? (?:code|status) \d+\.?$)/;
const PLACE = /(?:^|\s)(?:with \S+,$|on .{1,500} line \d+)/;

/** Other programs say `Error:` too. Terraform's is boxed, names its place, or is set off by an empty line. */
function isDiagnostic(lines: readonly string[], index: number): boolean {
  const line = lines[index] ?? '';
  if (!line.includes('Error: ')) return false;
  if (/[│|] Error: /.test(line) || lines.slice(index + 1, index + 3).some((next) => PLACE.test(next.slice(0, 2000))))
    return true;
  const start = line.search(ERROR);
  if (start < 0) return false;
  // An empty line still has the log's prefix, with another time in it.
  const shapeOf = (text: string): string => text.replace(/\d+/g, '0').trim();
  const neighbours = [lines[index - 1], index + 2 < lines.length ? lines[index + 1] : undefined];
  return neighbours.some((next) => next !== undefined && shapeOf(next) === shapeOf(line.slice(0, start)));
}

/** Whether a line outside the plans tells of a run that failed. */
export function reportsError(output: Output): boolean {
  const { lines } = output;
  const endsTerragruntRun = (index: number): boolean =>
    lines.slice(Math.max(index - 5, 0), index).some((line) => line.includes('Run Summary'));
  return unreadLines(output).some(
    (line, index) =>
      line !== '' &&
      (FAILURES.some((failure) => failure.test(line)) ||
        isDiagnostic(lines, index) ||
        (FAILED_UNITS.test(line) && endsTerragruntRun(index))),
  );
}

const APPLYING = /: (?:Creating|Modifying|Destroying)\.\.\.|^Updating \(/;

/**
 * Throws for a log that is better explained than linted. `plans` is what could be read of it. A plan that ends in an
 * unknown error is still linted, as a partial one.
 */
export function refuseFailedRun(outputs: readonly Output[], name: string, plans: readonly Plan[]): void {
  const isErrored = plans.some(({ incomplete }) => incomplete === 'errored');
  const isPlanOnly = (): boolean => outputs.every(({ lines }) => !lines.some((line) => APPLYING.test(line)));
  if (plans.length > 0 && !isErrored && isPlanOnly()) return;
  const errors = readErrors(outputs);
  const isOfAChange = ({ form, operation, stage }: OwnedError): boolean =>
    form !== 'warning' && (operation !== undefined || (isErrored && (stage === 'apply' || stage === 'destroy')));
  const isFailure =
    plans.length > 0
      ? errors.some((error) => isOfAChange(error) || (isErrored && error.form !== 'warning' && knownAs(error)))
      : errors.some((error) => knownAs(error) || error.tool === 'pulumi' || error.location || error.stage) ||
        (errors.length > 0 && outputs.some((output) => output.failed || reportsError(output)));
  if (isFailure) throw new FailedRun(name, errors);
}
