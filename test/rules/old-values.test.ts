import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { formatMarkdown } from '../../src/report/markdown.ts';
import { formatText } from '../../src/report/text.ts';
import { lintCase } from '../support/plans.ts';

const RUN = { command: 'lint-plan', failOn: 'hazard', repositoryPath: (file) => file, anchor: 'main.tf' } as const;

test('a deleted block is shown whole, in text and as code in Markdown', async () => {
  const { report, finding } = await lintCase('telmate-undeclared-disk-shown');
  const hcl =
    '# In disks.scsi:\nscsi1 {\n  disk {\n    replicate = true\n    size = "200G"\n    storage = "ceph"\n  }\n}';
  expect(finding('telmate/drive-removed').hcl).toBe(hcl);
  expect(formatText(report, false)).toContain(hcl.replace(/^/gm, '      '));
  const blocks = new MarkdownIt().parse(formatMarkdown(report, RUN), {}).filter(({ type }) => type === 'code_block');
  expect(blocks.map(({ content }) => content)).toEqual([`${hcl}\n`]);
});

test('a value is quoted as HCL, and a secret is only named', async () => {
  const { finding, report } = await lintCase('telmate-clone-inherits', {
    edit: ({ before }) => Object.assign(before, { desc: 'a "${b}"', cipassword: 'correct-horse' }),
  });
  expect(finding('telmate/never-cleared').hcl).toContain('desc = "a \\"$${b}\\""');
  expect(finding('telmate/never-cleared').help).toContain('cipassword exactly as state has it');
  expect(JSON.stringify(report)).not.toContain('correct-horse');
});

test('an apply that restarts the guest is never the cure for a false diff', async () => {
  const { findings, impact } = await lintCase('bpg-upgrade-adds-default', {
    edit({ before, after }) {
      before.agent = [{ enabled: true, timeout: '15m', trim: false, type: 'virtio' }];
      after.agent = [{ ...before.agent[0], timeout: '5m' }];
    },
  });
  expect(impact).toBe('restart');
  expect(findings.map(({ help }) => help).join()).not.toContain('Apply once');
  expect(findings.map(({ help }) => help).join()).toContain('timeout = "15m" in agent');
});
