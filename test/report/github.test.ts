import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatGithub } from '../../src/report/github.ts';
import { printable } from '../../src/report/printable.ts';
import { hostileReport, MIXED, RUN, SEEDED } from '../support/reports.ts';

test('annotates worst first, and still shows a finding that has no place', () => {
  expect(formatGithub(MIXED, RUN)).toMatchInlineSnapshot(`
    "::error file=prod/main.tf,line=12,col=3,title=hazard%3A core/tainted::proxmox_vm_qemu.web: It is tainted. Untaint it.
    ::warning title=noise%3A core/empty-string::proxmox_vm_qemu.dns desc: Both mean \`unset\`. Remove it.
    ::notice file=prod/old.tf,line=1,col=1,title=allowed hazard%3A core/tainted::proxmox_vm_qemu.old: It is tainted. Allowed until 2030-01-31: Rebuilt on purpose.
    tfpx lint-plan: resources: 2 hazard, 0 real, 1 noise; findings allowed: 1
    "
  `);
});

test('hostile text stays inside its one command, and comes back when that is decoded', () => {
  const decode = (text: string) => text.replace(/%(25|3A|2C|0A|0D)/g, decodeURIComponent);
  const property = fc.property(hostileReport, (report) => {
    const [command, ...rest] = formatGithub(report, RUN)
      .trimEnd()
      .split(/[\r\n]/);
    expect(rest).toEqual([expect.stringMatching(/^tfpx lint-plan/)]);
    const [, file, message] = /^::\w+ file=([^,:]*),line=1,col=1,title=[^,:]*::(.*)$/.exec(command)!;
    expect(decode(file)).toBe(printable(`prod/${report.findings[0].location.file}`));
    expect(decode(message)).toContain(printable(report.findings[0].message));
  });
  fc.assert(property, SEEDED);
});
