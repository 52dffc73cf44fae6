import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isSameFolder, type Journal, type LostJournal, readJournals, rootsOf } from '../files/journal.ts';
import { isFolder } from '../files/read.ts';
import { InputError } from '../util/errors.ts';
import { shellWord } from '../util/shell.ts';
import { findRoots } from './readers/find-roots.ts';

type Known = Journal | LostJournal;

const isSame = (left: Known, right: Known): boolean => isSameFolder(left.folder, right.folder);

/** A joint write is undone whole or not at all, so its journal and every root must be where they were to each other. */
export function requireWhole(journal: Known): Journal {
  if ('lostFrom' in journal) {
    throw new InputError(
      `The write of ${journal.time} ${journal.status === 'writing' ? 'did not finish, and ' : ''}was a joint one, whose journal is no longer in ${journal.lostFrom}. Put the roots and their .tfpx folders back as they lay. To give that write up, make state and HCL agree, then delete ${join(journal.folder, 'journal.json')}.`,
    );
  }
  for (const { dir } of rootsOf(journal).slice(1)) {
    const known = isFolder(dir) ? readJournals(dir).filter(({ time }) => time === journal.time) : undefined;
    if (known && (known.length === 0 || known.some((it) => isSame(it, journal)))) continue;
    throw new InputError(
      `The write of ${journal.time} in ${journal.dir} took in ${dir} too, and one of them has been moved or copied since. Put the roots back as they lay. The old content is in ${journal.folder}.`,
    );
  }
  return journal;
}

/** The last write that `dir` took part in, and that was not undone. */
function lastIn(dir: string): Known | undefined {
  const written = readJournals(dir).filter(({ status }) => status === 'written');
  const kept = written.filter((journal) => 'entries' in journal);
  const isOver = (journal: Journal): boolean =>
    journal.restores !== undefined ||
    kept.some((other) => other.restores === journal.number && isSameFolder(other.dir, journal.dir));
  return written.findLast((journal) => 'lostFrom' in journal || !isOver(journal));
}

/** The folder that `path` is or lies in, or the roots beneath it if it is none itself. */
export async function writtenRoots(path: string): Promise<string[]> {
  if (!isFolder(path)) return [existsSync(path) ? dirname(path) : path];
  if (readJournals(path).length > 0) return [path];
  const { own, beneath } = await findRoots(path);
  return own?.hasState ? [path] : beneath.map(({ dir }) => dir);
}

/** The one write to undo. `named` has the roots that each of the named folders stands for. */
export function lastWrite(named: ReadonlyMap<string, readonly string[]>): Journal {
  const each = [...named].map(([dir, roots]) => {
    const writes = roots.flatMap((root) => lastIn(root) ?? []);
    return { dir, last: writes.sort((left, right) => (left.time < right.time ? -1 : 1)).at(-1) };
  });
  // A root that was named but needed no change took no part in the write.
  const [first, ...others] = each.flatMap(({ dir, last }) => (last ? [{ dir, last }] : []));
  if (!first) {
    const places = [...named.keys()].map((dir) => (dir === '.' ? 'this folder' : dir));
    throw new InputError(`There is no write to undo in ${places.join(', ')}. Name the folder that tfpx wrote in.`);
  }
  const journal = requireWhole(first.last);
  const apart = others.find(({ last }) => !isSame(last, journal));
  if (apart) throw new InputError(`${first.dir} and ${apart.dir} were last written apart. Restore one at a time.`);
  for (const { dir } of rootsOf(journal)) {
    const last = lastIn(dir);
    const isLater = last && !isSame(last, journal) && readJournals(dir).some((it) => isSame(it, journal));
    if (isLater)
      throw new InputError(
        `${dir} was written again after the joint write. Undo that first: tfpx restore ${shellWord(dir)}`,
      );
  }
  return journal;
}
