import { attributeOf } from '../../hcl/edit/body.ts';
import type { Fields } from '../../providers/fields.ts';
import { type AttributePath, dottedPath } from '../../util/attribute-path.ts';
import { isJsonObject, isZero, type Json } from '../../util/json.ts';
import { isSecretName, MASK } from '../../util/secrets.ts';
import type { DriftedValue } from '../engine/report.ts';
import type { Instance } from '../engine/route.ts';
import type { Site } from '../engine/site.ts';
import { hidesSecret } from '../engine/values/match-attribute.ts';
import type { Difference } from './differences.ts';
import { providerFieldsOf } from './fields.ts';

function isWorthShowing(value: Json | undefined, dotted: string, fields: Fields): boolean {
  const { role, computed, option, identifies } = fields.at(dotted) ?? {};
  if (role === 'read-only' || role === 'action' || (computed && option === 'volume') || value === null) return false;
  const usual = fields.defaultAt(dotted);
  if (identifies && typeof value !== 'boolean' && value !== '') return true;
  return value !== usual && !(isZero(value) && isZero(usual));
}

/** `site` is the block of the HCL around the value, if there is one. */
function reduced(value: Json | undefined, path: AttributePath, site: Site | undefined, fields: Fields): Json {
  const name = String(path.findLast((step) => typeof step === 'string'));
  if (isJsonObject(value) && typeof path.at(-1) === 'number') {
    const own = site?.children(name)?.[Number(path.at(-1))];
    const said = Object.entries(value).filter(([key, inner]) =>
      isWorthShowing(inner, dottedPath([...path, key]), fields),
    );
    return Object.fromEntries(said.map(([key, inner]) => [key, reduced(inner, [...path, key], own, fields)]));
  }
  if (Array.isArray(value) && value.some(isJsonObject))
    return value.map((block, at) => reduced(block, [...path, at], site, fields));
  const written = site && attributeOf(site.body, name);
  const isSecret = isSecretName(name) || hidesSecret(name, value) || (written && site.isSensitive(written.text));
  return isSecret && !isZero(value) ? MASK : (value ?? null);
}

/** One side of a difference for a report: without secrets, and a block without its defaults. */
export const shownSide = (difference: Difference, side: 'hcl' | 'guest' | 'state', instance: Instance): Json =>
  reduced(difference[side], difference.path, difference.site, providerFieldsOf(instance));

export function subjectOf({
  address,
  root,
  workspace,
}: Instance): Pick<DriftedValue, 'address' | 'root' | 'workspace'> {
  return { address, ...(root && { root }), ...(workspace !== 'default' && { workspace }) };
}
