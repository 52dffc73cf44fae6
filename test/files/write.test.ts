import { chmodSync, linkSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { rewriteFile, writePrivateCopy } from '../../src/files/write.ts';
import { scratchFolder } from '../support/folders.ts';

it('writes a copy that only the user reads, even over a public file', () => {
  const dir = scratchFolder({ public: 'a longer text' });
  chmodSync(join(dir, 'public'), 0o644);
  for (const path of [join(dir, 'public'), join(dir, 'new/copy')]) {
    writePrivateCopy(path, 'state', [], () => true);
    expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual(['state', 0o600]);
  }
});

it.each([symlinkSync, linkSync])('never writes a copy over the input under another name', (link) => {
  const dir = scratchFolder({ input: 'state' });
  link(join(dir, 'input'), join(dir, 'alias'));
  expect(() => writePrivateCopy(join(dir, 'alias'), 'other', [join(dir, 'input')], () => true)).toThrow(/is the input/);
  expect(readFileSync(join(dir, 'input'), 'utf8')).toBe('state');
});

it('rewrites a file only if it is as it was read', () => {
  const path = join(scratchFolder({ 'main.tf': '\ufeffa = 100' }), 'main.tf');
  expect(() => rewriteFile(path, 'a = 2', 'a = 3')).toThrow(/changed while tfpx ran/);
  rewriteFile(path, 'a = 100', 'a = 3');
  expect(readFileSync(path, 'utf8')).toBe('\ufeffa = 3');
});
