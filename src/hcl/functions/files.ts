import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { InputError } from '../../util/errors.ts';
import { asObject, asString, UNKNOWABLE } from '../convert.ts';
import { parseExpression } from '../parse.ts';
import { bind, type Scope } from '../scope.ts';
import type { Sources } from '../sources.ts';
import type { Expression } from '../syntax.ts';
import type { Value } from '../value.ts';
import type { FunctionTable } from './table.ts';

export interface FileAccess {
  /** Paths are relative to `dir`, the root module's folder. */
  files?: { dir: string; sources: Sources };
  evaluate: (expression: Expression, scope: Scope) => Value;
}

const pathexpand = (path: Value): string => asString(path).replace(/^~(?=$|[/\\])/, homedir);

const MARKER = 'END_OF_TEMPLATE_FILE';
/** Keeps the line end that a heredoc needs apart from the file's own last characters. */
const PADDING = '.\n';
const templates = new Map<string, Expression>();

function parseTemplate(text: string): Expression {
  const template = templates.get(text) ?? parseExpression(`<<${MARKER}\n${text}${PADDING}${MARKER}`);
  templates.set(text, template);
  return template;
}

export function fileFunctions({ files, evaluate }: FileAccess): FunctionTable {
  /** A file that is missing or unreadable here may be there where Terraform runs, so it is unknown and no error. */
  function reading(path: Value, use: (text: string) => Value): Value {
    try {
      const text = files?.sources.read(resolve(files.dir, pathexpand(path)));
      if (text !== undefined) return use(text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    throw UNKNOWABLE;
  }

  return {
    file: (path) => reading(path, (text) => text),
    fileexists: (path) => reading(path, () => true),
    pathexpand,
    templatefile: (path, variables) =>
      reading(path, (text) => {
        const scope = Object.entries(asObject(variables)).reduce<Scope>((outer, entry) => bind(outer, ...entry), {});
        return asString(evaluate(parseTemplate(text), scope)).slice(0, -PADDING.length);
      }),
  };
}
