import type { AttributePath } from '../util/attribute-path.ts';
import { comesFrom, type Source } from './comes-from.ts';
import type { ExpandedBlock } from './expand.ts';
import { unknownMarks } from './value.ts';

export interface VolatileArgument {
  path: AttributePath;
  /** The function that gives another result in every run. */
  call: string;
}

// A resource in between, such as time_static, is how such a value is held still.
const CALLS = ['timestamp', 'plantimestamp', 'uuid', 'bcrypt'].map((call) => {
  const source: Source = {
    isCall: (name) => name === call || undefined,
    isDeclaration: () => false,
    passesResources: false,
  };
  return { call, source };
});

/** The arguments of a block and its nested blocks whose value is another in every run. */
export function volatileArguments(block: ExpandedBlock, above: AttributePath = []): VolatileArgument[] {
  const own = [...block.attributes].flatMap(([name, { value, node }]) => {
    // A value that is known has left the call in a branch that is not taken.
    if (unknownMarks(value) === false) return [];
    const found = CALLS.find(({ source }) => comesFrom(source, node.expression, block.scope));
    return found ? [{ path: [...above, name], call: found.call }] : [];
  });
  const nested = [...block.blocks].flatMap(([type, list]) =>
    list.flatMap((inner, index) => (inner.unknownCount ? [] : volatileArguments(inner, [...above, type, index]))),
  );
  return [...own, ...nested];
}
