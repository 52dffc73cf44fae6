import { InputError } from '../../util/errors.ts';

/** Until `init` has run, nothing tells where the state is. */
export class UnsettledBackend extends InputError {}

/** Only Terragrunt knows a unit's backend. */
export class TerragruntUnit extends UnsettledBackend {}

export const TERRAGRUNT_ROUTE =
  "Upgrade a copy of the unit's module, with the output of `terragrunt state pull` as its terraform.tfstate and the unit's inputs as its terraform.tfvars. Then move those two out, point `source` at the copy, and run `terragrunt init -upgrade` and `terragrunt state push`. docs/safety.md has the commands.";
