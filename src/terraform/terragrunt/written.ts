// Finds where something is written in a Terragrunt file, as far as its syntax tells.
import { evaluate } from '../../hcl/evaluate.ts';
import { parseFile } from '../../hcl/parse.ts';
import type { Sources } from '../../hcl/sources.ts';
import type { Expression, SourceFile } from '../../hcl/syntax.ts';
import { argumentsWithin, attributesOf, blocksOf, childrenOf } from '../../hcl/walk.ts';
import { unlessRefused } from '../../util/errors.ts';
import { stringIn } from '../../util/json.ts';

/** Nothing for JSON, or for a file that cannot be read. Needs `initParser`. */
export function parsedFile(path: string | undefined, sources: Sources): SourceFile | undefined {
  if (path === undefined || path.endsWith('.json')) return undefined;
  return unlessRefused(() => {
    const text = sources.read(path);
    return text === undefined ? undefined : parseFile(path, text);
  });
}

export const nodesIn = (expression: Expression): Expression[] => [
  expression,
  ...childrenOf(expression).flatMap(nodesIn),
];

export const keyOf = ({ key }: { key: Expression }): string | undefined => stringIn(evaluate(key, {}));

/** The first two names of a reference, such as `local.size`. */
export function referenceOf(expression: Expression): string | undefined {
  if (expression.kind !== 'traversal' || expression.source.kind !== 'variable') return undefined;
  const [step] = expression.steps;
  return step?.kind === 'attribute' ? `${expression.source.name}.${step.name}` : undefined;
}

/** What `local.x` stands for, if the file has no other use for it. An edit there then changes nothing else. */
export function followed(expression: Expression, file: SourceFile): Expression {
  const reference = referenceOf(expression);
  if (expression.kind !== 'traversal' || expression.steps.length > 1 || !reference) return expression;
  const local = blocksOf(file.body, 'locals')
    .flatMap(attributesOf)
    .find(({ name }) => `local.${name}` === reference);
  const uses = argumentsWithin(file.body)
    .flatMap(nodesIn)
    .filter((node) => referenceOf(node) === reference);
  return local && uses.length === 1 ? followed(local.expression, file) : expression;
}
