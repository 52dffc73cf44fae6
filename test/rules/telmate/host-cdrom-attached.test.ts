import { expect, test } from 'vitest';
import { cdrom, configVerdicts, lintCreate, lintUpdate, tree } from '../../support/telmate.ts';

const inConfig = configVerdicts('host-cdrom-attached');
const host = tree({ ide0: cdrom({ passthrough: true }) });

test("the node's drive is a hazard in an update, a create and HCL", async () => {
  expect(lintUpdate('rc07', tree({ ide0: cdrom() }), host).verdict).toBe('hazard');
  expect(lintCreate('rc07', host).verdict).toBe('hazard');
  expect(await inConfig('rc07', 'disk {\nslot = "ide0"\ntype = "cdrom"\npassthrough = true\n}')).toEqual(['hazard']);
});

test('an image is a real change that needs no restart', () => {
  expect(lintUpdate('rc07', tree({ ide0: cdrom() }), tree({ ide0: cdrom({ iso: 'local:iso/a.iso' }) }))).toMatchObject({
    verdict: 'real',
    impact: 'change',
  });
});
