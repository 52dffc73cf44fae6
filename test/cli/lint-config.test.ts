import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tfpx } from '../support/cli.ts';
import { scratchFolder } from '../support/folders.ts';

const PROVIDER = ['--provider', 'bpg/proxmox@0.111.1'];
const vm = (...lines) =>
  ['resource "proxmox_virtual_environment_vm" "vm" {', '  node_name = "pvé"', ...lines, '}'].join('\r\n');

test('reports a hazard with its place, and exits with 1', () => {
  const cwd = scratchFolder({ 'my vms/main.tf': vm('  vm_id = "web"') });
  const { code, stdout } = tfpx(['lint-config', '--format', 'json', ...PROVIDER], { cwd });
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    findings: [{ rule: 'core/rejected-argument', location: { file: join('my vms', 'main.tf'), line: 3, column: 3 } }],
    summary: { noise: 0, real: 0, hazard: 1 },
  });
});

test('--fix keeps the BOM, the line ends and the missing final one, and reports what is left', () => {
  const cdrom = (...lines) => `\ufeff${vm('  cdrom {', ...lines, '    file_id = "none"', '  }')}`;
  const cwd = scratchFolder({ 'main.tf': cdrom('    enabled = true') });
  const run = (...more) => tfpx(['lint-config', 'main.tf', '--fail-on', 'noise', ...PROVIDER, ...more], { cwd });
  expect(run().code).toBe(1);
  expect(run('--fix')).toMatchObject({ code: 0, stderr: 'tfpx: fixed main.tf\n' });
  expect(readFileSync(join(cwd, 'main.tf'), 'utf8')).toBe(cdrom());
});

test("gives a syntax error in HCL's words, and exits with 2", () => {
  const { code, stderr } = tfpx(['lint-config'], { cwd: scratchFolder({ 'main.tf': 'locals {\n' }) });
  expect(code).toBe(2);
  expect(stderr).toMatch(/^tfpx: main.tf:1:8: Unclosed configuration block;[^\n]*\n$/);
});
