// The `contents` of a `generate` block as HCL that a migration can edit, with a stand-in for each interpolation.
import { evaluate } from '../../hcl/evaluate.ts';
import { parseFile } from '../../hcl/parse.ts';
import type { Body, Expression, TemplatePart } from '../../hcl/syntax.ts';
import { isKnown, type Value } from '../../hcl/value.ts';
import { unescaped } from '../../hcl/escapes.ts';
import { argumentsWithin, attributeOf, blocksOf } from '../../hcl/walk.ts';
import { unlessRefused } from '../../util/errors.ts';
import { type Span, textOf } from '../../util/span.ts';
import { nodesIn } from './written.ts';

/** Interpolations and directives that follow each other. The span is in the file that holds the template. */
export interface Hole extends Span {
  parts: TemplatePart[];
  /** What Terragrunt put there. */
  rendered: string;
  /**
   * `text` is part of a string, and `value` a whole expression: both get a stand-in. `constant` is part of a string
   * that takes no reference, such as a version. `code` is anything else. Those two stay as they were rendered.
   */
  role: 'text' | 'value' | 'constant' | 'code';
  /** The reference that stands in for it, and its value. */
  name: string;
  value: Value;
}

/** Whole lines of the template, and what the migration sees of them. */
export interface Stretch extends Span {
  text: string;
  holes: Hole[];
}

type TextPart = Extract<TemplatePart, { kind: 'text' }>;
type Run = Span & { parts: TemplatePart[] };

/** The name under which stand-ins are evaluated. */
export const STAND_INS = 'terragrunt';

function piecesOf(parts: readonly TemplatePart[]): (TextPart | Run)[] {
  const pieces: (TextPart | Run)[] = [];
  for (const part of parts) {
    const last = pieces.at(-1);
    if (part.kind === 'text' && part.value !== '') pieces.push(part);
    else if (last && 'parts' in last) Object.assign(last, { end: part.end, parts: [...last.parts, part] });
    else pieces.push({ start: part.start, end: part.end, parts: [part] });
  }
  return pieces;
}

/** Where each piece lies in the rendered text. Nothing if that does not come from these pieces. */
function align(pieces: (TextPart | Run)[], rendered: string): Span[] | undefined {
  const spans: Span[] = [];
  let start = 0;
  for (const [index, piece] of pieces.entries()) {
    const next = pieces[index + 1];
    const following = next && 'value' in next ? next.value : '';
    let end = index >= pieces.length - 2 ? rendered.length - following.length : rendered.indexOf(following, start);
    if ('value' in piece) end = rendered.startsWith(piece.value, start) ? start + piece.value.length : -1;
    if (end < start) return undefined;
    spans.push({ start, end });
    start = end;
  }
  return start === rendered.length ? spans : undefined;
}

/** Terraform needs these before it evaluates anything. */
function constantsIn(body: Body): Expression[] {
  const requirements = blocksOf(body, 'terraform').flatMap((block) => blocksOf(block, 'required_providers'));
  const ofProviders = blocksOf(body, 'provider').flatMap((block) =>
    ['version', 'alias'].flatMap((name) => attributeOf(block, name)?.expression ?? []),
  );
  return [...requirements.flatMap(argumentsWithin), ...ofProviders];
}

function roleOf(span: Span, rendered: string, body: Body): Pick<Hole, 'role' | 'value'> {
  const holds = (outer: Span): boolean => outer.start <= span.start && span.end <= outer.end;
  const isConstant = constantsIn(body).some(holds);
  for (const node of argumentsWithin(body).flatMap(nodesIn).filter(holds)) {
    const isQuoted = rendered[node.start] === '"' && node.start < span.start && span.end < node.end;
    const parts = node.kind === 'template' ? node.parts : [];
    if (isQuoted && (node.kind === 'literal' || parts.some((part) => part.kind === 'text' && holds(part)))) {
      return { role: isConstant ? 'constant' : 'text', value: unescaped(textOf(span, rendered)) };
    }
    const value = node.start === span.start && node.end === span.end && !isConstant ? evaluate(node, {}) : undefined;
    if (value !== undefined && isKnown(value)) return { role: 'value', value };
  }
  return { role: 'code', value: null };
}

export function standInFor({ role, name, rendered }: Hole): string {
  return role === 'text' ? `\${${STAND_INS}.${name}}` : role === 'value' ? `${STAND_INS}.${name}` : rendered;
}

/** A text's lines, each with the offset at which it ends in `source`. A strip marker may have taken a line's end. */
function linesOf(part: TextPart, source: string): { text: string; end: number }[] {
  const ends = [...textOf(part, source).matchAll(/\n/g)].map(({ index }) => part.start + index + 1);
  const isFirstStripped = source[part.start - 2] === '~' && /^[ \t\r]*\n/.test(textOf(part, source));
  const kept = ends.slice(isFirstStripped ? 1 : 0);
  return part.value
    .split(/(?<=\n)/)
    .map((text, index) => ({ text, end: text.endsWith('\n') ? (kept[index] ?? part.end) : part.end }));
}

/**
 * Cuts a template, whose `parts` lie in `source`, into lines. Stand-ins are named after `prefix`.
 * Nothing if `rendered` is not what it gives, or is no HCL.
 */
export function stretchesOf(
  parts: readonly TemplatePart[],
  source: string,
  rendered: string,
  prefix: string,
): Stretch[] | undefined {
  const pieces = piecesOf(parts);
  const [spans, body] = [align(pieces, rendered), unlessRefused(() => parseFile('', rendered).body)];
  if (!spans || !body) return undefined;
  const stretches: Stretch[] = [];
  let open: Stretch | undefined;
  function add(text: string, end: number, holes: Hole[]): void {
    const start = stretches.at(-1)?.end ?? parts[0]?.start ?? 0;
    if (!open) stretches.push((open = { start, end, text: '', holes: [] }));
    Object.assign(open, { end, text: open.text + text, holes: [...open.holes, ...holes] });
    if (holes.length === 0 && text.endsWith('\n')) open = undefined;
  }
  for (const [index, piece] of pieces.entries()) {
    const span = spans[index] as Span;
    if ('value' in piece) for (const { text, end } of linesOf(piece, source)) add(text, end, []);
    else {
      const name = `${prefix}_${index}`;
      const hole = { ...piece, name, rendered: textOf(span, rendered), ...roleOf(span, rendered, body) };
      add(standInFor(hole), piece.end, [hole]);
    }
  }
  return stretches;
}
