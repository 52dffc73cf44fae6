import { expect, it } from 'vitest';
import { lintCase } from '../../support/plans.ts';

const RULE = 'pulumi/filled-defaults';

it("names what a clone gets in place of its template's settings", async () => {
  const { help } = (await lintCase('pulumi/clone-source-replaces')).finding(RULE);
  expect(help).toMatch(/^Set agent, cpu and operatingSystem /);
});

it('names the disk of a VM that sets none, and nothing else where there is no template', async () => {
  const { findings } = await lintCase('pulumi/secret-and-unknown');
  expect(findings.filter(({ rule }) => rule === RULE)).toMatchObject([
    { verdict: 'real', path: 'disks', message: expect.stringContaining('8 GiB on "local-lvm"') },
  ]);
});

it('says nothing where the program sets them', async () => {
  const edit = (resource) => (resource.defaulted = ['acpi']);
  expect((await lintCase('pulumi/clone-source-replaces', { edit })).rules).not.toContain(RULE);
});
