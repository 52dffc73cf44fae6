import { expect, test } from 'vitest';
import { cdrom, CLONE, cloudInit, ISO, lintBody, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

test('a cloud-init drive on ide3 is lost', async () => {
  expect(await lintCase('bpg-cloudinit-on-ide3')).toMatchObject({
    verdict: 'hazard',
    impact: 'loss',
    rules: expect.arrayContaining(['bpg/cdrom-overwrites-drive']),
  });
});

test('so is one in the slot that a new block names', () => {
  expect(lintVm(cloudInit(), cdrom(ISO))).toMatchObject({
    verdict: 'hazard',
    impact: 'loss',
    rules: expect.arrayContaining(['bpg/cdrom-overwrites-drive']),
  });
});

test('a free slot is real', () => {
  expect(lintVm(cloudInit(), cdrom(ISO, { interface: 'ide0' }))).toMatchObject({ verdict: 'real', impact: 'change' });
});

test("only facts show a template's drive", () => {
  expect(lintVm(CLONE, cdrom(ISO))).toMatchObject({ verdict: 'real', caveats: [expect.stringContaining('ide2')] });
  const facts = { 100: 'ide2: ceph:vm-100-cloudinit,media=cdrom' };
  expect(lintVm(CLONE, cdrom(ISO), { facts })).toMatchObject({ verdict: 'hazard', impact: 'loss' });
});

test('in HCL, a clone is safe', async () => {
  expect((await lintBody('disk {\ninterface = "ide3"\n\n}\n')).found).toEqual(['hazard cdrom-overwrites-drive']);
  expect((await lintBody('disk {\ninterface = "ide3"\n\n}\nclone {\nvm_id = 9000\n}')).found).toEqual([]);
});
