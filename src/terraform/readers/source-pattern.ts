import { dirname, isAbsolute, resolve, sep } from 'node:path';
import { evaluate } from '../../hcl/evaluate.ts';
import type { Body, Expression } from '../../hcl/syntax.ts';
import { attributesOf, blocksOf } from '../../hcl/walk.ts';

/** Stands in a path for a part that only a run can tell, such as a variable. */
export const ANY = '\0';

export type PathFunctions = Record<string, ((...values: string[]) => string | undefined) | undefined>;

/** Locals may refer to each other in a circle, or double in length with each. */
const MAX_LOCALS_READ = 50;

/** The text of a `source` or a `path`, with `ANY` for each unknown part. `bodies` hold the locals. */
export function spell(expression: Expression, bodies: readonly Body[], functions: PathFunctions = {}): string {
  const locals = bodies.flatMap((body) => blocksOf(body, 'locals')).flatMap(attributesOf);
  let budget = MAX_LOCALS_READ;

  function text(node: Expression): string {
    if (node.kind === 'template') {
      return node.parts
        .map((part) =>
          part.kind === 'text' ? part.value : part.kind === 'interpolation' ? text(part.expression) : ANY,
        )
        .join('');
    }
    if (node.kind === 'traversal' && node.source.kind === 'variable' && node.source.name === 'local') {
      const [step, ...more] = node.steps;
      const [local, ...overrides] = locals.filter(({ name }) => step?.kind === 'attribute' && name === step.name);
      return local && more.length + overrides.length === 0 && budget-- > 0 ? text(local.expression) : ANY;
    }
    if (node.kind === 'call' && Object.hasOwn(functions, node.name)) {
      const values = node.arguments.map(text);
      return (values.some((it) => it.includes(ANY)) ? undefined : functions[node.name]?.(...values)) ?? ANY;
    }
    const value = evaluate(node, {});
    return typeof value === 'string' ? value : ANY;
  }
  return text(expression);
}

/** A `source` as a path, or nothing if it names something to download. */
export function localPathOf(source: string): string | undefined {
  const path = source.replaceAll('\\', '/').replace(/^(file::)?(file:\/\/)?/, '');
  const isLocal = /^\.\.?(\/|$)/.test(path) || isAbsolute(path) || /^\.*\0/.test(path);
  return isLocal && !/[?&](ref|version)=/.test(path) ? path : undefined;
}

/** Whether `path`, which is written in the folder `from` and holds `ANY`, may turn out to be `folder`. */
export function mayLeadTo(path: string, from: string, folder: string): boolean {
  const [head, tail] = [path.slice(0, path.indexOf(ANY)), path.slice(path.lastIndexOf(ANY) + 1)];
  const target = folder.replaceAll(sep, '/');
  const start = /^\.*$/.test(head) ? '' : dirname(resolve(from, `${head}x`)).replaceAll(sep, '/');
  const end = tail.replace(/^.*\.\.(?=\/|$)/, '').replace(/(\/+\.?(?=\/|$))+/g, '');
  return target.startsWith(start) && target.endsWith(end);
}
