import { isDeepStrictEqual } from 'node:util';
import { attributeOf, remove } from '../../../hcl/edit/body.ts';
import type { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { argument, literalText, operand, sourceOf } from '../../../hcl/edit/source-text.ts';
import { parseExpression } from '../../../hcl/parse.ts';
import type { Expression } from '../../../hcl/syntax.ts';
import type { Json } from '../../../util/json.ts';
import { splice, type Splice } from '../../../util/span.ts';
import type { ResourceDraft } from '../resource-draft.ts';
import { inputNameOf, referenceNameOf } from '../inputs/names.ts';
import { sitesIn } from '../site.ts';
import { possibleValues, valueByDefault } from './possible.ts';

/** An expression's source, ready for each place where it may go. */
export interface Source {
  operand: string;
  argument: string;
  /** Some instance has it null, or a default or an optional attribute makes it so. */
  mayBeNull: boolean;
  /** No guest has its value yet, so blanks that say nothing need not be kept. */
  isUnused?: boolean;
}

/** How the values of an attribute are spelled in the target. */
export interface Conversion {
  /** `null` stands for leaving the attribute out. */
  value: (old: Json) => Json;
  /** The same in HCL, plainest first. The first that is right for every known value is used; the last must be right for any. */
  expressions: (old: Source) => string[];
  /** An expression whose known values need no converting is left as it is. */
  onlyIfNeeded?: boolean;
  /** What a local value for the result is called, given the name of what it is made from. */
  local?: (input: string) => string;
}

export const sourceFor = (text: string, mayBeNull = false): Source => ({
  operand: operand(text),
  argument: argument(text),
  mayBeNull,
});

/** For spellings that fail on null. */
export const orNull = ({ mayBeNull }: Source, spellings: string[]): string[] =>
  mayBeNull ? spellings.map((text) => `try(${text}, null)`) : spellings;

/** Of `x == null ? null : file(x)`, only the result that is no literal needs a function around it. */
export function inChosenResult(conversion: Conversion): Conversion {
  function expressions(old: Source): string[] {
    const choice = parseExpression(old.argument);
    const results = choice.kind === 'conditional' ? [choice.whenTrue, choice.whenFalse] : [];
    const fixed = results.find((result) => result.kind === 'literal');
    const other = results.find((result) => result !== fixed);
    if (!fixed || !other || other.kind === 'literal') return conversion.expressions(old);
    const inner = sourceFor(sourceOf(old.argument, other), old.mayBeNull && fixed.value !== null);
    const edits = (text: string): Splice[] => [
      { ...fixed, text: literalText(fixed.value === null ? null : conversion.value(fixed.value)) },
      { ...other, text },
    ];
    return expressions(inner).map((text) => splice(old.argument, edits(text)));
  }
  return { ...conversion, expressions };
}

/** An attribute's value at each site, or nothing where it is unknown. What must hold for all sites asks this. */
export function allValues(resource: ResourceDraft, body: DraftBlock, name: string): (Json | undefined)[] {
  return sitesIn(resource.sites, body).map((site) => site.value(name));
}

/** The values that an attribute is known to have, at any site. */
export function knownValues(resource: ResourceDraft, body: DraftBlock, name: string): Json[] {
  return allValues(resource, body, name).filter((value) => value !== undefined);
}

/** `cond ? 1 : 0` has its two results converted where they stand. */
function convertBranches(text: string, expression: Expression, convert: Conversion['value']): string | undefined {
  if (expression.kind !== 'conditional') return undefined;
  const { whenTrue, whenFalse } = expression;
  if (whenTrue.kind !== 'literal' || whenFalse.kind !== 'literal') return undefined;
  const [condition, yes, no] = [
    sourceOf(text, expression.condition),
    convert(whenTrue.value),
    convert(whenFalse.value),
  ];
  if (yes === whenTrue.value && no === whenFalse.value) return text;
  if (yes === true && no === false) return condition;
  return yes === false && no === true
    ? `!${operand(condition)}`
    : `${condition} ? ${literalText(yes)} : ${literalText(no)}`;
}

function convertedText(
  resource: ResourceDraft,
  body: DraftBlock,
  { name, text, expression }: DraftAttribute,
  conversion: Conversion,
): string {
  const sites = sitesIn(resource.sites, body);
  const known = sites.flatMap((site) => {
    const value = site.value(name);
    return value === undefined ? [] : [{ evaluate: (other: string) => site.evaluate(other), value }];
  });
  // A dynamic block that is never made has no site, but its inputs have defaults all the same.
  const around = sites.length > 0 ? sites : resource.sites;
  const candidates = conversion.expressions({
    ...sourceFor(text, possibleValues(around, text).includes(null)),
    isUnused: !around.some((site) => site.instance),
  });
  const gives = (candidate: string, { evaluate, value }: (typeof known)[number]): boolean =>
    isDeepStrictEqual(evaluate(candidate), conversion.value(value));
  const byDefault = { evaluate: (other: string) => valueByDefault(around, other), value: valueByDefault(around, text) };
  if (byDefault.value !== undefined && gives(candidates.at(-1) ?? text, { ...byDefault, value: byDefault.value }))
    known.push({ ...byDefault, value: byDefault.value });

  // Terraform itself turns "40" into 40.
  const isFine = ({ value }: (typeof known)[number]): boolean => {
    const converted = conversion.value(value);
    return isDeepStrictEqual(value, converted) || (typeof converted === 'number' && value === String(converted));
  };
  if (conversion.onlyIfNeeded && known.every(isFine)) return text;
  // Values that are all null, or that a guest hides, say too little about the expression's type.
  const isHidden = sites.some((site) => site.instance && site.value(name) === undefined);
  const telling = !isHidden && known.some(({ value }) => value !== null);
  const isRight = (candidate: string): boolean => known.every((each) => gives(candidate, each));
  return (
    convertBranches(text, expression, conversion.value) ??
    (telling ? candidates.find(isRight) : undefined) ??
    candidates.at(-1) ??
    text
  );
}

const callsIn = (text: string): number => text.match(/\w\((?<!\btry\()/g)?.length ?? 0;

/** Respells an attribute's value: a literal in place, an input where it is written, and failing that by an expression. */
export function convertAttribute(
  resource: ResourceDraft,
  body: DraftBlock,
  name: string,
  conversion: Conversion,
): void {
  const attribute = attributeOf(body, name);
  if (!attribute) return;
  const { expression } = attribute;
  if (expression.kind !== 'literal') {
    const text = convertedText(resource, body, attribute, conversion);
    const isSwitch = convertBranches(attribute.text, expression, conversion.value) !== undefined;
    if (text === attribute.text || (!isSwitch && resource.inputs.convert(body, name, conversion.value))) return;
    // Within one provider, a second run must still see that the expression was converted.
    const isMove = resource.source.provider !== resource.target.provider;
    const isLong = callsIn(text) - callsIn(attribute.text) > 1;
    const own = inputNameOf(resource, body, name);
    const local = conversion.local?.(referenceNameOf(attribute.text) ?? own) ?? own;
    attribute.text = isMove && isLong ? resource.inputs.local(body, local, text) : text;
  } else if (expression.value !== null) {
    const converted = conversion.value(expression.value);
    if (converted === null) remove(body, attribute);
    else if (converted !== expression.value) attribute.text = literalText(converted);
  }
}

/** 0 and 1, also as strings, to a bool. */
export const FLAG_TO_BOOL: Conversion = {
  value: (flag) => Number(flag) === 1,
  expressions: (flag) => [`${flag.operand} == 1`, `tonumber(${flag.argument}) == 1`],
};

/** A value that meant "not set" to one release, and that the target refuses or sends. */
export function placeholderToNull(placeholder: string | number): Conversion {
  const unless = (left: string, old: Source): string =>
    `${left} == ${literalText(placeholder)} ? null : ${old.operand}`;
  return {
    value: (old) => (typeof old !== 'object' && String(old) === String(placeholder) ? null : old),
    // A number may come as a string, and `==` does not convert.
    expressions: (old) => [
      unless(old.operand, old),
      ...(typeof placeholder === 'number' ? [unless(`tonumber(${old.argument})`, old)] : []),
    ],
  };
}
