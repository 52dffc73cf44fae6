import { expect, test } from 'vitest';
import { countVerdicts, planReport } from '../../src/lint/report.ts';
import { wantsColour } from '../../src/report/colour.ts';
import { formatText } from '../../src/report/text.ts';

const finding = (verdict, address, rest = {}) => ({
  rule: `x/${verdict}`,
  verdict,
  address,
  path: null,
  message: 'Cause.',
  help: 'Cure.',
  location: null,
  ...rest,
});
const resource = (verdict, address, impact, rest = {}) => ({
  address,
  action: 'update',
  verdict,
  impact,
  caveats: [],
  changes: [],
  ...rest,
});

test('puts hazards first, then real changes, and folds noise by rule', () => {
  const quiet = ['a', 'b', 'c', 'd'].map((name) => `vm.${name}`);
  const report = planReport(
    [
      ...quiet.map((address) => resource('noise', address, 'none', { caveats: ['Only the cluster knows.'] })),
      resource('real', 'vm.edited', 'change', {
        changes: [{ path: 'memory', verdict: 'real', rule: null, before: 1024, after: 2048 }],
        effects: [{ key: 'memory', before: '1024', after: '2048' }],
      }),
      resource('noise', 'vm.restarted', 'restart'),
      resource('hazard', 'vm.lost', 'loss', { action: 'replace' }),
    ],
    [
      ...quiet.map((address) => finding('noise', address)),
      finding('hazard', 'vm.lost', { path: 'clone', location: { file: 'main.tf', line: 3, column: 1 } }),
    ],
  );
  expect(formatText(report, false)).toMatchInlineSnapshot(`
    "HAZARD  vm.lost
      replace: applying destroys or detaches a guest or a volume
      hazard  clone  main.tf:3  x/hazard
        Cause.
        Fix: Cure.

    REAL  vm.edited
      update: applying makes the change
      in Proxmox:
        memory 1024 -> 2048
      real lines: memory (1024 -> 2048)

    NOISE  vm.restarted
      update: applying restarts the guest

    NOISE  x/noise
      in vm.a, vm.b and 2 more
        Cause.
        Fix: Cure.

    CAVEAT  vm.a, vm.b, vm.c and vm.d
      Only the cluster knows.

    resources: 1 hazard, 1 real, 5 noise; applying: 1 loss, 1 restart
    "
  `);
});

test('lists every finding of lint-config, with the reason for one that is allowed', () => {
  const findings = [
    finding('noise', 'vm.a', { allowed: { by: 'config', reason: 'Known.' } }),
    finding('hazard', 'vm.b'),
  ];
  expect(formatText({ formatVersion: 1, findings, summary: countVerdicts(findings) }, false)).toMatchInlineSnapshot(`
    "hazard  vm.b  x/hazard
      Cause.
      Fix: Cure.

    allowed noise  vm.a  x/noise
      Cause.
      Allowed: Known.

    findings: 1 hazard, 0 real, 1 noise; findings allowed: 1
    "
  `);
});

test('a clean plan still gets its summary', () => {
  expect(formatText(planReport([], []), false)).toBe('resources: 0 hazard, 0 real, 0 noise\n');
});

test.each([
  '::error::x',
  ' ::stop-commands::x',
  'a\n::error::x',
  'a\r::error::x',
  '##[error]x',
  '\u001B[2J',
  '\u009B2J',
])('%j stays text', (text) => {
  const hostile = { path: text, message: text, help: text, plan: text, location: { file: text, line: 1, column: 1 } };
  const report = planReport(
    [
      resource('hazard', text, 'loss', {
        plan: text,
        caveats: [text],
        changes: [{ path: text, verdict: 'real', rule: null }],
      }),
    ],
    [finding('hazard', text, hostile), finding('noise', text, hostile), finding('hazard', null, hostile)],
  );
  expect(formatText(report, false)).not.toMatch(/^\s*::|##\[|[^\P{Cc}\n]/mu);
});

test.each([
  [{}, true, true],
  [{}, false, false],
  [{ NO_COLOR: '1' }, true, false],
  [{ NO_COLOR: '' }, true, true],
  [{ FORCE_COLOR: '1' }, false, true],
  [{ FORCE_COLOR: '0' }, true, false],
])('with %j on a terminal (%s), colour is %s', (env, isTerminal, expected) => {
  expect(formatText(planReport([], []), wantsColour(env, isTerminal)).includes('\u001B[')).toBe(expected);
});

test('folds resources that are alike, and keeps every value and every hazard in view', () => {
  const memory = (after) => ({ changes: [{ path: 'memory', verdict: 'real', rule: null, before: 512, after }] });
  const qemuOs = { changes: [{ path: 'qemu_os', verdict: 'noise', rule: 'x/noise', before: 'l26', after: null }] };
  const names = (prefix, length) => Array.from({ length }, (_, at) => `vm.${prefix}${at}`);
  const report = planReport(
    [
      ...names('quiet', 50).map((address) => resource('noise', address, 'restart', qemuOs)),
      ...names('grown', 4).map((address, at) => resource('real', address, 'change', memory(at < 3 ? 1024 : 2048))),
      ...names('lost', 6).map((address) => resource('hazard', address, 'loss')),
    ],
    names('lost', 6).map((address) => finding('hazard', address)),
  );
  const lines = formatText(report, false).split('\n');
  expect(lines.filter((line) => /^[A-Z]|alike[:,] [vw]/.test(line))).toEqual([
    'HAZARD  vm.lost0 and 5 alike, 6 in all',
    '  alike: vm.lost1, vm.lost2, vm.lost3, vm.lost4 and vm.lost5',
    'REAL  vm.grown0 and 3 alike, 4 in all',
    '  alike: vm.grown1 and vm.grown2',
    '  alike, with memory (512 -> 2048): vm.grown3',
    'NOISE  vm.quiet0 and 49 alike, 50 in all',
    '  alike: vm.quiet1, vm.quiet2 and 47 more',
  ]);
});
