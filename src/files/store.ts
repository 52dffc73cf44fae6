import { existsSync, rmSync } from 'node:fs';
import { readBytes } from './read.ts';
import { overwrite, writing } from './write.ts';

/** `undefined` where there is no file, or no state. */
export type Content = Buffer | undefined;

/** Enough to find a store again in a later run. */
export type StoreId = { kind: 'file' | 'state-file'; path: string } | { kind: 'workspace'; workspace: string };

/** One thing that a transaction writes: a file, or a workspace's state behind a backend. */
export interface Store {
  id: StoreId;
  /** What messages call it. */
  name: string;
  read(): Promise<Content>;
  /** `current` is what `read` has just given. */
  write(content: Content, current: Content): Promise<void>;
  /** Whether two contents say the same, however they are spelt. */
  same(left: Content, right: Content): boolean;
  /** Keeps Terraform out while `work` runs, where that is possible. */
  whileLocked<Result>(work: () => Promise<Result>): Promise<Result>;
}

export function sameBytes(left: Content, right: Content): boolean {
  return left && right ? left.equals(right) : left === right;
}

export function fileStore(path: string): Store {
  return {
    id: { kind: 'file', path },
    name: path,
    read: () => Promise.resolve(existsSync(path) ? readBytes(path) : undefined),
    write: (content) => Promise.resolve(content ? overwrite(path, content) : writing(path, () => rmSync(path))),
    same: sameBytes,
    whileLocked: (work) => work(),
  };
}

/** A path tells whose state it is, but the name of a workspace does not. */
export function namedAmongRoots(store: Store, root: string): Store {
  return store.id.kind === 'workspace' ? { ...store, name: `${store.name} in ${root}` } : store;
}
