// Which of HCL, state and guest has moved. The state is all that remembers the last apply.
import { isDeepStrictEqual } from 'node:util';
import { type Fields, plainText } from '../../../providers/fields.ts';
import { canonicalSetting } from '../../../pve/settings.ts';
import { parseSize } from '../../../pve/size.ts';
import { dottedPath } from '../../../util/attribute-path.ts';
import { isZero, type Json } from '../../../util/json.ts';
import type { DriftCause } from '../../engine/report.ts';
import type { Instance } from '../../engine/route.ts';
import type { Difference } from '../differences.ts';
import { providerFieldsOf } from '../fields.ts';
import { isMisread } from './misread.ts';

/**
 * Why a difference is taken into the HCL, or why it is left. In a `conflict` the HCL and the guest have both changed.
 * An `unapplied` value is an edit, or drift that a refresh has put into the state. An `edit` is about nothing that the guest has.
 */
export type Choice = DriftCause | 'conflict' | 'unapplied' | 'edit';

export const isTaken = (choice: Choice): choice is DriftCause => !['conflict', 'unapplied', 'edit'].includes(choice);

function meansSame(fields: Fields, dotted: string, one: Json | undefined, other: Json | undefined): boolean {
  if ((isZero(one) && isZero(other)) || isDeepStrictEqual(one, other)) return true;
  const { key, option, codec, same } = fields.at(dotted) ?? {};
  if (same?.(one ?? '', other ?? '')) return true;
  if (!key || option) return false;
  const [left, right] = [one, other].map((value) =>
    canonicalSetting(fields.kind, key, (codec?.toPve ?? plainText)(value)),
  );
  return left === right;
}

/** Whether the guest has something else than the state. */
export function hasMoved({ path, isBlock, guest, state }: Difference, instance: Instance): boolean {
  if (isBlock) return (guest === undefined) !== (state === undefined);
  return state !== undefined && !meansSame(providerFieldsOf(instance), dottedPath(path), state, guest);
}

export const isSilent = ({ isBlock, hcl, site, path }: Difference): boolean =>
  isBlock ? hcl === undefined : site.value(String(path.at(-1))) === null;

const bytesOf = (size: Json | undefined): number => parseSize(plainText(size), 'G') ?? NaN;

export function choose(difference: Difference, instance: Instance): Choice {
  const { path, isBlock, isApplied, hcl, guest, state } = difference;
  const [fields, dotted] = [providerFieldsOf(instance), dottedPath(path)];
  const field = fields.at(dotted);
  const isEdited = !isApplied && (isBlock || !meansSame(fields, dotted, hcl, state));
  if (isMisread(difference, instance)) return 'edit';
  const moved = hasMoved(difference, instance);
  if (moved && !isEdited) return 'changed';
  const isAboutGuest = (role = 'outside'): boolean => role === 'outside';
  if (!moved && !isAboutGuest((field ?? fields.firstIn(dotted))?.role)) return 'edit';
  if (isSilent(difference)) return 'undeclared';
  if (field?.option === 'size' && !field.key && bytesOf(hcl) < bytesOf(guest)) return 'larger';
  return moved ? 'conflict' : 'unapplied';
}
