import { expect, test } from 'vitest';
import { configVerdicts, lintUpdate } from '../../support/telmate.ts';

const inConfig = configVerdicts('qemu-os');
const set = (release, qemu_os) => lintUpdate(release, { qemu_os: 'win10' }, { qemu_os });

test('a new type is never sent up to 2.9.12, but restarts the VM', () => {
  expect(set('2.9.12', 'win11')).toMatchObject({ verdict: 'noise', impact: 'restart' });
  expect(set('2.9.13', 'win11').verdict).toBe('real');
});

test('an omitted type is never cleared, but "other" is sent', () => {
  expect([set('rc1', null).says('qemu-os'), set('rc1', 'other').verdict]).toEqual(['noise', 'real']);
});

test('lint-config finds both, unless ignore_changes covers them', async () => {
  expect(await inConfig('2.9.11', 'clone = "a"\nqemu_os = "win11"')).toEqual(['noise']);
  expect(await inConfig('2.9.11', 'clone = "a"\nqemu_os = "l26"')).toEqual([]);
  expect(await inConfig('2.9.14', '')).toEqual(['noise']);
  expect(await inConfig('2.9.14', 'lifecycle {\nignore_changes = [qemu_os]\n}')).toEqual([]);
});
