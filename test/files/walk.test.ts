import { symlinkSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { walk } from '../../src/files/walk.ts';
import { scratchFolder } from '../support/folders.ts';

function walked(options = {}) {
  const root = scratchFolder({ 'top/a/deep/x': '', 'top/b/marker': '', 'top/b/in/x': '', 'top/no/x': '', 'out/x': '' });
  const top = join(root, 'top');
  for (const [name, target] of Object.entries({ away: '../out', circle: '.', broken: 'gone' })) {
    symlinkSync(target, join(top, name));
  }
  const { folders, links, unreadable } = walk(top, { skips: (path) => basename(path) === 'no', ...options });
  const named = (entries) => entries.map((entry) => relative(top, entry.path ?? entry).replaceAll('\\', '/'));
  return { folders: named(folders), links: named(links), unreadable: named(unreadable) };
}

test('links are only listed, unless they are to be followed', () => {
  const own = ['', 'a', 'a/deep', 'b', 'b/in'];
  expect(walked()).toEqual({ folders: own, links: ['away', 'broken', 'circle'], unreadable: [] });
  expect(walked({ followsLinks: true })).toMatchObject({ folders: [...own, 'away'], unreadable: ['broken'] });
});

test('a dropped folder takes all below it along', () => {
  expect(walked({ drops: ({ names }) => names.includes('marker') }).folders).toEqual(['', 'a', 'a/deep']);
});

test('a limit keeps the nearest folders, and one more to show that it was passed', () => {
  expect(walked({ maxFolders: 2 }).folders).toEqual(['', 'a', 'b']);
});
