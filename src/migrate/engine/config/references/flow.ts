import type { Renames } from './renames.ts';

/** What is known of a value that holds migrated resources, or blocks of theirs, somewhere inside. */
export type Flow =
  /** `dir`: the module in which its inputs can be named, if any. */
  | { kind: 'migrated'; renames: Renames; dir?: string }
  /** `isList`: blocks are a list, where a resource's instances are a tuple. An output that changes that is a change. */
  | { kind: 'collection'; element: Flow; isList?: boolean }
  | { kind: 'record'; field: (name: string) => Flow | undefined; names: () => string[] };

export function collectionOf(element: Flow | undefined): Flow | undefined {
  return element && { kind: 'collection', element };
}

export function recordOf(fields: ReadonlyMap<string, () => Flow | undefined>): Flow {
  return { kind: 'record', field: (name) => fields.get(name)?.(), names: () => [...fields.keys()] };
}

export function elementOf(flow: Flow | undefined): Flow | undefined {
  if (flow?.kind === 'record') return firstOf(flow.names().map(flow.field));
  return flow?.kind === 'collection' ? flow.element : undefined;
}

export function firstOf(flows: (Flow | undefined)[]): Flow | undefined {
  return flows.find((flow) => flow !== undefined);
}

/** Whether a value holds an object whose attributes are no longer what they were. */
export function holdsMigrated(flow: Flow | undefined): boolean {
  if (flow?.kind === 'record') return flow.names().some((name) => holdsMigrated(flow.field(name)));
  return flow?.kind === 'migrated' || (flow !== undefined && holdsMigrated(flow.element));
}

function innermost(flow: Flow | undefined): Flow | undefined {
  return flow?.kind === 'collection' ? innermost(flow.element) : flow;
}

const PASS_ON =
  /^(try|coalesce|coalescelist|concat|merge|tolist|toset|tomap|distinct|reverse|slice|sensitive|nonsensitive)$/;
const LOOK_AT_SHAPE = /^(length|keys|can)$/;

/** What a function's result holds. `lost` if it takes a migrated object apart in a way that is not followed. */
export function flowOfCall(name: string, flows: (Flow | undefined)[]): Flow | 'lost' | undefined {
  const [first] = flows;
  if (PASS_ON.test(name)) return firstOf(flows);
  if (LOOK_AT_SHAPE.test(name)) return undefined;
  if (name === 'flatten') return collectionOf(innermost(first));
  if (name === 'zipmap') return flows[1];
  if (first?.kind !== 'migrated' && name === 'values') return collectionOf(elementOf(first));
  if (first?.kind !== 'migrated' && /^(one|element|lookup)$/.test(name)) return elementOf(first);
  return flows.some(holdsMigrated) ? 'lost' : undefined;
}
