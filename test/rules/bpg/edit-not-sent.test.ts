import { expect, test } from 'vitest';
import { disk, lintBody, lintContainer, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

const ssdOn = (slot: string) =>
  lintVm({ disk: [disk(slot, 0, { ssd: false })] }, { disk: [disk(slot, 0, { ssd: true })] });

test('a new file_format is noise', async () => {
  expect(await lintCase('bpg-file-format-ignored')).toMatchObject({
    verdict: 'noise',
    impact: 'none',
    rules: expect.arrayContaining(['bpg/edit-not-sent']),
  });
});

test('ssd is noise on VirtIO and real on SCSI', () => {
  expect(ssdOn('virtio0')).toMatchObject({
    verdict: 'noise',
    impact: 'none',
    rules: expect.arrayContaining(['bpg/edit-not-sent']),
  });
  expect(ssdOn('scsi0')).toMatchObject({ verdict: 'real', impact: 'change' });
});

test("a container's start_on_boot is sent from 0.95.0", () => {
  const lint = (version: string) =>
    lintContainer({ start_on_boot: true, description: 'a' }, { start_on_boot: false }, { version });
  expect(lint('0.82.0')).toMatchObject({ verdict: 'noise', impact: 'none' });
  expect(lint('0.95.0')).toMatchObject({ verdict: 'real', impact: 'change' });
});

test('--fix deletes what is never sent', async () => {
  const { found, fixed } = await lintBody(
    'disk {\ninterface = "virtio0"\nssd = true\n}\ndisk {\ninterface = "scsi0"\niothread = true\n}\n',
  );
  expect(found).toEqual(['noise edit-not-sent']);
  expect(fixed).not.toContain('ssd');
  expect(fixed).toContain('iothread = true');
});
