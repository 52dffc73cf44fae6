import { expect, test } from 'vitest';
import { lintCase } from '../../support/plans.ts';
import { configVerdicts, lintUpdate } from '../../support/telmate.ts';

const inConfig = configVerdicts('firmware-drive-replaces');

test('a block that is declared late, or read back by 3.0.2-rc08, is named as the cause', async () => {
  for (const name of ['telmate-efidisk-declared-late', 'telmate-efidisk-read-after-upgrade'])
    expect((await lintCase(name)).finding('telmate/firmware-drive-replaces').verdict).toBe('hazard');
});

test('an edit of a block that is on both sides is left to the core rules', () => {
  const result = lintUpdate(
    'rc07',
    { tpm_state: [{ version: 'v1.2' }] },
    { tpm_state: [{ version: 'v2.0' }] },
    { forcedBy: [['tpm_state', 0, 'version']] },
  );
  expect([result.verdict, result.says('firmware-drive-replaces')]).toEqual(['hazard', undefined]);
});

test('lint-config finds a UEFI clone on 3.0.2-rc08', async () => {
  const body = 'clone = "windows"\nbios = "ovmf"';
  expect([await inConfig('rc08', body), await inConfig('rc07', body)]).toEqual([['hazard'], []]);
});
