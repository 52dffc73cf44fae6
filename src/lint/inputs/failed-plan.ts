import type { Output } from '../../terraform/plan-text/line-reader.ts';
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
    diagnosis: `"missing expected [" means that the state holds cpu as a string, where Telmate has a block since 3.0.1-rc9. ${MEND_STATE}`,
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

/** CI systems say `Error:` too, so only a boxed error, or one that names its place, counts as Terraform's. */
export function reportsError({ lines }: Output): boolean {
  return lines.some((line, index) => {
    if (!line.includes('Error: ')) return /^\W*Planning failed\. /.test(line);
    const namesPlace = (next: string): boolean => /^\s*(?:with \S+,|on .* line \d+)/.test(next);
    return (
      /^\s*[│|] Error: /.test(line) ||
      (line.startsWith('Error: ') && lines.slice(index + 1, index + 3).some(namesPlace))
    );
  });
}

/** The error for a log that shows a failure which tfpx can mend. */
export function diagnose({ name, lines }: Output): InputError | undefined {
  const isOtherProviders =
    lines.some((line) => /^\W*with \S+,|Error decoding/.test(line)) && !lines.some((line) => line.includes('proxmox'));
  if (isOtherProviders) return undefined;
  const known = DIAGNOSES.find(({ symptoms }) => symptoms.every((symptom) => lines.some((line) => symptom.test(line))));
  return known && new InputError(`${name} is the log of a plan that failed. ${known.diagnosis}`);
}
