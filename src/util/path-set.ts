import type { AttributePath } from './attribute-path.ts';
import { remembered } from './memo.ts';

/** Paths as a tree, so that a look-up takes no longer for there being many. */
export class PathSet {
  private isMember = false;
  private readonly children = new Map<string | number, PathSet>();

  constructor(paths: readonly AttributePath[] = []) {
    for (const path of paths) this.add(path);
  }

  add(path: AttributePath, depth = 0): void {
    const step = path[depth];
    if (step === undefined) this.isMember = true;
    else remembered(this.children, step, () => new PathSet()).add(path, depth + 1);
  }

  /** Whether `path` is a member or lies under one. */
  covers(path: AttributePath, depth = 0): boolean {
    const step = path[depth];
    return this.isMember || (step !== undefined && this.children.get(step)?.covers(path, depth + 1) === true);
  }

  /** Whether a member is `path` or lies under it. */
  reaches(path: AttributePath, depth = 0): boolean {
    const step = path[depth];
    if (step === undefined) return this.isMember || this.children.size > 0;
    return this.children.get(step)?.reaches(path, depth + 1) === true;
  }
}
