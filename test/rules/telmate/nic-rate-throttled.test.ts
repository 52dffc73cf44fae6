import { expect, test } from 'vitest';
import { configVerdicts, lintUpdate, nic } from '../../support/telmate.ts';

const inConfig = configVerdicts('nic-rate-throttled');
const limit = (release, from, to) =>
  lintUpdate(release, { network: [nic(0, { rate: from })] }, { network: [nic(0, { rate: to })] });

test('a rate throttles the NIC in the releases with the wrong unit', async () => {
  expect(['rc5', 'rc07', 'rc08'].map((release) => limit(release, 0, 100).verdict)).toEqual([
    'hazard',
    'hazard',
    'real',
  ]);
  expect(await inConfig('rc6', 'network {\nid = 0\nmodel = "virtio"\nrate = 100\n}')).toEqual(['hazard']);
});

test('the diff that returns changes nothing more, and lifting the limit is real', () => {
  expect(limit('rc07', 100000, 100)).toMatchObject({ verdict: 'hazard', impact: 'none' });
  expect(limit('rc07', 100000, null).verdict).toBe('real');
});
