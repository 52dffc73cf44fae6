import { join, relative } from 'node:path';
import { isInside } from '../../files/find-up.ts';
import { UNIT_FILES } from '../terragrunt/unit-file.ts';
import { configurationOf, type Folder, hasState, kindOf, type Kind, readFolders, real } from './folders.ts';
import { areaBeneath } from './search-area.ts';

export interface FoundRoot {
  /** It starts with the folder that was searched, as that was spelt. */
  dir: string;
  kind: Kind;
  /** Whether it has a state or a backend, or is a unit. */
  hasState: boolean;
  /** Of a unit with a local `source` and no HCL of its own: that folder, and the files that configure it. */
  unit?: { source: string; files: string[] };
}

function unitOf(folder: Folder): FoundRoot['unit'] {
  const source = configurationOf(folder).length === 0 ? folder.calls[0]?.target : undefined;
  const own = UNIT_FILES.filter((name) => folder.names.includes(name)).map((name) => join(folder.dir, name));
  return source === undefined ? undefined : { source, files: [...own, ...folder.includes] };
}

/** What `top` is itself, and the folders beneath it that have a state or that nothing there calls. */
export async function findRoots(top: string): Promise<{ own?: FoundRoot; beneath: FoundRoot[]; closed: string[] }> {
  const area = areaBeneath(real(top));
  const folders = await readFolders(area);
  const called = new Set(folders.flatMap(({ calls }) => calls.map(({ target }) => target)));
  const linkedTo = new Set(
    folders.flatMap(configurationOf).flatMap((path) => (real(path) === path ? [] : [real(path)])),
  );
  const spelt = (dir: string): string => (dir === area.top ? top : join(top, relative(area.top, dir)));
  const found = folders.flatMap((folder) => {
    const isTop = folder.dir === area.top;
    const uses = { isCalled: called.has(folder.dir), supplies: configurationOf(folder).some((it) => linkedTo.has(it)) };
    const kind = kindOf(folder, area.top, uses) ?? (isTop ? 'library' : undefined);
    if (!kind || !isInside(folder.dir, area.top)) return [];
    return [
      { dir: spelt(folder.dir), kind, hasState: hasState(folder), unit: kind === 'unit' ? unitOf(folder) : undefined },
    ];
  });
  return {
    own: found.find(({ dir }) => dir === top),
    beneath: found.filter(({ dir }) => dir !== top),
    closed: area.closed.map(spelt),
  };
}
