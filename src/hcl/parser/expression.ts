import { textOf } from '../../util/span.ts';
import { fitsNumber } from '../arithmetic.ts';
import type { BinaryOperator, Expression, ForClause, Span, TemplatePart, TraversalStep } from '../syntax.ts';
import { childOfType, childrenOfType, type ConcreteNode, Unreadable } from './concrete-tree.ts';
import { resolveTexts, type TemplateForm, unescapeQuoted } from './template-text.ts';

const KEYWORDS: Record<string, boolean | null> = { true: true, false: false, null: null };
const BINARY_OPERATORS = new Set(['||', '&&', '==', '!=', '<', '<=', '>', '>=', '+', '-', '*', '/', '%']);

export function readExpression(node: ConcreteNode, text: string): Expression {
  return readTerm(node.children, text);
}

export function readQuoted({ start, end }: Span, text: string): string {
  return unescapeQuoted({ start: start + 1, end: end - 1 }, text);
}

/** The grammar has no node for a term: its parentheses and traversal steps are siblings of what they apply to. */
function readTerm(nodes: ConcreteNode[], text: string): Expression {
  const [first, inner, closing] = nodes;
  if (!first) throw new Unreadable(0);
  const source: Expression =
    first.type === '(' && inner && closing
      ? { kind: 'parentheses', start: first.start, end: closing.end, inner: readExpression(inner, text) }
      : readPrimary(first, text);
  if (nodes.length === 1) return source;
  const steps = nodes.slice(first.type === '(' ? 3 : 1).flatMap((node) => readSteps(node, text));
  const last = steps.at(-1);
  return last ? { kind: 'traversal', start: source.start, end: last.end, source, steps } : source;
}

function readSteps(node: ConcreteNode, text: string): TraversalStep[] {
  const { start, end } = node;
  switch (node.type) {
    case 'get_attr':
      return [{ kind: 'attribute', start, end, name: textOf(childOfType(node, 'identifier'), text) }];
    case 'new_index':
      return [{ kind: 'index', start, end, key: readExpression(childOfType(node, 'expression'), text) }];
    case 'legacy_index': {
      const digits = { start: start + 1, end };
      return [{ kind: 'index', start, end, key: { kind: 'literal', ...digits, value: Number(textOf(digits, text)) } }];
    }
    case '[*]':
    case '.*':
      return [{ kind: 'splat', start: text.lastIndexOf(node.type.charAt(0), start), end, form: node.type }];
    default:
      return node.children.flatMap((child) => readSteps(child, text));
  }
}

function readPrimary(node: ConcreteNode, text: string): Expression {
  const { start, end, children } = node;
  const expressions = (parent: ConcreteNode): Expression[] =>
    childrenOfType(parent, 'expression').map((child) => readExpression(child, text));
  switch (node.type) {
    case 'literal_value':
      return literalAt(node, text);
    case 'variable_expr':
      return { kind: 'variable', start, end, name: textOf(node, text) };
    case 'function_call': {
      const [list] = childrenOfType(node, 'function_arguments');
      const name = textOf(childOfType(node, 'identifier'), text);
      const expandsLast = list?.children.at(-1)?.type === 'ellipsis';
      return { kind: 'call', start, end, name, arguments: list ? expressions(list) : [], expandsLast };
    }
    case 'tuple':
      return { kind: 'tuple', start, end, elements: expressions(node) };
    case 'object':
      return {
        kind: 'object',
        start,
        end,
        entries: childrenOfType(node, 'object_elem').map((e) => readEntry(e, text)),
      };
    case 'for_tuple_expr':
    case 'for_object_expr':
      return readFor(node, text);
    case 'conditional': {
      const operand = (position: number): Expression => readExpression(childOfType(node, 'expression', position), text);
      return conditional(operand(0), operand(1), operand(2));
    }
    case 'unary_operation': {
      const operator = text[start] === '!' ? '!' : '-';
      return { kind: 'unary', start, end, operator, operand: readTerm(children.slice(1), text) };
    }
    case 'binary_operation': {
      const at = children.findIndex((child) => BINARY_OPERATORS.has(child.type));
      const [left, right] = [readTerm(children.slice(0, at), text), readTerm(children.slice(at + 1), text)];
      return { kind: 'binary', start, end, operator: children[at]?.type as BinaryOperator, left, right };
    }
    case 'quoted_template':
      return readTemplate(node, { start: start + 1, end: end - 1 }, 'quoted', text);
    case 'heredoc_template': {
      const content = { start: text.indexOf('\n', start) + 1, end: text.lastIndexOf('\n', end - 1) + 1 };
      return readTemplate(node, content, text[start + 2] === '-' ? 'indented heredoc' : 'heredoc', text);
    }
    default:
      return readTerm(children, text);
  }
}

export function literalAt(span: Span, text: string): Expression {
  const value = readLiteral(span, text);
  const literal = { kind: 'literal' as const, start: span.start, end: span.end, value };
  return typeof value === 'number' && !fitsNumber(textOf(span, text)) ? { ...literal, isRounded: true } : literal;
}

function readLiteral(node: Span, text: string): string | number | boolean | null {
  if (text[node.start] === '"') return readQuoted(node, text);
  const word = textOf(node, text);
  if (word.startsWith('0x')) throw new Unreadable(node.start);
  const keyword = KEYWORDS[word];
  return keyword === undefined ? Number(word) : keyword;
}

function readEntry(node: ConcreteNode, text: string): { key: Expression; value: Expression } {
  const key = readExpression(childOfType(node, 'expression'), text);
  const value = readExpression(childOfType(node, 'expression', 1), text);
  const isBare = key.kind === 'variable' || (key.kind === 'literal' && Object.hasOwn(KEYWORDS, textOf(key, text)));
  return { key: isBare ? { kind: 'literal', start: key.start, end: key.end, value: textOf(key, text) } : key, value };
}

/** The grammar groups `a ? b : c ? d : e` to the left, and HCL to the right. */
function conditional(condition: Expression, whenTrue: Expression, whenFalse: Expression): Expression {
  if (condition.kind === 'conditional') {
    return conditional(condition.condition, condition.whenTrue, conditional(condition.whenFalse, whenTrue, whenFalse));
  }
  return { kind: 'conditional', start: condition.start, end: whenFalse.end, condition, whenTrue, whenFalse };
}

function readForClause(node: ConcreteNode, text: string): ForClause {
  const name = (position: number): string => textOf(childOfType(node, 'identifier', position), text);
  const clause = { valueName: name(-1), collection: readExpression(childOfType(node, 'expression'), text) };
  return childrenOfType(node, 'identifier').length === 2 ? { keyName: name(0), ...clause } : clause;
}

function readFor(node: ConcreteNode, text: string): Expression {
  const [filter] = childrenOfType(node, 'for_cond');
  return {
    kind: 'for',
    start: node.start,
    end: node.end,
    ...readForClause(childOfType(node, 'for_intro'), text),
    ...(node.type === 'for_object_expr' && { key: readExpression(childOfType(node, 'expression'), text) }),
    value: readExpression(childOfType(node, 'expression', -1), text),
    groups: childrenOfType(node, 'ellipsis').length > 0,
    ...(filter && { condition: readExpression(childOfType(filter, 'expression'), text) }),
  };
}

const TAG = /^template_(interpolation|for_start|for_end|if_intro|else_intro|if_end)$/;

function tagsIn(node: ConcreteNode): ConcreteNode[] {
  return node.children.flatMap((child) => (TAG.test(child.type) ? [child] : tagsIn(child)));
}

/** The grammar drops a template's whitespace, so only its tags are taken from the tree. Text is what lies between. */
function readTemplate(node: ConcreteNode, content: Span, form: TemplateForm, text: string): Expression {
  const texts = resolveTexts(content, tagsIn(node), form, text);

  function readParts(parent: ConcreteNode, from: number, to: number): TemplatePart[] {
    const parts: TemplatePart[] = [];
    let start = from;
    const addText = (end: number): void => {
      if (start < end) parts.push({ kind: 'text', start, end, value: texts.get(start) ?? '' });
    };
    for (const child of parent.children) {
      const part = child.start >= from && child.end <= to ? readPart(child) : undefined;
      if (!part) continue;
      addText(part.start);
      parts.push(part);
      start = part.end;
    }
    addText(to);
    return parts;
  }

  function readPart(part: ConcreteNode): TemplatePart | undefined {
    const { start, end } = part;
    if (part.type === 'template_interpolation') {
      return { kind: 'interpolation', start, end, expression: readExpression(childOfType(part, 'expression'), text) };
    }
    const directive = part.type === 'template_directive' ? part.children[0] : undefined;
    const [opening, closing] = [directive?.children[0], directive?.children.at(-1)];
    if (!directive || !opening || !closing) return undefined;
    if (directive.type === 'template_for') {
      const body = readParts(directive, opening.end, closing.start);
      return { kind: 'for', start, end, ...readForClause(opening, text), body };
    }
    const [otherwise] = childrenOfType(directive, 'template_else_intro');
    return {
      kind: 'if',
      start,
      end,
      condition: readExpression(childOfType(opening, 'expression'), text),
      whenTrue: readParts(directive, opening.end, (otherwise ?? closing).start),
      whenFalse: otherwise ? readParts(directive, otherwise.end, closing.start) : [],
    };
  }

  const parts = readParts(node, content.start, content.end);
  return { kind: 'template', start: node.start, end: node.end, parts, heredoc: form !== 'quoted' };
}
