import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { posix, resolve } from 'node:path';
import { readBytes } from '../../files/read.ts';
import { unlessRefused } from '../../util/errors.ts';
import { oncePer, remembered } from '../../util/memo.ts';
import { perRun } from '../../util/per-run.ts';
import { asObject, asString, composed } from '../convert.ts';
import { setOf } from '../equality.ts';
import { INVALID, mayFail, UNKNOWABLE } from '../failure.ts';
import { parseExpression } from '../parse.ts';
import { bind, type Scope, type RootEnvironment } from '../scope.ts';
import type { Sources } from '../sources.ts';
import type { Expression } from '../syntax.ts';
import { STRING } from '../types.ts';
import type { Value } from '../value.ts';
import { variablesIn } from '../walk.ts';
import { spend, spendOnText } from '../work.ts';
import { libraries } from './libraries.ts';
import type { FunctionTable } from './table.ts';

export interface FileAccess {
  root?: RootEnvironment;
  compute: (expression: Expression, scope: Scope) => Value;
}

function pathexpand(value: Value): string {
  const path = asString(value);
  if (!path.startsWith('~')) return path;
  if (!/^~($|[/\\])/.test(path)) throw INVALID;
  return posix.join(homedir(), path.slice(1)).replace(/(?<!^)\/$/, '');
}

const MARKER = 'END_OF_TEMPLATE_FILE';
/** A heredoc needs a last line end. This tag keeps it apart from the template's own last characters. */
const PADDING = '.${0}\n';

function parseTemplateAnew(text: string): Expression {
  spend(1000 + 8 * text.length);
  const heredoc = parseExpression(`<<${MARKER}\n${text.replace(/^\ufeff/, '')}${PADDING}${MARKER}`);
  const parts = heredoc.kind === 'template' ? heredoc.parts.slice(0, -2) : [];
  const last = parts.pop();
  if (last?.kind !== 'text') throw UNKNOWABLE;
  if (last.end - last.start > 1) parts.push({ ...last, value: last.value.slice(0, -1) });
  return { kind: 'template', start: 0, end: text.length, parts, heredoc: true };
}

const templates = perRun(() => new Map<string, Expression>());
const parseTemplate = (text: string): Expression => remembered(templates(), text, parseTemplateAnew);

/** The names that a template needs. Those that a loop of its own binds anywhere are left out. */
const namesNeededBy = oncePer((template: Expression): string[] => {
  const bound = new Set<unknown>();
  JSON.stringify(template, (key, value: unknown) => (/^(key|value)Name$/.test(key) && bound.add(value), value));
  return variablesIn(template).filter((name) => !bound.has(name));
});

const textsOf = oncePer<Sources, Map<string, string | undefined>>(() => new Map());

/** Unlike a source file, one that a function reads keeps its byte order mark, and must be UTF-8. */
function exactText(sources: Sources, named: string): string | undefined {
  const path = sources.nameOf(named);
  return remembered(textsOf(sources), path, () => {
    spend(500);
    const text = sources.read(path);
    const isOnDisk = text !== undefined && !sources.isOverlaid(path) && existsSync(path);
    const bytes = isOnDisk ? readBytes(path) : Buffer.from(text ?? '');
    return text !== undefined && isUtf8(bytes) ? bytes.toString() : undefined;
  });
}

/** Patterns that fast-glob reads as Terraform does, and that cannot take it long: `*`, `**`, `?`, `[a-z]`, `{a,b}`. */
function isPlainPattern(pattern: string): boolean {
  const rest = pattern.replace(/(?<=^|\/)\*\*(?=\/|$)/g, '*').replace(/\[[\w-]+\]|\{[\w.-]+(,[\w.-]+)+\}/g, '?');
  return /^[\w .*?/@+-]+$/.test(rest) && !/\*\*|\.\.|^\/|\/$/.test(rest) && rest.split(/[*?]/).length <= 6;
}

function fileset(dir: string, pattern: string, sources: Sources): Value {
  if (!isPlainPattern(pattern) || sources.list(dir).length === 0) throw UNKNOWABLE;
  const countingReaddir = ((...values: Parameters<typeof readdirSync>) => {
    const entries = readdirSync(...values);
    spend(500 + 50 * entries.length);
    return entries;
  }) as typeof readdirSync;
  try {
    const paths = libraries.glob().sync(posix.normalize(pattern), {
      cwd: dir,
      dot: true,
      extglob: false,
      throwErrorOnBrokenSymbolicLink: true,
      fs: { readdirSync: countingReaddir },
    });
    return setOf(paths.map(composed), STRING);
  } catch (error) {
    throw error instanceof Error && 'code' in error ? UNKNOWABLE : error;
  }
}

export function fileFunctions({ root, compute }: FileAccess): FunctionTable {
  /** A file that is missing or unreadable here may be there where Terraform runs, so it is unknown and no error. */
  function unlessUnreadable<Result>(read: (files: RootEnvironment['files']) => Result | undefined): Result {
    const result = root && unlessRefused(() => read(root.files));
    if (result === undefined) throw UNKNOWABLE;
    return result;
  }

  const file = (path: Value): string =>
    unlessUnreadable(({ dir, sources }) => exactText(sources, resolve(dir, pathexpand(path))));

  function render(text: string, variables: Value): Value {
    spend(100);
    spendOnText(text.length);
    const template = unlessUnreadable(() => parseTemplate(text));
    const given = asObject(variables);
    if (namesNeededBy(template).some((name) => !Object.hasOwn(given, name))) throw INVALID;
    if (Object.keys(given).some((name) => !/^[a-z_][\w-]*$/i.test(name))) mayFail();
    return compute(
      template,
      Object.entries(given).reduce<Scope>((outer, entry) => bind(outer, ...entry), { root }),
    );
  }

  return {
    file,
    fileexists: (path) =>
      unlessUnreadable(({ dir, sources }) => sources.read(resolve(dir, pathexpand(path))) !== undefined || undefined),
    fileset: (path, pattern) =>
      unlessUnreadable(({ dir, sources }) => fileset(resolve(dir, asString(path)), asString(pattern), sources)),
    pathexpand,
    templatefile: (path, variables) => render(file(path), variables),
    templatestring(template, variables) {
      const result = render(asString(template), variables);
      // Where a lone `${x}` is no string, Terraform and OpenTofu differ.
      if (typeof template !== 'string' || typeof result !== 'string') throw UNKNOWABLE;
      return result;
    },
  };
}
