import type { Expression, ForClause, Span, TemplatePart, TraversalStep } from '../../../../hcl/syntax.ts';
import { childrenOf } from '../../../../hcl/walk.ts';
import { splice, type Splice } from '../../../../util/span.ts';
import { collectionOf, elementOf, firstOf, type Flow, flowOfCall, recordOf } from './flow.ts';
import { follow, type Rewritten, type TraversalContext } from './traversal.ts';

/** What each name in scope stands for. A resource type that is renamed for its `member` has a `text`. */
export type Names = (name: string, member?: string) => Partial<Rewritten> | undefined;

export interface ExpressionContext extends Pick<TraversalContext, 'source' | 'refuse' | 'dir' | 'isTried'> {
  /** A migrated object goes, whole, where it cannot be followed. */
  lose: (at: Span) => void;
}

export function bind(outer: Names, name: string, flow: Flow | undefined): Names {
  return (wanted, member) => (wanted === name ? { flow } : outer(wanted, member));
}

function bindLoop(outer: Names, { keyName, valueName }: ForClause, collection: Flow | undefined): Names {
  return bind(keyName ? bind(outer, keyName, undefined) : outer, valueName, elementOf(collection));
}

function rewriteParts(parts: TemplatePart[], names: Names, context: ExpressionContext): Splice[] {
  const rewritten = (expression: Expression): Splice & Rewritten => ({
    ...expression,
    ...rewrite(expression, names, context),
  });
  return parts.flatMap((part): Splice[] => {
    if (part.kind === 'text') return [];
    if (part.kind === 'if')
      return [rewritten(part.condition), ...rewriteParts([...part.whenTrue, ...part.whenFalse], names, context)];
    if (part.kind === 'for') {
      const collection = rewritten(part.collection);
      return [collection, ...rewriteParts(part.body, bindLoop(names, part, collection.flow), context)];
    }
    const inner = rewritten(part.expression);
    // A reference that became a template joins the one around it.
    const written = context.source.slice(part.expression.start, part.expression.end);
    const joins =
      part.expression.kind === 'traversal' &&
      /^"[^]*"$/.test(inner.text) &&
      context.source.slice(part.start, part.end) === `\${${written}}`;
    return [joins ? { ...part, text: inner.text.slice(1, -1) } : inner];
  });
}

/** An expression's source with every reference to a migrated resource translated, and what its value holds. */
export function rewrite(expression: Expression, names: Names, context: ExpressionContext): Rewritten {
  const { source } = context;
  const spliced = (splices: Splice[]): string => splice(source, splices, expression);
  const child = (inner: Expression, scope: Names = names): Splice & Rewritten => ({
    ...inner,
    ...rewrite(inner, scope, context),
  });

  if (expression.kind === 'variable') return { text: expression.name, ...names(expression.name) };
  if (expression.kind === 'template') return { text: spliced(rewriteParts(expression.parts, names, context)) };
  if (expression.kind === 'traversal') {
    const texts = new Map<TraversalStep, string>();
    let offset = expression.source.end;
    for (const step of expression.steps) {
      texts.set(step, splice(source, step.kind === 'index' ? [child(step.key)] : [], { start: offset, end: step.end }));
      offset = step.end;
    }
    const [first] = expression.steps;
    const start = child(expression.source, (name, member) =>
      names(name, expression.source.kind === 'variable' && first?.kind === 'attribute' ? first.name : member),
    );
    return follow(start, expression.steps, { ...context, textOf: (step) => texts.get(step) ?? '' });
  }
  if (expression.kind === 'for') {
    const collection = child(expression.collection);
    const scope = bindLoop(names, expression, collection.flow);
    const [key, value, condition] = [expression.key, expression.value, expression.condition].map(
      (part) => part && child(part, scope),
    );
    const text = spliced([collection, key, value, condition].filter((part) => part !== undefined));
    return { text, flow: collectionOf(expression.groups ? collectionOf(value?.flow) : value?.flow) };
  }

  const isTried = expression.kind === 'call' && /^(try|can)$/.test(expression.name);
  const children = childrenOf(expression).map((inner) =>
    isTried ? { ...inner, ...rewrite(inner, names, { ...context, isTried }) } : child(inner),
  );
  const [text, flows] = [spliced(children), children.map(({ flow }) => flow)];
  switch (expression.kind) {
    case 'call': {
      const flow = flowOfCall(
        expression.name,
        expression.expandsLast ? [...flows.slice(0, -1), elementOf(flows.at(-1))] : flows,
      );
      if (flow === 'lost') context.lose(expression);
      return flow === 'lost' ? { text } : { text, flow };
    }
    case 'tuple':
      return { text, flow: collectionOf(firstOf(flows)) };
    case 'object': {
      const fields = expression.entries.map(
        ({ key }, at) => [key.kind === 'literal' ? String(key.value) : `[${at}]`, () => flows[2 * at + 1]] as const,
      );
      return { text, flow: firstOf(flows) && recordOf(new Map(fields)) };
    }
    case 'conditional':
    case 'parentheses':
      return { text, flow: firstOf(flows) };
    default:
      return { text };
  }
}
