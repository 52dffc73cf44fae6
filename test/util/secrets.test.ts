import { expect, test } from 'vitest';
import { Masker } from '../../src/util/masker.ts';
import { isSecretName, MASK } from '../../src/util/secrets.ts';

test.each([
  'cipassword',
  'password',
  'ssh_private_key',
  'sshkeys',
  'keys',
  'pm_api_token_secret',
  'apiKey',
  'private_key_pem',
])('%s names a secret', (name) => {
  expect(isSecretName(name)).toBe(true);
});

test.each(['keyboard_layout', 'keyctl', 'name', 'monkey'])('%s does not', (name) => {
  expect(isSecretName(name)).toBe(false);
});

test('masks secrets that overlap, nest or share a start', () => {
  const secrets = new Masker({});
  for (const secret of ['hunter2', 'hunter2-long', '2-long-tail', 'pw']) secrets.add(secret);
  expect(secrets.mask('hunter2, a hunter2-long-tail, hunter and upward')).toBe(`${MASK}, a ${MASK}, hunter and upward`);
  expect([secrets.isIn('pw\n'), secrets.isIn('upward')]).toEqual([true, false]);
});
