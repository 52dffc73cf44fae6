import { expect, test } from 'vitest';
import { configVerdicts, disk, lintCreate, tree } from '../../support/telmate.ts';

const inConfig = configVerdicts('template-drive-lost');
const template = { name: 'ubuntu', scsi0: 'ceph:base-9000-disk-0,size=10G' };
const clone = (slots, keys = {}, release = 'rc07') =>
  lintCreate(release, { clone: 'ubuntu', ...tree(slots) }, { guests: { 9000: { ...template, ...keys } } });

test("another bus or a smaller size loses the template's disk", () => {
  expect([clone({ virtio0: disk() }).impact, clone({ scsi0: disk({ size: '8G' }) }).impact]).toEqual(['loss', 'loss']);
});

test('its own slot and a larger size keep it', () => {
  expect(clone({ scsi0: disk() })).toMatchObject({ verdict: 'real', impact: 'change', caveats: [] });
});

test('3.0.2-rc08 detaches an EFI disk that is not declared', () => {
  const efi = { efidisk0: 'ceph:base-9000-disk-1,size=1M' };
  expect(['rc07', 'rc08'].map((release) => clone({ scsi0: disk() }, efi, release).verdict)).toEqual(['real', 'hazard']);
});

test('without the template, only a clone with no disk is certain', async () => {
  expect(lintCreate('rc07', { clone: 'ubuntu' }).verdict).toBe('hazard');
  expect(lintCreate('rc07', { clone: 'ubuntu', ...tree({ virtio0: disk() }) })).toMatchObject({
    verdict: 'real',
    caveats: [expect.any(String)],
  });
  expect(await inConfig('rc07', 'clone_id = 9000')).toEqual(['hazard']);
});
