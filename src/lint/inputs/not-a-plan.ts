import { InputError } from '../../util/errors.ts';
import type { JsonObject } from '../../util/json.ts';

export const MAKE_A_PLAN =
  'Make a plan with: terraform plan -out=plan.tfplan && terraform show -json plan.tfplan > plan.json';

/** Says what a JSON document is, if it is one that people mistake for a plan. */
export function explainDocument(document: JsonObject, name: string): InputError | undefined {
  const is = (what: string, remedy = MAKE_A_PLAN): InputError => new InputError(`${name} is ${what}. ${remedy}`);
  if ('@level' in document) return is('the event stream of "plan -json", which holds no attribute values');
  if ('encrypted_data' in document) {
    if ('lineage' in document) return is('an encrypted OpenTofu state, not a plan');
    return is('an encrypted OpenTofu plan', 'Let OpenTofu decrypt it: tofu show -json PLANFILE | tfpx lint-plan');
  }
  if ('deployment' in document) {
    return is('a Pulumi stack export, not a preview', 'Make a preview with: pulumi preview --json > preview.json');
  }
  if ('backend' in document && 'version' in document) return is('the backend settings that "init" saved, not a plan');
  if ('lineage' in document || ('serial' in document && 'version' in document)) return is('a state file, not a plan');
  if ('provider_schemas' in document) return is('the output of "providers schema", not a plan');
  if ('format_version' in document && !('diagnostics' in document)) {
    return is('what "show -json" prints for the state, as it does when it is given no plan file');
  }
  return undefined;
}

/** Says what a text is, in which no plan was found. */
export function explainText(lines: readonly string[], name: string): InputError {
  const first = lines.find((line) => line.trim() !== '')?.trim();
  if (first === undefined) return new InputError(`${name} is empty. ${MAKE_A_PLAN}`);
  if (first.includes('\0')) {
    return new InputError(
      `${name} is neither a plan file nor UTF-8 text. If it is UTF-16, save it with a byte order mark.`,
    );
  }
  if (first.startsWith('{')) return new InputError(`${name} is JSON that is cut off or damaged. ${MAKE_A_PLAN}`);
  if (lines.some((line) => /^\s*[+~-] [\w"-]+ +[={]/.test(line))) {
    return new InputError(
      `${name} is part of a diff, but names no resource. Include the line "# ADDRESS will be ..." above it.`,
    );
  }
  return new InputError(`${name} holds no plan. ${MAKE_A_PLAN}`);
}

/** Before 3.0.0, the wrapper of hashicorp/setup-terraform wrote its own lines around the JSON. */
export function refuseWrapperOutput(lines: readonly string[], name: string): void {
  if (!/^\[command\].{0,1000} show .{0,1000}-json/.test(lines[0] ?? '')) return;
  throw new InputError(
    `${name} holds lines from the setup-terraform wrapper around the JSON. Set "terraform_wrapper: false" ` +
      '("tofu_wrapper: false" for setup-opentofu), and run again: terraform show -json PLANFILE > plan.json',
  );
}

/** Terraform 0.11 printed `~ type.name`, and below it `attribute: "old" => "new"`. */
export function refuseOldText(lines: readonly string[], name: string): void {
  if (
    !lines.some((line) =>
      /^\s*(?:[+~-]|-\/\+|<=) [\w-]+\.[\w.[\]-]+(?: \((?:new resource required|tainted|deposed)\))*$/.test(line),
    )
  )
    return;
  if (!lines.some((line) => /will perform the following actions|^\s*[\w.#%-]+: +(?:<computed>|".*" => )/.test(line)))
    return;
  throw new InputError(`${name} is a plan by Terraform 0.11 or older. Plan again with 0.12 or later. ${MAKE_A_PLAN}`);
}
