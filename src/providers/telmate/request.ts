import { guestOf } from '../../pve/config.ts';
import type { Guest } from '../../pve/guest.ts';
import { UNKNOWN_TEXT } from '../../terraform/marks.ts';
import { isZero, objectsIn, textIn, type Json, type JsonObject } from '../../util/json.ts';
import { oncePerValue } from '../../util/memo.ts';
import type { Fields } from '../fields.ts';
import type { Release } from '../releases.ts';
import { telmateFields } from './fields.ts';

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

  blocks(name: string): JsonObject[] {
    return objectsIn(this.value(name));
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
