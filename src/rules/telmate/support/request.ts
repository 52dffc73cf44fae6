import { UNKNOWN_TEXT } from '../../../terraform/marks.ts';
import { Fields } from '../../../providers/fields.ts';
import type { Release } from '../../../providers/releases.ts';
import { telmateFields } from '../../../providers/telmate/fields.ts';
import { configuredValue, wholeValue } from '../../../providers/telmate/plan-text.ts';
import { guestOf } from '../../../pve/config.ts';
import type { Guest } from '../../../pve/guest.ts';
import { isZero, textIn, type Json } from '../../../util/json.ts';
import { oncePer, oncePerValue } from '../../../util/memo.ts';
import type { ProviderChange } from '../../change.ts';
import type { ConfiguredResource } from '../../config-contract.ts';

/** The whole guest that a plan or a resource block asks for. It lets one check serve both linters. */
export class Request {
  readonly fields: Fields;

  constructor(
    readonly type: string,
    readonly release: Release,
    /** A top-level attribute, with `UNKNOWN_TEXT` for what cannot be told. */
    readonly value: (name: string) => Json | undefined,
  ) {
    this.fields = telmateFields(type, release);
  }

  /** Whether an attribute has a value, known or not. */
  sets(name: string): boolean {
    return !isZero(this.value(name));
  }

  /** A string that is set and known. */
  text(name: string): string | undefined {
    const value = this.value(name);
    return value === UNKNOWN_TEXT ? undefined : textIn(value);
  }

  get isClone(): boolean {
    return this.sets('clone') || this.sets('clone_id');
  }

  /** The part of the guest that an attribute belongs to, unless it is not known which devices that has. */
  readonly guest = oncePerValue((attribute: string): Guest | undefined => {
    const parts = this.fields.partsOf(attribute);
    const names = parts.flatMap(({ attributes }) => attributes);
    const values = Object.fromEntries(names.map((name) => [name, this.value(name) ?? null]));
    if (names.some((name) => this.fields.hidesLayout(values[name], name))) return undefined;
    return guestOf(this.fields.read(values, 'planned', parts));
  });
}

export const requestOf = oncePer(
  (change: ProviderChange) => new Request(change.type, change.release, (name) => wholeValue(change, name)),
);

export const requestOfBlock = oncePer(
  (resource: ConfiguredResource) =>
    new Request(resource.type, resource.release, (name) => configuredValue(resource, name)),
);
