import { expect, test } from 'vitest';
import { planReport } from '../../src/lint/report.ts';
import { formatGitlab } from '../../src/report/gitlab.ts';
import { MIXED, RUN } from '../support/reports.ts';

test('gives every finding all the fields that Code Quality requires', () => {
  const fingerprint = expect.stringMatching(/^[\da-f]{32}$/);
  expect(JSON.parse(formatGitlab(MIXED, RUN))).toEqual([
    {
      description: 'hazard: proxmox_vm_qemu.web: It is tainted. Untaint it.',
      check_name: 'core/tainted',
      fingerprint,
      severity: 'critical',
      location: { path: 'prod/main.tf', lines: { begin: 12 } },
    },
    {
      description: 'noise: proxmox_vm_qemu.dns desc: Both mean `unset`. Remove it.',
      check_name: 'core/empty-string',
      fingerprint,
      severity: 'minor',
      location: { path: 'prod/plan.json', lines: { begin: 1 } },
    },
    {
      description: 'allowed hazard: proxmox_vm_qemu.old: It is tainted. Allowed until 2030-01-31: Rebuilt on purpose.',
      check_name: 'core/tainted',
      fingerprint,
      severity: 'info',
      location: { path: 'prod/old.tf', lines: { begin: 1 } },
    },
  ]);
});

test('a clean report is an empty list', () => {
  expect(formatGitlab(planReport([], []), RUN)).toBe('[]\n');
});
