import type { Plan, ResourceChange } from './plan.ts';

type ChangeReader = () => Iterable<ResourceChange>;

const unbuilt = new WeakMap<Plan, ChangeReader>();

/** A plan whose `changes` are built on first use. */
export function withLazyChanges(rest: Omit<Plan, 'changes'>, read: ChangeReader): Plan {
  let built: ResourceChange[] | undefined;
  const plan: Plan = {
    ...rest,
    get changes() {
      unbuilt.delete(plan);
      return (built ??= [...read()]);
    },
    set changes(changes) {
      unbuilt.delete(plan);
      built = changes;
    },
  };
  unbuilt.set(plan, read);
  return plan;
}

/**
 * The changes one by one, without building the list if nothing else has. Each is then garbage before the next is read,
 * which on a large plan saves much of the time and memory.
 */
export function eachChange(plan: Plan): Iterable<ResourceChange> {
  return unbuilt.get(plan)?.() ?? plan.changes;
}
