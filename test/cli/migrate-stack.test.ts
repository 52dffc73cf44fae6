import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { tfpx } from '../support/cli.ts';
import { scratchFolder } from '../support/folders.ts';
import { previewFile } from '../support/previews.ts';

const [STACK, REFERENCE] = [previewFile('stack-7/stack.json'), previewFile('stack-7/reference.json')];

function project(stack: string | Buffer) {
  const cwd = scratchFolder({ 'my stack.json': stack });
  return {
    cwd,
    run: (...flags) => tfpx(['migrate-state', 'my stack.json', '--to', 'proxmoxve@8.3.0', ...flags], { cwd }),
    read: (file = 'my stack.json') => readFileSync(join(cwd, file), 'utf8'),
  };
}

it('previews a stack, writes it, and restores it', () => {
  const { cwd, run, read } = project(STACK);
  const preview = run();
  expect(preview.stdout).toContain('+ urn:pulumi:dev::homelab::proxmoxve:index/vmLegacy:VmLegacy::db\n');
  expect(preview.stdout).toMatch(/pulumi stack import --file 'my stack.json'\n$/);
  expect([preview.code, read()]).toEqual([0, STACK]);

  expect(JSON.parse(run('--write', '--format', 'json').stdout)).toMatchObject({
    status: 'written',
    from: 'proxmoxve@7.13.0',
  });
  expect(read()).toBe(REFERENCE);
  expect([tfpx(['restore'], { cwd }).code, read()]).toEqual([0, STACK]);
});

it("writes a copy of PowerShell's UTF-16 export as UTF-8", () => {
  const { run, read } = project(Buffer.from(`\ufeff${STACK}`, 'utf16le'));
  expect(run('--out', 'new.json').stdout).toMatch(/pulumi stack import --file new.json\n$/);
  expect(read('new.json')).toBe(REFERENCE);
});

it('writes nothing if the result would not import', () => {
  const broken = STACK.replace(
    '"parent": "urn:pulumi:dev::homelab::pulumi',
    '"parent": "urn:pulumi:dev::other::pulumi',
  );
  const { run, read } = project(broken);
  expect([run('--write').code, read()]).toEqual([1, broken]);
});

it('lets --out replace its own earlier result, and no other file', () => {
  const { cwd, run, read } = project(STACK);
  const over = (text: string) => {
    writeFileSync(join(cwd, 'new.json'), text);
    return [run('--out', 'new.json').code, read('new.json')];
  };
  const newer = REFERENCE.replace(/"time": "\d{4}/, '"time": "2999');
  for (const other of [STACK, REFERENCE.replaceAll('pulumi:dev::', 'pulumi:prod::'), newer, 'notes'])
    expect(over(other)).toEqual([2, other]);
  expect(over(REFERENCE.replace(/"time": "\d{4}/, '"time": "2001'))).toEqual([0, REFERENCE]);
});
