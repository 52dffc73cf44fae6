import { expect, test } from 'vitest';
import { cloudInit, lintContainer, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

const account = (username: string | null) => cloudInit({ user_account: [{ username, keys: ['ssh-rsa A'] }] });

test('a deleted dns block is noise that restarts the VM', async () => {
  expect(await lintCase('bpg-dns-block-removed')).toMatchObject({
    verdict: 'noise',
    impact: 'restart',
    rules: expect.arrayContaining(['bpg/removal-not-sent']),
  });
});

test('one of two servers going is real', () => {
  expect(
    lintVm(
      cloudInit({ dns: [{ servers: ['192.0.2.1', '192.0.2.2'] }] }),
      cloudInit({ dns: [{ servers: ['192.0.2.1'] }] }),
    ),
  ).toMatchObject({ verdict: 'real' });
});

test('a blank user name is sent up to 0.74.0', () => {
  expect(lintVm(account('ops'), account(null), { version: '0.74.1' })).toMatchObject({ verdict: 'noise' });
  expect(lintVm(account('ops'), account(null), { version: '0.74.0' })).toMatchObject({ verdict: 'real' });
});

test('an EFI disk stays, but a serial port goes', () => {
  expect(lintVm({ efi_disk: [{ type: '4m' }] }, { efi_disk: [] })).toMatchObject({
    verdict: 'noise',
    impact: 'restart',
    rules: expect.arrayContaining(['bpg/removal-not-sent']),
  });
  expect(lintVm({ serial_device: [{ device: 'socket' }] }, { serial_device: [] })).toMatchObject({ verdict: 'real' });
});

test("a container's features stay up to 0.105.0", () => {
  const before = { features: [{ nesting: true }] };
  expect(lintContainer(before, { features: [] }, { version: '0.105.0' })).toMatchObject({
    verdict: 'noise',
    impact: 'none',
  });
  expect(lintContainer(before, { features: [] }, { version: '0.106.0' })).toMatchObject({
    verdict: 'real',
    impact: 'change',
  });
});
