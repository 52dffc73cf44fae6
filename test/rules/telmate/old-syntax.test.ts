import { expect, test } from 'vitest';
import { configVerdicts } from '../../support/telmate.ts';

const inConfig = configVerdicts('old-syntax');

test.each([
  ['disk {\nslot = 0\ntype = "scsi"\n}', 'rc07', '2.9.14'],
  ['disk {\nslot = "scsi0"\n}', 'rc3', 'rc4'],
  ['disk {\nslot = "ide3"\n}', 'rc06', 'rc07'],
  ['disk {\nsize = "1.5G"\n}', 'rc6', '2.9.14'],
  ['network {\ntag = -1\n}', 'rc5', 'rc4'],
])('%j is rejected by %s, and taken by %s', async (body, rejects, takes) => {
  expect([await inConfig(rejects, body), await inConfig(takes, body)]).toEqual([['hazard'], []]);
});
