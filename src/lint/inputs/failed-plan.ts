import { TELMATE } from '../../providers/telmate/releases.ts';
import { type Output, unreadLines } from '../../terraform/plan-text/line-reader.ts';
import { InputError } from '../../util/errors.ts';

const MEND_STATE =
  'Editing the HCL does not help. Run "tfpx upgrade . --to telmate" to convert state and HCL together, or, if the ' +
  'HCL is converted already, "tfpx migrate-state . --to telmate@VERSION" with the release that it pins.';

/** Terraform names neither the attribute nor the cause in any of these. */
const DIAGNOSES: { symptoms: RegExp[]; diagnosis: string }[] = [
  {
    symptoms: [/terraform-provider-proxmox_v2\./, /interface \{\} is string, not float64/],
    diagnosis:
      'Telmate 2.x crashes on Proxmox VE 8.1 and later, which sends the memory size as a string. Run ' +
      '"tfpx upgrade . --to telmate", which converts state and HCL without running the old provider.',
  },
  {
    symptoms: [/^\W*Error: (?:.{0,200}: )?(?:a )?bool is required/],
    diagnosis: `"bool is required" means that the state holds disk flags as an older Telmate release wrote them, 0 and 1. ${MEND_STATE}`,
  },
  {
    symptoms: [/^\W*Error: (?:.{0,200}: )?missing expected \[/],
    diagnosis: `"missing expected [" means that the state holds cpu as a string, where Telmate has a block since ${TELMATE.hasCpuBlock.from}. ${MEND_STATE}`,
  },
  {
    symptoms: [/^\W*Error: (?:.{0,200}: )?(?:a )?number is required/, /proxmox_(?:lxc|vm_qemu)/],
    diagnosis: `"number is required" means that the state holds a string, such as a NIC's mtu, where Telmate now has a number. ${MEND_STATE}`,
  },
  {
    symptoms: [/Failed to decode resource from state/, /proxmox_virtual_environment_/],
    diagnosis:
      '"Failed to decode resource from state" means that the state holds attributes that this bpg release has ' +
      'dropped. Run "tfpx upgrade . --to bpg", or "tfpx migrate-state . --to bpg" if the HCL is converted already.',
  },
  {
    symptoms: [/Failed to decode resource from state/],
    diagnosis: `"Failed to decode resource from state" means that the state holds attributes that this provider release has dropped. ${MEND_STATE}`,
  },
];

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

/** The error for a log that shows a failure which tfpx can mend. */
export function diagnose({ name, lines }: Output): InputError | undefined {
  const isOtherProviders =
    lines.some((line) => /^\W*with \S+,|Error decoding/.test(line)) && !lines.some((line) => line.includes('proxmox'));
  if (isOtherProviders) return undefined;
  const known = DIAGNOSES.find(({ symptoms }) => symptoms.every((symptom) => lines.some((line) => symptom.test(line))));
  return known && new InputError(`${name} is the log of a plan that failed. ${known.diagnosis}`);
}
