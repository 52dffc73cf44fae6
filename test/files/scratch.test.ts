import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../support/folders.ts';

// As on Windows for a user without the privilege: only a junction can be made, and one to a file leads nowhere.
async function withoutFileLinks(original) {
  const fs = await original();
  function symlinkSync(target, path, type) {
    if (type !== 'junction') throw Object.assign(new Error('operation not permitted'), { code: 'EPERM' });
    fs.symlinkSync(fs.statSync(target, { throwIfNoEntry: false })?.isFile() ? 'nowhere' : target, path);
  }
  return { ...fs, symlinkSync, copyFileSync: (from, to) => from.endsWith('.tfvars') && fs.copyFileSync(from, to) };
}

test('a file is copied where only folders can be linked', async () => {
  // Test files share their modules, so the mock must neither come too late nor stay.
  vi.resetModules();
  vi.doMock('node:fs', withoutFileLinks);
  onTestFinished(() => {
    vi.doUnmock('node:fs');
    vi.resetModules();
  });
  const { withScratch } = await import('../../src/files/scratch.ts');
  const dir = scratchFolder({ 'a.tfvars': 'a = 1', 'keys/id.pub': 'key' });
  await withScratch(async (scratch) => {
    const standIn = scratch.enter(dir);
    expect(readFileSync(join(standIn, 'a.tfvars'), 'utf8')).toBe('a = 1');
    expect(lstatSync(join(standIn, 'a.tfvars')).isFile()).toBe(true);
    expect(lstatSync(join(standIn, 'keys')).isSymbolicLink()).toBe(true);
  });
});
