import type { Json } from '../../util/json.ts';

export type Marker = '+' | '-' | '~' | '';

/** One item of a printed diff: an attribute, a block or an element. */
export interface Entry {
  marker: Marker;
  key?: string;
  /** A block's label, if it has one, is the key of an entry in an object. */
  block?: { label?: string };
  value: Printed;
  /** What follows the arrow. */
  target?: Printed;
  forcesReplacement: boolean;
  /** From the warning above a value whose mark changes. */
  remarked?: { sensitive: boolean; valueUnchanged: boolean };
}

export interface Container {
  kind: 'object' | 'list';
  /** A number stands for that many hidden elements. */
  entries: (Entry | number)[];
  hidesAttributes?: boolean;
  hidesBlocks?: boolean;
  /** Changes may be missing: the block is sensitive, dots stand for some lines, or its start or end is cut off. */
  opaque?: 'sensitive' | 'elided' | 'cut';
}

export interface Heredoc {
  kind: 'heredoc';
  lines: { marker: Marker; text: string }[];
  /** Without indentation, a marker cannot be told from a dash in the text. */
  ambiguous: boolean;
}

export type Printed =
  | Container
  | Heredoc
  | { kind: 'scalar'; value: Json }
  | { kind: 'json'; entry: Entry; respelled: boolean }
  | { kind: 'unknown' | 'sensitive' | 'elided' };
