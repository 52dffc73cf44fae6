import type { Span } from '../util/span.ts';

export type { Span };

export interface SourceFile {
  path: string;
  /** In native syntax, also for a file in JSON syntax. `storedText` gives what the file holds. */
  text: string;
  body: Body;
  json?: JsonSource;
}

/** A file in JSON syntax, as it is stored. */
export interface JsonSource {
  path: string;
  text: string;
  /** The keys and values that a span of the native text stands for. */
  spansOf(span: Span): Span[];
  /** The JSON that says what an edited native text says. */
  merge(edited: string): string;
}

export type Item = Attribute | Block;

/** Comments are not items: they are the text between items. */
export interface Body {
  items: Item[];
}

/** Spans from the first letter of its name to the end of its expression. */
export interface Attribute extends Span {
  kind: 'attribute';
  name: string;
  expression: Expression;
}

/** Spans from the first letter of its type to just after its closing brace. */
export interface Block extends Span, Body {
  kind: 'block';
  type: string;
  labels: string[];
  /** The offset just after the opening brace. */
  bodyStart: number;
}

export type BinaryOperator = '||' | '&&' | '==' | '!=' | '<' | '<=' | '>' | '>=' | '+' | '-' | '*' | '/' | '%';

/** One step of a traversal. A splat applies the steps after it to each element, by HCL's rules for its form. */
export type TraversalStep = Span &
  ({ kind: 'attribute'; name: string } | { kind: 'index'; key: Expression } | { kind: 'splat'; form: '[*]' | '.*' });

export interface ForClause {
  keyName?: string;
  valueName: string;
  collection: Expression;
}

/** A `text` part's value has its escapes, strip markers and heredoc indentation resolved. */
export type TemplatePart = Span &
  (
    | { kind: 'text'; value: string }
    | { kind: 'interpolation'; expression: Expression }
    | { kind: 'if'; condition: Expression; whenTrue: TemplatePart[]; whenFalse: TemplatePart[] }
    | ({ kind: 'for'; body: TemplatePart[] } & ForClause)
  );

/**
 * A string with no interpolation or directive is a `literal` if quoted, and a `template` if a heredoc.
 * A number `isRounded` if it has more digits than JavaScript keeps.
 */
export type Expression = Span &
  (
    | { kind: 'literal'; value: string | number | boolean | null; isRounded?: true }
    | { kind: 'template'; parts: TemplatePart[]; heredoc: boolean }
    | { kind: 'variable'; name: string }
    | { kind: 'traversal'; source: Expression; steps: TraversalStep[] }
    | { kind: 'call'; name: string; arguments: Expression[]; expandsLast: boolean }
    | { kind: 'tuple'; elements: Expression[] }
    | { kind: 'object'; entries: { key: Expression; value: Expression }[] }
    | ({ kind: 'for'; key?: Expression; value: Expression; groups: boolean; condition?: Expression } & ForClause)
    | { kind: 'conditional'; condition: Expression; whenTrue: Expression; whenFalse: Expression }
    | { kind: 'binary'; operator: BinaryOperator; left: Expression; right: Expression }
    | { kind: 'unary'; operator: '!' | '-'; operand: Expression }
    | { kind: 'parentheses'; inner: Expression }
  );
