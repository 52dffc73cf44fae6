import { argument, operand } from '../../hcl/edit/source-text.ts';
import { evaluate } from '../../hcl/evaluate.ts';
import { parseExpression } from '../../hcl/parse.ts';
import { bind } from '../../hcl/scope.ts';
import type { Expression } from '../../hcl/syntax.ts';
import { toJson, UNKNOWN, type Value } from '../../hcl/value.ts';
import { childrenOf } from '../../hcl/walk.ts';
import type { Json, JsonObject } from '../../util/json.ts';
import { splice, type Splice } from '../../util/span.ts';

/** A double holds every decimal of fifteen digits. A longer number in state may have been rounded as it was read. */
function asValue(json: Json | undefined): Value {
  if (typeof json === 'number') return /^-?[\d.]{1,15}$/.test(String(json)) ? json : UNKNOWN;
  if (typeof json !== 'object' || json === null) return json ?? null;
  if (Array.isArray(json)) return json.map(asValue);
  return Object.fromEntries(Object.entries(json).map(([key, inner]) => [key, asValue(inner)]));
}

/** An expression and all that it holds. */
export const partsOf = (expression: Expression): Expression[] => [
  expression,
  ...childrenOf(expression).flatMap(partsOf),
];

/** An HCL expression of `value`. It is worked out for the state, and written into the HCL around another. */
export class Formula {
  readonly expression: Expression;

  constructor(readonly text: string) {
    this.expression = parseExpression(text);
  }

  /** Nothing if Terraform would refuse it, or tfpx cannot work it out. */
  of(value: Json, self: JsonObject = {}): Json | undefined {
    const scope = bind({}, 'value', asValue(value));
    return toJson(evaluate(this.expression, this.text.includes('self') ? bind(scope, 'self', asValue(self)) : scope));
  }

  /** Its source, with the expression `text` for `value`. */
  around(text: string): string {
    const uses = (expression: Expression, outer?: Expression): Splice[] => {
      if (expression.kind !== 'variable') return childrenOf(expression).flatMap((inner) => uses(inner, expression));
      const standsAlone = !outer || ['call', 'tuple', 'template', 'parentheses'].includes(outer.kind);
      return expression.name === 'value' ? [{ ...expression, text: standsAlone ? argument(text) : operand(text) }] : [];
    };
    return splice(this.text, uses(this.expression));
  }
}
