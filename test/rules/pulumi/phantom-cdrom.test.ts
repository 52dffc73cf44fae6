import { expect, it } from 'vitest';
import { lintCase } from '../../support/plans.ts';
import { lintPreview, updateText } from '../../support/previews.ts';

const RULE = 'pulumi/phantom-cdrom';

const oldForm = (enabled, file) =>
  updateText(
    `      + cdrom: {
          + enabled: ${enabled}
          + fileId : "${file}"
        }
      ~ disks: [
          ~ [0]: {
                  + speed: {
                      + read : 0
                      + write: 0
                    }
                }
        ]`,
    'proxmoxve:VM/virtualMachine:VirtualMachine',
  );

it.each(['seed-cdrom-added', 'secret-and-unknown'])(
  "is a hazard where it attaches the node's drive: %s",
  async (name) => {
    const { rules, finding } = await lintCase(`pulumi/${name}`);
    expect(finding(RULE)).toMatchObject({ verdict: 'hazard', path: 'cdrom' });
    expect(rules).not.toContain('bpg/host-cdrom');
  },
);

it('leaves a drive that the program wrote to the rule of bpg', async () => {
  const { rules } = await lintCase('pulumi/seed-cdrom-added', { edit: (resource) => (resource.defaulted = []) });
  expect(rules).toContain('bpg/host-cdrom');
  expect(rules).not.toContain(RULE);
});

it.each(['5.20.0', '6.9.0', undefined])('is noise in its old, disabled form on %s', async (version) => {
  const { verdict, finding } = await lintPreview(oldForm(false, ''), version);
  expect([verdict, finding(RULE).verdict]).toEqual(['noise', 'noise']);
});

it('stays a hazard on the releases where the disabled form fails the update', async () => {
  expect(await lintPreview(oldForm(false, ''), '6.18.1')).toMatchObject({ verdict: 'hazard', impact: 'fail' });
});

it('leaves a drive with an image real', async () => {
  const { verdictAt, rules } = await lintPreview(oldForm(true, 'local:iso/a.iso'), '5.20.0');
  expect(verdictAt('cdrom')).toBe('real');
  expect(rules).not.toContain(RULE);
});
