import { isDeepStrictEqual } from 'node:util';
import { attributeOf, blocksOf } from '../../../hcl/edit/body.ts';
import { literalText, operand, sourceOf } from '../../../hcl/edit/source-text.ts';
import { parseExpression } from '../../../hcl/parse.ts';
import { toJson } from '../../../hcl/value.ts';
import { valueAt } from '../../../util/attribute-path.ts';
import type { Json, JsonObject } from '../../../util/json.ts';
import { type Formula, partsOf } from '../formula.ts';
import { valuesOf } from '../holders.ts';
import { placeOf } from '../paths.ts';
import { type Holder, type RecipeStep, Refusal } from '../recipe.ts';

export interface Change {
  to: Formula;
  /** Which values change. By default, all but null. */
  when?: Formula;
  back?: Formula;
  /** `when` only tells the old type from the new one, so no expression needs it. */
  isOfType?: boolean;
  /** Terraform converts the value of an expression by itself. */
  isImplicit?: boolean;
  /** An empty string becomes null, as the plugin SDK stores one for what is not set. */
  unsetsEmpty?: boolean;
}

export const unlessNull = (text: string, result: string): string => `${operand(text)} == null ? null : ${result}`;

/** Whether `text` is what one of `forms` makes of a part of it. */
export function isWrapped(text: string, forms: (inner: string) => string[]): boolean {
  const [, ...parts] = partsOf(parseExpression(text));
  return parts.some((part) => forms(sourceOf(text, part)).includes(text));
}

/** A value that is written out. One with a comment in it is kept as it stands. */
function isLiteral(text: string): boolean {
  const parts = partsOf(parseExpression(text));
  const hasComment = parts.length > 1 && /#|\/[/*]/.test(text.replace(/"(?:\\.|[^"\\])*"/g, ''));
  return !hasComment && parts.every(({ kind }) => ['literal', 'tuple', 'object', 'unary'].includes(kind));
}

/** Gives an attribute another value: in state and for a literal the value itself, and else an expression for it. */
export function changeStep(
  id: string,
  path: string[],
  { to, when, back, isOfType, isImplicit, unsetsEmpty }: Change,
): RecipeStep {
  const { parent, name, dotted } = placeOf(path);
  const failure = `The recipe's expression cannot be worked out for the value of ${dotted}.`;

  function convert(value: Json, self?: JsonObject): Json | undefined {
    if (unsetsEmpty && value === '') return null;
    const applies = when ? when.of(value, self) : value !== null;
    if (applies === true) return to.of(value, self);
    return applies === false || value === null ? value : undefined;
  }

  function formsOf(text: string): [always: string, guarded: string, conditional: string] {
    const always = to.around(text);
    const conditional =
      when && !isOfType ? `${operand(when.around(text))} ? ${operand(always)} : ${operand(text)}` : always;
    return [always, unlessNull(text, operand(conditional)), conditional];
  }

  /** Nothing if no expression gives each instance its new value. */
  function changedText(text: string, { scopes, runsOnce }: Holder): string | undefined {
    if (isLiteral(text)) {
      const [value] = valuesOf(text, [{}]).map(toJson);
      const result = value === undefined ? undefined : convert(value);
      if (result === undefined) return undefined;
      return isDeepStrictEqual(result, value) ? text : literalText(result);
    }
    if (isImplicit || (!runsOnce && isWrapped(text, formsOf))) return text;
    const values = valuesOf(text, scopes).map(toJson);
    const wanted = values.map((value) => (value === undefined ? undefined : convert(value)));
    if (values.some((value, at) => value !== undefined && wanted[at] === undefined)) return undefined;
    const isKnown = values.length > 0 && !values.includes(undefined);
    const isDone = isKnown && values.some((value) => value !== null) && isDeepStrictEqual(values, wanted);
    if (isDone && (!runsOnce || isOfType)) return text;

    const [always, guarded, conditional] = formsOf(text);
    const appliesToAll = isKnown && values.every((value) => value !== null && when?.of(value ?? null) !== false);
    const mayBeNull = isKnown ? values.includes(null) : parseExpression(text).kind !== 'template';
    const forms = appliesToAll ? [always] : mayBeNull && convert(null) === null ? [guarded] : [conditional];
    return forms.find((form) =>
      valuesOf(form, scopes).every(
        (value, at) => wanted[at] === undefined || isDeepStrictEqual(toJson(value), wanted[at]),
      ),
    );
  }

  return {
    id,
    path,
    parent,
    inState(holder, self) {
      const value = valueAt(holder, [name]) ?? null;
      const result = convert(value, self);
      if (result === undefined) throw new Refusal(failure, 'Correct the step, or leave such values out with "when".');
      return result === value ? holder : { ...holder, [name]: result };
    },
    inHcl(holder) {
      const [attribute, [block]] = [attributeOf(holder.body, name), blocksOf(holder.body, name)];
      if (block) {
        const help = 'Name an argument inside it, or put a toAttribute step before this one.';
        holder.refuse(block, { message: `${dotted} is a block, and the step changes a value.`, help });
      }
      if (!attribute) return;
      const text = changedText(attribute.text, holder);
      if (text !== undefined) attribute.text = text;
      else
        holder.refuse(attribute, {
          message: failure,
          help: 'Correct the step. Or edit the HCL by hand, and give the step "in": "state".',
        });
    },
    reading: back
      ? { back }
      : {
          refusal: `The recipe changes ${dotted}. Give that step a "back" that tells the old value, or "back": "value" to take the new one.`,
        },
  };
}
