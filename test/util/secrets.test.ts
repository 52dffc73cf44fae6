import { expect, test } from 'vitest';
import { currentMasker, Masker, withMasker } from '../../src/util/masker.ts';
import { suspectedSecrets } from '../../src/util/secret-shapes.ts';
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

function knowing(...secrets: string[]) {
  const masker = new Masker({});
  masker.addAll(secrets);
  return masker;
}

test.each([
  ['wrapped', 'made up words', 'cannot convert "made\n│ up\n  words" to number', `cannot convert "${MASK}" to number`],
  ['quoted', 'made"up\\x', String.raw`got "made\"up\\x"`, `got "${MASK}"`],
  ['quoted twice', 'made"up\\x', String.raw`got made\\\"up\\\\x`, `got ${MASK}`],
  ["in Go's JSON", 'made&up<', String.raw`got made\u0026up\u003c`, `got ${MASK}`],
  ['in HCL', 'made${up}', 'got made$${up}', `got ${MASK}`],
  ['in a URL', 'made up/&', 'x=made%20up%2F%26 y=made+up%2F%26', `x=${MASK} y=${MASK}`],
  ['in base64', 'made-up-1', 'got bWFkZS11cC0x', `got ${MASK}`],
  ['one of its lines', 'first-made-up-line\nsecond-made-up-line', 'at second-made-up-line', `at ${MASK}`],
  ['short and quoted', 'mu42', 'got "mu42", not mu421', `got ${MASK}, not mu421`],
  ['the password of a URL', 'postgres://tf:made-up-1@db/tf', 'got made-up-1', `got ${MASK}`],
  ['a plain word', 'proxmox', 'proxmox_lxc of bpg/proxmox has proxmox.', `proxmox_lxc of bpg/proxmox has ${MASK}.`],
  ['a word of the mask', 'sensitive', `${MASK} sensitive`, `${MASK} ${MASK}`],
])('a secret is found when it is %s', (_, secret, text, masked) => {
  expect(knowing(secret).mask(text)).toBe(masked);
});

test.each([
  'https://root:§@pve.invalid:8006/api2/json',
  'https://root@pam:§@pve.invalid',
  'cipassword = §',
  'DB_PASSWORD=§ next',
  'token: §',
  'join --token § --now',
  'https://pve.invalid/?key=§',
  'terraform@pve!ci=§',
  'Authorization: Bearer §',
  'PVE:root@pam:65A1B2C3::§',
])('%s is masked by its shape', (template) => {
  expect(knowing().mask(template.replace('§', 'madeUp12345'))).toBe(template.replace('§', MASK));
});

test.each([
  '$6$madeup$madeupmadeup',
  '-----BEGIN OPENSSH PRIVATE KEY-----\nmadeup\n-----END OPENSSH PRIVATE KEY-----',
  '-----BEGIN PRIVATE KEY-----\nmadeup, and cut off',
  'glpat-madeupmadeupmadeup',
])('%j is masked whole', (text) => {
  expect(knowing().mask(text)).toBe(MASK);
});

test.each([
  'https://pve.invalid:8006/api2/json/access/users/root@pam',
  'git::ssh://git@example.org/modules.git',
  'Write cipassword = var.password, or sshkeys = trimspace(var.keys).',
  'failed to get a ticket: connection refused',
  'each.key == "web"',
  'Set PROXMOX_VE_API_TOKEN to ID=SECRET.',
  `password = ${MASK}`,
])('%s stays', (text) => {
  expect(knowing().mask(text)).toBe(text);
});

test.each([
  ['The root password is correct horse', true],
  ['**Password**:\nswordfish', true],
  ['root pw hunter2', true],
  ['login: admin / swordfish', true],
  ['-fw_cfg name=opt/join,string=abcdef', true],
  ['Ask Ana before a password rotation', false],
  ['GPU passthrough: 0000:01:00', false],
  ['-fw_cfg name=opt/com.coreos/config,file=/var/lib/vz/snippets/a.ign', false],
])('whether the Notes %j may hold a secret: %s', (text, expected) => {
  expect(suspectedSecrets(text).length > 0).toBe(expected);
});

test('an output that holds a whole guest makes only its password a secret', () => {
  const attributes = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`unused${at}`, '']));
  const masker = knowing();
  masker.addComputed([{ ...attributes, id: 'pve1/qemu/100', storage: 'local-lvm', cipassword: 'made-up-1' }]);
  masker.addComputed({ id: 'made-up-2' });
  expect(masker.mask('local-lvm made-up-1 made-up-2')).toBe(`local-lvm ${MASK} ${MASK}`);
});

test('runs that overlap in one process know only their own secrets', async () => {
  const run = (secret: string) =>
    withMasker(new Masker({}), async () => {
      currentMasker().add(secret);
      await new Promise(setImmediate);
      return currentMasker().mask('made-up-1 made-up-2');
    });
  expect(await Promise.all([run('made-up-1'), run('made-up-2')])).toEqual([`${MASK} made-up-2`, `made-up-1 ${MASK}`]);
});
