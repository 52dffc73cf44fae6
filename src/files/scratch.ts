import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, parse, relative, resolve } from 'node:path';
import { deferringSignals } from '../util/interruption.ts';
import { isFolder, MEBIBYTE, namesIn } from './read.ts';
import { writing } from './write.ts';

/** A folder that only the user can enter, removed when `work` ends. */
export function withScratch<Result>(work: (scratch: Scratch) => Promise<Result>): Promise<Result> {
  return deferringSignals(async () => {
    const path = writing(tmpdir(), () => fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tfpx-'))));
    try {
      return await work(new Scratch(path));
    } finally {
      fs.rmSync(path, { recursive: true, force: true });
    }
  });
}

/** What `copyNearby` may spend. The rest stays linked. */
const COPY_BUDGET = { entries: 2000, bytes: 32 * MEBIBYTE };

/** A larger file that cannot be linked is left out. The folders on the way down may hold anything. */
const MAX_UNLINKED_BYTES = 4 * MEBIBYTE;

/** On Windows a junction cannot lead to a file, and a link to one takes a privilege that most users lack. */
function link(target: string, path: string): void {
  try {
    fs.symlinkSync(target, path, isFolder(target) ? 'junction' : 'file');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') throw error;
    try {
      if (fs.statSync(target).size <= MAX_UNLINKED_BYTES) fs.copyFileSync(target, path);
    } catch {
      // Windows keeps files such as NTUSER.DAT locked. If the run needs one, it says so.
    }
  }
}

/**
 * Can stand in for any part of the file system, at the same depth. A folder that is entered is a real one whose
 * entries link to the originals, so `../key.pub` resolves and nothing large is copied.
 */
export class Scratch {
  /** What stands for the root of the file system. */
  readonly tree: string;
  readonly #entered = new Set<string>();
  readonly #budget = { ...COPY_BUDGET };

  constructor(readonly path: string) {
    this.tree = join(path, 'tree');
  }

  /** Makes the stand-in for a folder and for all above it, and returns its path. */
  enter(folder: string): string {
    const wanted = resolve(folder);
    const real = fs.realpathSync(wanted);
    const standIn = join(this.tree, relative(parse(wanted).root, wanted));
    if (this.#entered.has(wanted)) return standIn;
    this.#entered.add(wanted);
    const parent = dirname(wanted);
    if (parent !== wanted) this.enter(parent);
    if (real === wanted) {
      this.remove(standIn);
      fs.mkdirSync(standIn);
      for (const name of namesIn(real)) link(join(real, name), join(standIn, name));
      return standIn;
    }
    const target = this.enter(real);
    if (fs.lstatSync(wanted).isSymbolicLink()) {
      this.remove(standIn);
      fs.symlinkSync(relative(fs.realpathSync(dirname(standIn)), target), standIn, 'junction');
    }
    return standIn;
  }

  /** Turns links into copies, nearest first, so that what a data source writes in `folders` stays in the scratch. */
  copyNearby(folders: readonly string[], isSkipped: (name: string) => boolean): void {
    const nearest = new Set(folders.map((folder) => fs.realpathSync(folder)));
    const queue = new Set(nearest);
    for (const folder of queue) {
      const names = namesIn(folder);
      if (!nearest.has(folder) && (this.#budget.entries -= names.length) < 0) return;
      const standIn = this.enter(folder);
      for (const path of names.filter((name) => !isSkipped(name)).map((name) => join(folder, name))) {
        const stats = isReadable(path) ? fs.lstatSync(path) : undefined;
        if (stats?.isDirectory() && path !== this.path) queue.add(path);
        else if (stats?.isFile() && stats.size <= this.#budget.bytes) {
          this.#budget.bytes -= stats.size;
          this.copy(path, join(standIn, basename(path)));
        }
      }
    }
  }

  /** A new, empty folder in one of the scratch. */
  makeFolder(parent: string): string {
    return fs.mkdtempSync(join(parent, 'tfpx-'));
  }

  /** Removes a link, never what it leads to. */
  remove(path: string): void {
    if (fs.lstatSync(path, { throwIfNoEntry: false })) fs.unlinkSync(path);
  }

  write(path: string, text: string): void {
    writing(path, () => {
      this.remove(path);
      fs.writeFileSync(path, text);
    });
  }

  /** Copies a file or a folder, if it exists. Links are followed, and broken ones left out. */
  copy(source: string, path: string, isWanted: (source: string) => boolean = () => true): void {
    if (!fs.existsSync(source)) return;
    writing(path, () => {
      this.remove(path);
      const filter = (entry: string): boolean => isWanted(entry) && fs.existsSync(entry);
      fs.cpSync(source, path, { recursive: true, dereference: true, filter, mode: fs.constants.COPYFILE_FICLONE });
    });
  }
}

function isReadable(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
