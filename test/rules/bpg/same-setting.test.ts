import { expect, test } from 'vitest';
import { CLONE, cloudInit, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

test("an import's empty agent type is noise, and on_boot is not", async () => {
  const result = await lintCase('bpg-import-defaults');
  expect(['agent', 'on_boot'].map(result.verdictAt)).toEqual(['noise', 'real']);
});

test('dns.server moved to dns.servers is noise, unless the server changes', () => {
  const before = cloudInit({ dns: [{ server: '192.0.2.1', servers: [] }] });
  const moved = (server: string) => lintVm(before, cloudInit({ dns: [{ server: '', servers: [server] }] }));
  expect(moved('192.0.2.1')).toMatchObject({
    verdict: 'noise',
    impact: 'restart',
    rules: expect.arrayContaining(['bpg/same-setting']),
  });
  expect(moved('192.0.2.2')).toMatchObject({ verdict: 'real' });
});

test('a default beside a real edit in one block is told apart', () => {
  const result = lintVm(
    { agent: [{ enabled: true, trim: false, type: '' }] },
    { agent: [{ enabled: true, trim: true, type: 'virtio' }] },
  );
  expect(['agent[0].type', 'agent[0].trim'].map(result.verdictAt)).toEqual(['noise', 'real']);
});

test('a block of defaults is real on a clone, whose own values the plan lacks', () => {
  const agent = [{ enabled: false, timeout: '15m', type: 'virtio' }];
  expect(lintVm({}, { agent })).toMatchObject({ verdict: 'noise' });
  expect(lintVm(CLONE, { agent })).toMatchObject({ verdict: 'real' });
});

test('a MAC address in another case is real', () => {
  expect(
    lintVm(
      { network_device: [{ mac_address: 'BC:24:11:AA:BB:CC' }] },
      { network_device: [{ mac_address: 'bc:24:11:aa:bb:cc' }] },
    ),
  ).toMatchObject({ verdict: 'real' });
});

test('an attribute that the model lacks is real', () => {
  expect(lintVm({ cpu: [{ cores: 1, future: 'a' }] }, { cpu: [{ cores: 1, future: 'b' }] })).toMatchObject({
    verdict: 'real',
  });
});
