import { isDeepStrictEqual } from 'node:util';
import { annotate, attributeOf, remove, setAttribute } from '../../../hcl/edit/body.ts';
import type { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { literalText } from '../../../hcl/edit/source-text.ts';
import { variablesIn } from '../../../hcl/walk.ts';
import type { AttributeSchema } from '../../../providers/schema.ts';
import { convertTo } from '../../../providers/schema-fit.ts';
import { formatPath } from '../../../util/attribute-path.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../util/json.ts';
import { currentMasker } from '../../../util/masker.ts';
import { shapedSecrets, suspectedSecrets } from '../../../util/secret-shapes.ts';
import { isSecretName, MASK } from '../../../util/secrets.ts';
import { isUnset } from '../state/conform.ts';
import { isImported } from '../imported.ts';
import type { Want } from '../inputs/change.ts';
import { inputNameOf } from '../inputs/names.ts';
import type { ResourceDraft } from '../resource-draft.ts';
import type { Instance } from '../route.ts';
import type { Site } from '../site.ts';
import type { Field } from './fields.ts';
import { expressionFor } from './lookup.ts';

/** A block of the HCL at one site, and what the provider will store for it. */
export interface Pair {
  site: Site;
  stored: JsonObject;
}

export interface Match {
  resource: ResourceDraft;
  /** Called for each value that is taken over from a guest. */
  record: (instance: Instance | undefined, what: string) => void;
  /** All that the inputs get wrong. One edit may put several right. */
  others: Want[];
}

export interface AttributeMatch {
  name: string;
  schema: AttributeSchema;
  field: Field;
  body: DraftBlock;
  /** The block was added by this migration, so nothing in it is the user's. */
  isNew: boolean;
}

/** Unlike a public key, these must not get into version control. */
const SECRET_NAME = /password|secret|token|private_key/;
const MAX_SHOWN_LENGTH = 40;
/** Settings that take any text, under their names in either provider, and what people call them. */
const FREE_TEXT = new Map([
  ['desc', 'Notes'],
  ['description', 'Notes'],
  ['comment', 'comment'],
  ['args', 'args'],
  ['kvm_arguments', 'args'],
]);

/** Whether a value that nothing marks as sensitive may hold a secret all the same. */
export function hidesSecret(name: string, value: Json | undefined): boolean {
  if (isJsonObject(value))
    return Object.entries(value).some(([key, inner]) => isSecretName(key) || hidesSecret(key, inner));
  if (Array.isArray(value)) return value.some((inner) => hidesSecret(name, inner));
  if (typeof value !== 'string') return false;
  if (!FREE_TEXT.has(name)) return shapedSecrets(value).length > 0;
  return suspectedSecrets(value).length > 0 || currentMasker().knownIn(value).length > 0;
}

/** Whether a plan shows no change for these two values. One that is not known agrees with any. */
export function agrees(
  { schema, field, isNew }: Pick<AttributeMatch, 'schema' | 'field' | 'isNew'>,
  declared: Json | undefined,
  stored: Json | undefined,
): boolean {
  if (declared === undefined || stored === undefined) return true;
  if (declared === null && schema.required) return false;
  if (declared === null && (schema.computed || field.keptIfOmitted) && !(isNew && field.alwaysWritten)) return true;
  const value = convertTo(schema.type, declared ?? field.default ?? null);
  if (value === undefined) return false;
  if (isUnset(value) && isUnset(stored)) return true;
  return isDeepStrictEqual(value, stored) || (field.same?.(value ?? '', stored ?? '') ?? false);
}

function fitsAll(attribute: AttributeMatch, pairs: Pair[], text: string): boolean {
  return pairs.every(({ site, stored }) => {
    const value = site.evaluate(text);
    return value !== undefined && agrees(attribute, value, stored[attribute.name]);
  });
}

export function shown(name: string, value: Json | undefined): string {
  if (isSecretName(name) || hidesSecret(name, value)) return MASK;
  const text = literalText(value);
  return text.length <= MAX_SHOWN_LENGTH && !text.includes('\n') ? text : '…';
}

function refusal(
  { name, schema, field }: AttributeMatch,
  wrong: Pair[],
  current: DraftAttribute | undefined,
): string | undefined {
  // Nothing was ever applied to an imported guest.
  if (field.unapplied && !wrong.every(({ site }) => site.instance && isImported(site.instance))) return field.unapplied;
  if (schema.sensitive || SECRET_NAME.test(name) || (current && wrong[0]?.site.isSensitive(current.text)))
    return 'It is sensitive, so it is not written into HCL. Give it the value that the guest has.';
  if (!wrong.some(({ stored }) => hidesSecret(name, stored[name]))) return undefined;
  return (
    `There may be a secret in the guest's ${FREE_TEXT.get(name) ?? name}, so tfpx does not copy that into HCL. ` +
    'Take the secret out in Proxmox and read the guest again, or give the argument that value from a sensitive variable, ' +
    'or add the argument to ignore_changes.'
  );
}

/** An expression that has the right values already, and leaves none of the attribute's inputs dead. */
function alikeOf({ resource }: Match, attribute: AttributeMatch, pairs: Pair[]): string | undefined {
  const { name, field, body, isNew } = attribute;
  const inputs = (!isNew && attributeOf(body, name)?.text.match(/\b(var|local|value)\.[\w-]+/g)) || [];
  return field
    .like?.(resource, body)
    .find((text) => inputs.every((input) => text.includes(input)) && fitsAll(attribute, pairs, text));
}

/** What the attribute must say for a guest: `null` where leaving it out says the same. */
function valueFor(attribute: AttributeMatch, { stored }: Pair): Json {
  const value = stored[attribute.name] ?? null;
  return isUnset(value) && agrees(attribute, null, value) && typeof value !== 'boolean' ? null : value;
}

const isRight = (attribute: AttributeMatch, { site, stored }: Pair): boolean =>
  agrees(attribute, site.value(attribute.name), stored[attribute.name]);

/** The values that an attribute's inputs would have to give it. */
export function wantsOf(attribute: AttributeMatch, pairs: Pair[]): Want[] {
  const current = attributeOf(attribute.body, attribute.name);
  if (!current || variablesIn(current.expression).length === 0) return [];
  return pairs
    .filter((pair) => !isRight(attribute, pair))
    .map((pair) => ({
      site: pair.site,
      attribute: current,
      value: valueFor(attribute, pair),
      isMet: () => pair.site.value(attribute.name) !== undefined && isRight(attribute, pair),
    }));
}

/** Returns a way out, if it cannot write a value. `places` gets where each went, if that is outside the block. */
function write(
  match: Match,
  attribute: AttributeMatch,
  pairs: Pair[],
  wrong: Pair[],
  places: Map<Site, string>,
): string | undefined {
  const { name, field, body } = attribute;
  const current = attributeOf(body, name);
  const fits = (text: string): boolean => fitsAll(attribute, pairs, text);
  const isLiteral = current?.expression.kind === 'literal';
  if (isLiteral && fits('null') && pairs.every(({ stored }) => isUnset(stored[name]))) {
    remove(body, current);
    return undefined;
  }
  const keepsInputs = current && !isLiteral;
  const alike = alikeOf(match, attribute, pairs);
  const forgottenVarFile = wrong.map(({ site }) => site.instance?.forgottenVarFile).find(Boolean);
  if (!alike && keepsInputs && forgottenVarFile)
    return `Its inputs may be in ${forgottenVarFile}. Pass that with --var-file, or correct the value.`;
  const wants = alike || attribute.isNew ? [] : wantsOf(attribute, wrong);
  for (const [{ site }, outcome] of wants.length > 0 ? match.resource.inputs.change(wants, match.others) : []) {
    if ('wayOut' in outcome) return outcome.wayOut;
    places.set(site, outcome.written);
  }
  const left = new Set(wrong.filter((pair) => !isRight(attribute, pair)));
  if (left.size === 0) return undefined;
  const keepsOthers = field.keepsOthers && left.size < pairs.length && !attribute.isNew;
  const choices = pairs.map((pair) =>
    (keepsInputs || keepsOthers) && !left.has(pair)
      ? { site: pair.site }
      : { site: pair.site, value: valueFor(attribute, pair) },
  );
  const text =
    alike ??
    expressionFor(match.resource, choices, {
      name,
      input: inputNameOf(match.resource, body, name),
      current: current?.text ?? (keepsOthers ? 'null' : undefined),
      usual: isLiteral ? pairs[0]?.site.value(name) : field.default,
      isOwn:
        !attribute.isNew &&
        !field.remark &&
        !attribute.schema.required &&
        !field.isImplied?.(choices[0]?.value ?? null),
    });
  if (text === undefined)
    return 'The instances differ, and no input of the block tells them apart. Make it an input of the module, and give each instance its own value.';
  if (text === 'null') return void remove(body, current);

  const old = current?.text;
  const anchor = field.after?.map((other) => attributeOf(body, other)).find(Boolean);
  const written = setAttribute(body, name, text, anchor);
  if (old === undefined && field.remark && (alike || !field.like)) annotate(written, field.remark);
  if (
    old !== undefined &&
    !alike &&
    !attribute.isNew &&
    !text.includes(old.replace(/"$/, '')) &&
    !/\b(var|value)\./.test(isLiteral ? text : '') &&
    !old.includes('\n')
  )
    annotate(written, `as in Proxmox; was ${old}`);
  return undefined;
}

/** Makes one attribute say what each guest has, wherever the next plan would show a change. */
export function matchAttribute(match: Match, attribute: AttributeMatch, pairs: Pair[]): void {
  const { name, body, isNew } = attribute;
  const { resource } = match;
  const wrong = pairs.filter(
    ({ site, stored }) =>
      !agrees(attribute, site.value(name), stored[name]) && (isNew || !resource.ignores([...site.path, name])),
  );
  const [first] = wrong;
  if (!first) return;

  const current = attributeOf(body, name);
  const described = wrong.map(({ site, stored }) => {
    const show = (value: Json | undefined): string =>
      current && site.isSensitive(current.text) ? MASK : shown(name, value);
    const was = isNew || site.value(name) === null ? '' : ` (the HCL said ${show(site.value(name))})`;
    return {
      site,
      what: `${formatPath([...site.path, name])} = ${show(stored[name])}${was}`,
    };
  });
  // Another spelling of the same inputs gives no secret away.
  const isRespelled = alikeOf(match, attribute, pairs) !== undefined;
  const places = new Map<Site, string>();
  const wayOut =
    (isRespelled ? undefined : refusal(attribute, wrong, current)) ?? write(match, attribute, pairs, wrong, places);
  if (!wayOut) {
    if (!isNew)
      for (const { site, what } of described)
        match.record(site.instance, places.has(site) ? `${what}, written at ${places.get(site)}` : what);
    return;
  }
  const path = formatPath([...first.site.path, name]);
  resource.refuse({
    at: current ?? body,
    instance: first.site.instance,
    path,
    message: `${path} in the HCL is not what the guest has.`,
    help: wayOut,
  });
}
