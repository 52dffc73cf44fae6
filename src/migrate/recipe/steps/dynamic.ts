// An attribute of dynamic type converts nothing, and a plan compares its type too. So the state gets the type that an
// object or a tuple of the old elements has, and the HCL is made to give exactly that.
import { attributeOf } from '../../../hcl/edit/body.ts';
import { argument, sourceOf } from '../../../hcl/edit/source-text.ts';
import { unwrapped } from '../../../hcl/evaluate.ts';
import { parseExpression } from '../../../hcl/parse.ts';
import type { Scope } from '../../../hcl/scope.ts';
import { declaredTypeOf, isCollection, UNKNOWN, type Value } from '../../../hcl/value.ts';
import { valueAt } from '../../../util/attribute-path.ts';
import { isJsonObject, type Json } from '../../../util/json.ts';
import { splice } from '../../../util/span.ts';
import { Formula } from '../formula.ts';
import { valuesOf } from '../holders.ts';
import { placeOf } from '../paths.ts';
import { type RecipeStep, Refusal } from '../recipe.ts';
import { isWrapped, unlessNull } from './change.ts';

const GIVES_STRING =
  /^((file)?(md5|sha\d+|base64\w*)|file|templatefile|join|format|jsonencode|yamlencode|timestamp|plantimestamp|uuid)$/;

/** `kind` is `list` or `map`, or nothing for a primitive. */
export function dynamicStep(id: string, path: string[], element: string, kind: string | undefined): RecipeStep {
  const { parent, name, dotted } = placeOf(path);
  const isElement = (value: Value | Json | undefined): boolean => typeof value === element.replace('bool', 'boolean');
  const fits = (value: Json | undefined): boolean => value === null || isElement(value);
  const allAre = (values: Value[], test: (value: Value) => boolean): boolean => values.length > 0 && values.every(test);

  function typeOf(value: Json): Json | undefined {
    if (!kind) return fits(value) ? element : undefined;
    if (kind === 'list')
      return Array.isArray(value) && value.every(fits) ? ['tuple', value.map(() => element)] : undefined;
    if (!isJsonObject(value) || !Object.values(value).every(fits)) return undefined;
    return ['object', Object.fromEntries(Object.keys(value).map((key) => [key, element]))];
  }

  function elementText(text: string, scopes: Scope[]): string {
    const expression = unwrapped(parseExpression(text));
    const called = expression.kind === 'call' ? expression.name : '';
    const isString = expression.kind === 'template' || GIVES_STRING.test(called);
    const isSure =
      called === `to${element}` ||
      (isString && element === 'string') ||
      allAre(valuesOf(text, expression.kind === 'literal' ? [{}] : scopes), isElement);
    return isSure ? text : `to${element}(${argument(text)})`;
  }

  function formsOf(text: string): [plain: string, guarded: string] {
    const loop =
      kind === 'map'
        ? `{ for key, item in ${argument(text)} : key => to${element}(item) }`
        : `[for item in ${argument(text)} : to${element}(item)]`;
    return [loop, unlessNull(text, loop)];
  }

  function typedText(text: string, scopes: Scope[]): string {
    const expression = parseExpression(text);
    if (text === 'null') return text;
    if (!kind) return elementText(text, scopes);
    if (expression.kind === 'object' || expression.kind === 'tuple') {
      const parts = expression.kind === 'object' ? expression.entries.map(({ value }) => value) : expression.elements;
      return splice(
        text,
        parts.map((part) => ({ ...part, text: elementText(sourceOf(text, part), scopes) })),
      );
    }
    const values = valuesOf(text, scopes);
    const isRight = (value: Value): boolean =>
      isCollection(value) && !declaredTypeOf(value) && Object.values(value).every(isElement);
    if (isWrapped(text, formsOf) || allAre(values, isRight)) return text;
    const mayBeNull =
      values.includes(null) || (expression.kind === 'traversal' && !allAre(values, (value) => value !== UNKNOWN));
    return formsOf(text)[mayBeNull ? 1 : 0];
  }

  return {
    id,
    path,
    parent,
    inState(holder) {
      const value = valueAt(holder, [name]) ?? null;
      if (value === null) return holder;
      const type = typeOf(value);
      if (type !== undefined) return { ...holder, [name]: { value, type } };
      if (isJsonObject(value) && Object.keys(value).sort().join() === 'type,value') return holder;
      throw new Refusal(`The value of ${dotted} is not of the type that the step names.`, 'Correct its "from".');
    },
    inHcl({ body, scopes }) {
      const attribute = attributeOf(body, name);
      if (attribute) attribute.text = typedText(attribute.text, scopes);
    },
    reading: kind ? { wholeBack: new Formula(`to${kind}(value)`) } : undefined,
    makesObject: kind === 'map',
    isEncoding: true,
  };
}
