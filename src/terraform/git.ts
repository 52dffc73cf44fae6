// What git knows of a module's checkout. Nothing here changes it.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { InputError } from '../util/errors.ts';
import { run } from './process.ts';

export interface Remote {
  /** `.` is the checkout itself. */
  name: string;
  url: string;
}

export interface Checkout {
  dir: string;
  /** Nothing before the first commit. */
  commit?: string;
  tags: string[];
  /** Those of `commit`, the highest version first. */
  ownTags: string[];
  remotes: Remote[];
  /** Paths of files that differ from `commit`. */
  changed: string[];
  /** Paths of files that are untracked or ignored. A folder that is ignored whole stands for its files. */
  untracked: string[];
}

/** What a remote has of a checkout's commit. */
export interface Served {
  hasCommit: boolean;
  tags: string[];
}

/** A git hook sets the first three, which would point every command at the hook's own repository. */
const ENVIRONMENT = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
};

/** The lines that git prints, or nothing if it fails. Its errors are dropped, since they may quote a URL's password. */
async function git(dir: string, args: string[]): Promise<string[] | undefined> {
  const command = which.sync('git', { nothrow: true });
  if (!command) throw new InputError('git is needed for --module, and is not on PATH.');
  const { ok, stdout } = await run({ command, cwd: dir }, args, { env: ENVIRONMENT });
  return ok
    ? stdout
        .toString()
        .split(args.includes('-z') ? '\0' : /\r?\n/)
        .filter(Boolean)
    : undefined;
}

/** Each as it is configured, and as `insteadOf` rewrites it. */
async function remotesOf(dir: string): Promise<Remote[]> {
  const configured = (await git(dir, ['config', '--get-regexp', '^remote\\..*\\.url$'])) ?? [];
  const rewritten = (await git(dir, ['remote', '--verbose'])) ?? [];
  return [...configured, ...rewritten].flatMap((line) => {
    const [, name, url] = /^remote\.(.+?)\.url (.*)$/.exec(line) ?? /^(\S+)\t(.*) \(fetch\)/.exec(line) ?? [];
    return name && url ? [{ name, url }] : [];
  });
}

export async function readCheckout(dir: string): Promise<Checkout> {
  const [top] = (await git(dir, ['rev-parse', '--show-toplevel'])) ?? [];
  const status = await git(dir, [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=all',
    '--ignored=matching',
  ]);
  if (top === undefined || !status)
    throw new InputError(`${dir} is not a git checkout, or git refuses to read it. Try git status there.`);
  if (realpathSync.native(top) !== realpathSync.native(dir)) {
    throw new InputError(
      `${dir} is not the top of its git checkout. Give --module ${top}, from where a source's //subdir counts.`,
    );
  }
  const pathsOf = (lines: string[]): string[] => lines.map((line) => join(dir, line.slice(3)));
  const isUntracked = (line: string): boolean => /^[?!]/.test(line);
  const [commit] = (await git(dir, ['rev-parse', '--verify', '--quiet', 'HEAD'])) ?? [];
  const tags = async (...filter: string[]): Promise<string[]> =>
    (await git(dir, [
      'for-each-ref',
      '--sort=-version:refname',
      '--format=%(refname:strip=2)',
      ...filter,
      'refs/tags',
    ])) ?? [];
  return {
    dir,
    commit,
    tags: await tags(),
    ownTags: commit ? await tags('--points-at', commit) : [],
    remotes: [...(await remotesOf(dir)), { name: '.', url: top }],
    changed: pathsOf(status.filter((line) => !isUntracked(line))),
    untracked: pathsOf(status.filter(isUntracked)),
  };
}

/** Asks the remote, as `init` will. Nothing if it does not answer. */
export async function servedBy({ dir, commit = '', ownTags }: Checkout, remote: string): Promise<Served | undefined> {
  const listed = await git(dir, ['ls-remote', '--heads', '--tags', '--', remote]);
  if (!listed) return undefined;
  // An annotated tag is followed by its commit, which takes its place here.
  const tips = new Map(listed.map((line) => line.split('\t')).map(([id, ref = '']) => [ref.replace('^{}', ''), id]));
  const holders = (await git(dir, ['for-each-ref', '--contains', commit, '--format=%(objectname) %(refname)'])) ?? [];
  const ids = new Set(tips.values());
  const isOnRemote = ([id, ref = '']: string[]): boolean =>
    ids.has(id) || (ref.startsWith(`refs/remotes/${remote}/`) && tips.has(ref.replace(`remotes/${remote}`, 'heads')));
  return {
    hasCommit: ids.has(commit) || holders.some((line) => isOnRemote(line.split(' '))),
    tags: ownTags.filter((tag) => tips.get(`refs/tags/${tag}`) === commit),
  };
}
