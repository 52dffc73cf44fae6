// Tells the engine how each attribute of the old form is read afterwards, so that every reference keeps its value.
import { operand } from '../../hcl/edit/source-text.ts';
import { formatPath, isWithin } from '../../util/attribute-path.ts';
import { groupBy } from '../../util/group.ts';
import { constantRead, OWNER, type Rename, type Renames } from '../engine/config/references/renames.ts';
import type { Formula } from './formula.ts';
import { movedBy, namesOf } from './paths.ts';
import type { Reading, RecipeStep } from './recipe.ts';

/** What a run shows of whether the references to a block are still in the old form. */
export interface Evidence {
  /** The step changed the block, or the block gets a new type. */
  isOld(step: RecipeStep): boolean;
  /** The step changed the block's state, or the state cannot tell. */
  mayBeOld(step: RecipeStep): boolean;
}

/** A name that HCL can parse, to stand for the attribute while formulas are put around it. */
const HOLE = 'tfpx_attribute_';

function readThrough(formulas: (Formula | undefined)[], plain: string): string {
  const text = formulas.reduceRight((inner, formula) => formula?.around(inner) ?? inner, HOLE);
  return constantRead(operand(text)).replaceAll(HOLE, plain);
}

function renameOf(
  steps: readonly RecipeStep[],
  old: readonly string[],
  evidence: Evidence,
  elements: Renames | undefined,
): Rename {
  const [path, parent] = [movedBy(steps, old), movedBy(steps, old.slice(0, -1)) ?? []];
  const own = steps.filter((step, at) => {
    const before = movedBy(steps.slice(0, at), old);
    return step.reading && before && namesOf(before).join() === step.path.join();
  });
  // No migrated HCL has the old name.
  const isRenamed = !path || namesOf(path).join() !== old.join();
  const readings = own
    .filter((step) => isRenamed || evidence.isOld(step) || evidence.mayBeOld(step))
    .map(({ reading }) => reading as Reading);
  const refusal = readings.findLast((reading) => reading.refusal)?.refusal;
  if (refusal) return { refusal };
  if (!path || !isWithin(path, parent))
    return {
      refusal: `It ${path ? `moves to ${formatPath(path)}` : 'is dropped'}. Change this reference by hand, and migrate again.`,
    };

  const relative = path.slice(parent.length);
  const plain = `${OWNER}.${formatPath(typeof relative[0] === 'number' ? relative.slice(1) : relative)}`;
  const read = readThrough(
    readings.map(({ back }) => back),
    plain,
  );
  const whole = readThrough(
    readings.map(({ back, wholeBack = back }) => wholeBack),
    plain,
  );
  return {
    ...(read !== `${OWNER}.${old.at(-1)}` && { read }),
    ...(whole !== read && { whole }),
    ...(own.some(({ reading }) => reading?.losesIndex) && { at: new Map([[0, { read: plain, elements }]]) }),
    mayBeDone: !isRenamed && !own.some((step) => evidence.isOld(step)),
    elements,
  };
}

export function renamesFor(steps: readonly RecipeStep[], evidence: Evidence): Renames {
  const olds = steps.map(({ path }, at) =>
    steps.slice(0, at).reduceRight((names, { origin }) => origin?.(names) ?? names, path),
  );
  function below(prefix: string[], paths: (readonly string[])[]): Renames {
    const byName = groupBy(
      paths.filter(({ length }) => length > prefix.length),
      (path) => path[prefix.length] ?? '',
    );
    return new Map(
      [...byName].map(([name, inner]) => {
        const elements = below([...prefix, name], inner);
        return [name, renameOf(steps, [...prefix, name], evidence, elements.size > 0 ? elements : undefined)];
      }),
    );
  }
  return below([], olds);
}
