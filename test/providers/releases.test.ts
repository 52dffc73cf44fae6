import { expect, test } from 'vitest';
import { releaseOf } from '../../src/providers/releases.ts';
import { isFrom, isUpTo } from '../../src/providers/span.ts';

test('release candidates are ordered by number, not as text', () => {
  const rc10 = releaseOf('Telmate/proxmox', '3.0.1-rc10');
  expect(isFrom(rc10, '3.0.1-rc9')).toBe(true);
  expect(isUpTo(rc10, '3.0.1-rc2')).toBe(false);
  expect(isFrom(rc10, '3.0.2-rc01')).toBe(false);
  expect(isFrom(releaseOf('bpg/proxmox', 'v0.100.0'), '0.99.0')).toBe(true);
});

test("the fork's 2.10.0 behaves as rc1, and Telmate has no such release", () => {
  expect(releaseOf('registry.terraform.io/TheGameProfi/proxmox', '2.10.0')).toEqual({
    provider: 'telmate',
    version: '3.0.1-rc1',
  });
  expect(releaseOf('telmate/proxmox', '2.10.0')).toBeUndefined();
  expect(releaseOf('bpg/other', '0.1.0')).toBeUndefined();
});
