import { expect, test } from 'vitest';
import { configVerdicts, lintUpdate } from '../../support/telmate.ts';

const inConfig = configVerdicts('sshkeys-whitespace');
const rewrite = (sshkeys) => lintUpdate('2.9.14', { sshkeys: '  ssh-rsa A a\n  ssh-rsa B b\n\n' }, { sshkeys });

test('indentation and blank lines are noise, which restarts the VM', () => {
  expect(rewrite('ssh-rsa A a\r\nssh-rsa B b')).toMatchObject({
    rules: ['telmate/sshkeys-whitespace', 'telmate/restart'],
    verdict: 'noise',
  });
});

test('another key, or two keys on one line, are real', () => {
  expect([rewrite('ssh-rsa A a\nssh-rsa C b').verdict, rewrite('ssh-rsa A a ssh-rsa B b').verdict]).toEqual([
    'real',
    'real',
  ]);
});

test('3.0.1-rc7 rejects a line of whitespace', async () => {
  const body = 'sshkeys = "ssh-rsa A a\\n  "';
  expect([await inConfig('rc7', body), await inConfig('rc8', body)]).toEqual([['hazard'], []]);
});
