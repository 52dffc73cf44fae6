import { expect, test } from 'vitest';
import { cloudInit, lintVm } from '../../support/bpg.ts';

function newDomain(password: string, version: string) {
  const side = (domain: string) => cloudInit({ user_account: [{ password }], dns: [{ domain }] });
  return lintVm(side('example.com'), side('example.org'), { version });
}

test('the asterisks in state become the password', () => {
  expect(newDomain('**********', '0.74.0')).toMatchObject({
    verdict: 'hazard',
    impact: 'restart',
    rules: expect.arrayContaining(['bpg/login-overwritten']),
  });
});

test('not without a password, and not from 0.74.1', () => {
  expect(newDomain('', '0.74.0')).toMatchObject({ verdict: 'real' });
  expect(newDomain('**********', '0.74.1')).toMatchObject({ verdict: 'real' });
});
