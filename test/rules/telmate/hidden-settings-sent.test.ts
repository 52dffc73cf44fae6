import { expect, test } from 'vitest';
import { lintUpdate, settled } from '../../support/telmate.ts';

const update = (before, keys) => lintUpdate('rc6', before, { agent_timeout: 90 }, keys && { guests: { 100: keys } });

test('the first update takes the balloon device away', () => {
  expect(update({ balloon: 0 }, { agent: '1' })).toMatchObject({ verdict: 'real', impact: 'restart' });
  expect(update({ memory: 2048, balloon: 2048 }, { memory: '2048' })).toMatchObject({
    verdict: 'noise',
    impact: 'none',
  });
});

test('a default that is written out restarts the VM, and stays noise', () => {
  expect(update({ qemu_os: 'other' }, settled())).toMatchObject({ verdict: 'noise', impact: 'restart' });
  expect(update({ qemu_os: 'other' }, settled({ ostype: 'other' })).impact).toBe('none');
  expect(update({ qemu_os: 'other' }).caveats.join()).toContain('ostype=other');
});

test('a bootdisk beside a boot order needs no guest facts', () => {
  expect(['order=scsi0', 'c'].map((boot) => update({ boot, bootdisk: 'scsi0' }).impact)).toEqual(['restart', 'none']);
});

test('3.0.1-rc4 sets an empty password, which only guest facts can tell', () => {
  const edit = (options) => lintUpdate('rc4', { cipassword: '' }, { agent_timeout: 90 }, options);
  expect(edit({}).caveats.join()).toContain('an empty one');
  expect(edit({ guests: { 100: settled() } }).finding('telmate/hidden-settings-sent').message).toContain(
    'empty cloud-init password',
  );
});
