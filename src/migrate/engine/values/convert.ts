import { isDeepStrictEqual } from 'node:util';
import { attributeOf, remove } from '../../../hcl/edit/body.ts';
import type { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { argument, literalText, operand, sourceOf } from '../../../hcl/edit/source-text.ts';
import type { Expression } from '../../../hcl/syntax.ts';
import type { Json } from '../../../util/json.ts';
import type { ResourceDraft } from '../resource-draft.ts';
import { sitesIn } from '../site.ts';

/** An expression's source, ready for each place where it may go. */
export interface Source {
  operand: string;
  argument: string;
}

/** How the values of an attribute are spelled in the target. */
export interface Conversion {
  /** `null` stands for leaving the attribute out. */
  value: (old: Json) => Json;
  /** The same in HCL, plainest first. The first that is right for every known value is used; the last must be right for any. */
  expressions: (old: Source) => string[];
  /** An expression whose known values need no converting is left as it is. */
  onlyIfNeeded?: boolean;
}

export const sourceFor = (text: string): Source => ({ operand: operand(text), argument: argument(text) });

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
    return value === undefined ? [] : [{ site, value, converted: conversion.value(value) }];
  });
  if (conversion.onlyIfNeeded && known.every(({ value, converted }) => isDeepStrictEqual(value, converted)))
    return text;
  const candidates = conversion.expressions(sourceFor(text));
  // Values that are all null, or that some instance hides, say too little about the expression's type.
  const telling = known.length === sites.length && known.some(({ value }) => value !== null);
  const isRight = (candidate: string): boolean =>
    known.every(({ site, converted }) => isDeepStrictEqual(site.evaluate(candidate), converted));
  return (
    convertBranches(text, expression, conversion.value) ??
    (telling ? candidates.find(isRight) : undefined) ??
    candidates.at(-1) ??
    text
  );
}

/** Respells an attribute's value. A literal stays a literal, and an expression keeps its inputs. */
export function convertAttribute(
  resource: ResourceDraft,
  body: DraftBlock,
  name: string,
  conversion: Conversion,
): void {
  const attribute = attributeOf(body, name);
  if (!attribute) return;
  const { expression } = attribute;
  if (expression.kind !== 'literal') attribute.text = convertedText(resource, body, attribute, conversion);
  else if (expression.value !== null) {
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
