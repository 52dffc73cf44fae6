import { InputError } from '../../util/errors.ts';

/** Until `init` has run, nothing tells where the state is. */
export class UnsettledBackend extends InputError {}

/** Only Terragrunt knows a unit's backend. */
export class UnreadUnit extends UnsettledBackend {}
