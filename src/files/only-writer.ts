import * as fs from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../util/errors.ts';
import { deferringSignals } from '../util/interruption.ts';
import { JOURNAL_FOLDER } from './journal.ts';
import { readText } from './read.ts';
import { overwrite, OWNER_ONLY, writing } from './write.ts';

function isRunning(owner: string): boolean {
  const [pid, host, time] = owner.split(' ');
  if (host !== hostname()) return false;
  // Another call of the library, or an earlier process that had the same id, as each has in a container.
  if (Number(pid) === process.pid) return Number(time) >= Date.now() - process.uptime() * 1000;
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function asWriterIn<Result>(dir: string, work: () => Promise<Result>): Promise<Result> {
  const [folder, marker] = [join(dir, JOURNAL_FOLDER), join(dir, JOURNAL_FOLDER, 'writer')];
  return deferringSignals(async () => {
    writing(marker, () => {
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
      overwrite(join(folder, '.gitignore'), Buffer.from('*\n'), OWNER_ONLY);
      if (fs.existsSync(marker)) {
        if (isRunning(readText(marker))) {
          throw new InputError(`Another tfpx is writing in ${dir}. Wait for it, or delete ${marker} if there is none.`);
        }
        fs.rmSync(marker);
      }
      fs.writeFileSync(marker, `${process.pid} ${hostname()} ${Date.now()}`, { flag: 'wx', mode: OWNER_ONLY });
    });
    try {
      return await work();
    } finally {
      fs.rmSync(marker, { force: true });
    }
  });
}

/** Keeps a second tfpx from taking a write in progress for one that was killed. */
export function asOnlyWriter<Result>(
  [dir, ...others]: readonly string[],
  work: () => Promise<Result>,
): Promise<Result> {
  return dir === undefined ? work() : asWriterIn(dir, () => asOnlyWriter(others, work));
}
