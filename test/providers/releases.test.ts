import { ESLint, Linter } from 'eslint';
import { expect, test } from 'vitest';
import { BPG } from '../../src/providers/bpg/releases.ts';
import { releaseOf } from '../../src/providers/releases.ts';
import { isFrom, isIn, isUpTo } from '../../src/providers/span.ts';
import { firstAfter, lastBefore, TELMATE } from '../../src/providers/telmate/releases.ts';

test('release candidates are ordered by number, not as text', () => {
  const rc10 = releaseOf('Telmate/proxmox', '3.0.1-rc10');
  expect(isFrom(rc10, '3.0.1-rc9')).toBe(true);
  expect(isUpTo(rc10, '3.0.1-rc2')).toBe(false);
  expect(isFrom(rc10, '3.0.2-rc01')).toBe(false);
  expect(isFrom(releaseOf('bpg/proxmox', 'v0.100.0'), '0.99.0')).toBe(true);
});

test("the fork's 2.10.0 behaves as rc1, and Telmate has no such release", () => {
  expect(releaseOf('registry.terraform.io/TheGameProfi/proxmox', '2.10.0')).toEqual({
    provider: 'telmate',
    version: '3.0.1-rc1',
  });
  expect(releaseOf('telmate/proxmox', '2.10.0')).toBeUndefined();
  expect(releaseOf('bpg/other', '0.1.0')).toBeUndefined();
});

test.each([
  ['bpg/proxmox', BPG],
  ['telmate/proxmox', TELMATE],
])('each behaviour of %s links to a release that has it, or to a commit of the API library', (name, behaviours) => {
  for (const [behaviour, span] of Object.entries(behaviours)) {
    const [, repository, ref] = /^https:\/\/github\.com\/\w+\/([\w-]+)\/blob\/([^/]+)\/\S+\.go#L\d+$/.exec(span.source);
    if (repository === 'proxmox-api-go') expect(ref, behaviour).toMatch(/^[\da-f]{12,40}$/);
    else expect(isIn(releaseOf(name, ref), span), behaviour).toBe(true);
  }
});

test('advice names the nearest releases that lack a behaviour and do no harm', () => {
  expect([lastBefore('dropsVlanTag'), firstAfter('dropsVlanTag')]).toEqual(['3.0.1-rc4', '3.0.1-rc6']);
  expect(firstAfter('mistakesRateUnit')).toBe('3.0.2-rc09');
});

test('ESLint keeps version numbers in the tables of releases', async () => {
  const eslint = new ESLint();
  const problemsIn = async (file: string, code: string) => {
    const { rules } = await eslint.calculateConfigForFile(file);
    return new Linter().verify(code, { rules: { 'no-restricted-syntax': rules['no-restricted-syntax'] } }).length;
  };
  for (const code of ["'2.9.14'", '`Use 0.74.1 or later, ${a}.`', "'proxmoxve@8.3.0'", "'Avoid rc08.'"]) {
    expect(await problemsIn('src/rules/rule.ts', code), code).toBe(1);
    expect(await problemsIn('src/providers/bpg/releases.ts', code), code).toBe(0);
  }
  for (const code of ["'10.0.20.1'", "'Terraform 0.11'", "import './schemas/0.46.6.json'"])
    expect(await problemsIn('src/rules/rule.ts', code), code).toBe(0);
}, 120_000);
