import type { Configuration } from '../../../hcl/configuration.ts';
import { locate } from '../../../hcl/locate.ts';
import { type Remark, remarkOf } from '../report.ts';

const usedIn = (texts: string[]): Set<string | undefined> => {
  // A comment that says what stood somewhere is no use of it.
  const code = texts.join('\n').replace(/\s(#|\/\/) .*/g, '');
  return new Set([...code.matchAll(/\bvar\.([\w-]+)/g)].map(([, name]) => name));
};

/** The variables that a module read before its migration, and no longer does. `texts` has the edited files, by path. */
export function unusedVariables({ modules }: Configuration, texts: ReadonlyMap<string, string>): Remark[] {
  return modules.flatMap(({ files, variables }) => {
    const before = usedIn(files.map(({ text }) => text));
    const after = usedIn(files.map(({ path, text }) => texts.get(path) ?? text));
    const unused = [...variables].filter(([name]) => before.has(name) && !after.has(name));
    return unused.map(([name, { file, block }]) =>
      remarkOf(
        'core/unused-variable',
        { message: `Nothing reads the variable "${name}" any more.`, help: 'Delete it, and wherever it is set.' },
        { location: locate(file, block.start) },
      ),
    );
  });
}
