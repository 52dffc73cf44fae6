import { existsSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { isFolder } from '../../files/read.ts';
import { LOCK_FILE } from '../../hcl/lock-file.ts';
import { Sources } from '../../hcl/sources.ts';

/** Terragrunt copies a unit's files over those of its source, but of hidden ones only the lock file. */
export const isCopied = (name: string): boolean => !name.startsWith('.') || name === LOCK_FILE;

interface Layers {
  moduleDir: string;
  unitDir: string;
}

/** The files of a unit's root module. Each keeps the path of the folder that it comes from. */
export class UnitSources extends Sources {
  constructor(
    private readonly layers: Layers,
    private readonly texts: ReadonlyMap<string, string>,
    private readonly sharedName: (path: string) => string = (path) => path,
  ) {
    super(texts, true, (path) => sharedName(isFolder(path) ? path : this.#placeOf(path)));
  }

  #inUnit(path: string): string | undefined {
    const within = relative(this.layers.moduleDir, path);
    return within.split(sep).every(isCopied) ? join(this.layers.unitDir, within) : undefined;
  }

  #placeOf(path: string): string {
    const above = this.#inUnit(path);
    return above !== undefined && (this.isOverlaid(above) || existsSync(above)) ? above : path;
  }

  override under(texts: ReadonlyMap<string, string>): Sources {
    return new UnitSources(this.layers, new Map([...this.texts, ...texts]), this.sharedName);
  }

  override list(dir: string): string[] {
    const above = this.#inUnit(dir);
    const own = above === undefined ? [] : super.list(above).filter(isCopied);
    return [...new Set([...super.list(dir), ...own])].sort();
  }

  override read(path: string): string | undefined {
    return super.read(this.#placeOf(path));
  }
}
