import type { DraftItem, GapLine } from './draft.ts';

/** All that can be edited in a draft, in one list. It is much cheaper to take than the printed text. */
export type Snapshot = unknown[];

function addLines(snapshot: Snapshot, lines: GapLine[]): void {
  snapshot.push(lines.length);
  for (const { text, level } of lines) snapshot.push(text, level);
}

/** Adds an item to `snapshot`, which may start with whatever else a result depends on. */
export function snapshotOf(item: DraftItem, snapshot: Snapshot = []): Snapshot {
  snapshot.push(item, item.origin, item.after);
  addLines(snapshot, item.above);
  if (item.kind === 'attribute') snapshot.push(item.name, item.text);
  else {
    snapshot.push(item.type, item.opening, item.labels.length, ...item.labels, item.items.length);
    addLines(snapshot, item.closing);
    for (const child of item.items) snapshotOf(child, snapshot);
  }
  return snapshot;
}

/** Computes again only when `snapshot` gives something else than the last time. */
export function whileUnchanged<Value>(snapshot: () => Snapshot, compute: () => Value): () => Value {
  let last: { snapshot: Snapshot; value: Value } | undefined;
  return () => {
    const now = snapshot();
    const isSame = last?.snapshot.length === now.length && last.snapshot.every((part, at) => part === now[at]);
    if (!last || !isSame) last = { snapshot: now, value: compute() };
    return last.value;
  };
}
