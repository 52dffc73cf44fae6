import { expect, test } from 'vitest';
import { configVerdicts, lintUpdate, nic } from '../../support/telmate.ts';

const inConfig = configVerdicts('vlan-tag-not-sent');

test('only 3.0.1-rc5 drops the tag', async () => {
  const tag = (release) =>
    lintUpdate(release, { network: [nic(0, { tag: 0 })] }, { network: [nic(0, { tag: 20 })] }).verdict;
  expect([tag('rc5'), tag('rc6')]).toEqual(['hazard', 'real']);
  expect(await inConfig('rc5', 'network {\nid = 0\nmodel = "virtio"\ntag = 20\n}')).toEqual(['hazard']);
});
