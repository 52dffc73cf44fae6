import { isDeepStrictEqual } from 'node:util';
import type { DraftAttribute } from '../../../hcl/edit/draft.ts';
import type { ModuleNode } from '../../../hcl/module-tree.ts';
import type { Attribute, Block, Expression } from '../../../hcl/syntax.ts';
import { attributeOf, blocksOf, childrenOf, iteratorNameOf } from '../../../hcl/walk.ts';
import type { Json } from '../../../util/json.ts';
import type { Splice } from '../../../util/span.ts';
import type { Site } from '../site.ts';
import { typeText } from './add.ts';
import type { EditedRoots } from './edited-roots.ts';
import { type Flows, flowsInto, modulesOf, type ExpressionContext, Tracer } from './flows.ts';
import { changedUses, usesIn } from './uses.ts';
import { replacing, spliceAll } from './write.ts';

const isNullTest = (expression: Expression): boolean =>
  expression.kind === 'binary' &&
  [expression.left, expression.right].some((side) => side.kind === 'literal' && side.value === null);

/** Whether any other expression can read the same values, even one that no instance evaluates today. */
function hasOtherReader(edited: EditedRoots, own: Flows): boolean {
  const tracer = new Tracer(edited);
  const visit = (expression: Expression, at: ExpressionContext): void => {
    if (isNullTest(expression)) return;
    const isReference = ['traversal', 'variable', 'call'].includes(expression.kind);
    if (isReference && !own.references.has(expression)) tracer.follow(expression, [], at);
    const inner = expression.kind === 'for' ? tracer.inLoop(expression, at) : at;
    for (const child of childrenOf(expression)) visit(child, inner);
  };
  const visitBlock = (block: Block, node: ModuleNode, outer: ExpressionContext['names']): void => {
    const name = block.type === 'dynamic' ? iteratorNameOf(block) : 'each';
    const names = tracer.namesInside({ node, names: outer }, name, attributeOf(block, 'for_each'));
    for (const item of block.items) {
      if (item.kind === 'block') visitBlock(item, node, names);
      else if (item.expression.kind !== 'literal')
        visit(item.expression, { node, attribute: item, names: item.name === 'for_each' ? outer : names });
    }
  };
  const values = new Set(own.values.map(({ expression }) => expression));
  const isReader = (block: Block, node: ModuleNode): boolean => {
    visitBlock(block, node, new Map());
    return tracer.isCutShort || tracer.flows.values.splice(0).some(({ expression }) => values.has(expression));
  };
  return modulesOf(edited).some((node) =>
    node.module.files.some(({ body }) => blocksOf(body).some((block) => isReader(block, node))),
  );
}

/**
 * Gives every value that can reach an attribute another type where it is written, with the types and defaults on
 * the way. Gives one value before and after. Nothing is changed if a value is out of view, or has another use.
 */
export function convertInput(
  edited: EditedRoots,
  sites: Site[],
  attribute: DraftAttribute,
  convert: (old: Json) => Json,
): [Json, Json] | undefined {
  edited.open();
  const scope = sites.find((site) => site.scope.module)?.scope;
  const flows = scope && flowsInto(edited, attribute, scope);
  if (!flows || flows.isOpen || sites.some((site) => site.isSensitive(attribute.text))) return undefined;
  const values = flows.values
    .filter(({ expression }) => expression.value !== null)
    .map((written) => ({ ...written, value: convert(written.expression.value) }));
  const types = new Set(values.map(({ value }) => (value === null ? 'null' : typeText([value]))));
  const [[type], example] = [types, values.find(({ expression, value }) => typeof expression.value !== typeof value)];
  if (!example || !type || types.size > 1 || type === 'null' || hasOtherReader(edited, flows)) return undefined;

  const splices = [
    ...values.map((each): [Attribute, Splice] => [
      each.attribute,
      replacing(each.attribute, each.expression, each.value),
    ]),
    ...flows.types.map((each): [Attribute, Splice] => [each.attribute, { ...each.expression, text: type }]),
  ];
  const wanted = sites
    .map((site) => site.evaluate(attribute.text))
    .map((old) => (old === null || old === undefined ? old : convert(old)));
  const before = usesIn(edited.roots, { withOutputs: true });
  const isKept = edited.attempt(
    () => spliceAll(edited, splices),
    () =>
      sites.every((site, at) => isDeepStrictEqual(site.evaluate(attribute.text), wanted[at])) &&
      changedUses(before, usesIn(edited.roots, { withOutputs: true })).every((use) => use === attribute),
  );
  return isKept ? [example.expression.value, example.value] : undefined;
}
