import fc from 'fast-check';
import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { FAIL_LEVELS, fails, planReport } from '../../src/lint/report.ts';
import { formatJunit } from '../../src/report/junit.ts';
import { finding, hostileReport, MIXED, resource, RUN, SEEDED } from '../support/reports.ts';

/** Throws on XML that is not well-formed. */
function elementsOf(report, run = RUN) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on('opentag', (tag) => elements.push(tag));
  parser.write(formatJunit(report, run)).close();
  return elements;
}

test('has a case for each finding and each resource', () => {
  expect(formatJunit(MIXED, RUN)).toMatchInlineSnapshot(`
    "<?xml version="1.0" encoding="UTF-8"?>
    <testsuites>
      <testsuite name="tfpx lint-plan" tests="7" failures="2" errors="0" skipped="1">
        <testcase classname="core/tainted" name="proxmox_vm_qemu.web" file="prod/main.tf">
          <failure>prod/main.tf:12: hazard: proxmox_vm_qemu.web: It is tainted. Untaint it.</failure>
        </testcase>
        <testcase classname="core/empty-string" name="proxmox_vm_qemu.dns desc">
          <system-out>noise: proxmox_vm_qemu.dns desc: Both mean \`unset\`. Remove it.</system-out>
        </testcase>
        <testcase classname="core/tainted" name="proxmox_vm_qemu.old" file="prod/old.tf">
          <skipped>prod/old.tf:1: allowed hazard: proxmox_vm_qemu.old: It is tainted. Allowed until 2030-01-31: Rebuilt on purpose.</skipped>
        </testcase>
        <testcase classname="resource" name="proxmox_vm_qemu.dns">
          <system-out>Action: update. Verdict: noise. Impact: restart.</system-out>
        </testcase>
        <testcase classname="resource" name="proxmox_vm_qemu.old">
          <system-out>Action: replace. Verdict: hazard. Impact: loss.</system-out>
        </testcase>
        <testcase classname="resource" name="proxmox_vm_qemu.web">
          <failure>Action: replace. Verdict: hazard. Impact: loss. It may have hidden drives.</failure>
        </testcase>
        <testcase classname="tfpx" name="lint-plan">
          <system-out>resources: 2 hazard, 0 real, 1 noise; findings allowed: 1</system-out>
        </testcase>
      </testsuite>
    </testsuites>
    "
  `);
});

test.each(FAIL_LEVELS)('under --fail-on %s, it has a failure exactly if the run fails', (failOn) => {
  const restart = planReport([resource({ verdict: 'real', impact: 'restart' })], []);
  const noise = planReport([], [finding({ verdict: 'noise' })]);
  for (const report of [MIXED, restart, noise, planReport([], [])]) {
    expect(elementsOf(report, { ...RUN, failOn }).some(({ name }) => name === 'failure')).toBe(fails(report, failOn));
  }
});

test('no two cases share a name', () => {
  const cases = elementsOf(planReport([], [finding(), finding()])).filter(({ name }) => name === 'testcase');
  expect(cases.map(({ attributes }) => attributes.name)).toEqual([
    'proxmox_vm_qemu.web',
    'proxmox_vm_qemu.web (2)',
    'lint-plan',
  ]);
});

test('hostile text adds no element and no attribute', () => {
  const property = fc.property(hostileReport, (report) => {
    const elements = elementsOf(report);
    expect(elements).toHaveLength(8);
    expect(Object.keys(elements[2].attributes)).toEqual(['classname', 'name', 'file']);
  });
  fc.assert(property, SEEDED);
});
