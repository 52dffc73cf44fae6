import { expect, test } from 'vitest';
import { cloudInit, lintBody, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

const keys = (...list: string[]) => cloudInit({ user_account: [{ keys: list }] });
const written = (list: string) => `initialization {\nuser_account {\nkeys = [${list}]\n}\n}`;

test('a final newline is noise that restarts the VM', async () => {
  expect(await lintCase('bpg-keys-newline-restarts')).toMatchObject({
    verdict: 'noise',
    impact: 'restart',
    rules: expect.arrayContaining(['bpg/keys-whitespace']),
  });
});

test('an older release replaces the VM for it', async () => {
  expect(await lintCase('bpg-keys-newline-replaces')).toMatchObject({ verdict: 'hazard', impact: 'loss' });
});

test('two keys in one element are noise', () => {
  expect(lintVm(keys('ssh-rsa A', 'ssh-rsa B'), keys('ssh-rsa A\nssh-rsa B\n'))).toMatchObject({ verdict: 'noise' });
});

test('a rotated key is real', async () => {
  expect(await lintCase('bpg-key-rotated')).toMatchObject({ verdict: 'real', impact: 'restart' });
});

test('a key that is added beside a newline is real', () => {
  const result = lintVm(keys('ssh-rsa A'), keys('ssh-rsa A\n', 'ssh-rsa B'));
  expect(result.report.resources[0].changes.map(({ verdict }) => verdict)).toEqual(['real', 'real']);
});

test('--fix trims one key, but not an element that holds two', async () => {
  expect((await lintBody(written('"ssh-rsa A\\n"'))).fixed).toContain('[trimspace("ssh-rsa A\\n")]');
  expect(await lintBody(written('"ssh-rsa A\\nssh-rsa B"'), '0.74.1')).toMatchObject({
    found: ['hazard keys-whitespace'],
    isUntouched: true,
  });
});
