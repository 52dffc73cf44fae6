import { expect, test } from 'vitest';
import { lintUpdate } from '../../support/telmate.ts';

test.each([
  ['agent', 1, 'rc1', 'rc2'],
  ['agent', 1, '2.9.12', '2.9.11'],
  ['desc', 'Mail', 'rc3', 'rc4'],
  ['tags', 'web', 'rc1', 'rc2'],
  ['serial', [{ id: 0, type: 'socket' }], 'rc3', 'rc4'],
  ['usb', [{ host: '1-4' }], 'rc4', 'rc5'],
  ['startup', 'order=1', 'rc05', 'rc06'],
  ['vga', [{ type: 'qxl' }], '2.9.12', '2.9.11'],
])('%s = %j stays in %s, and is cleared in %s', (name, value, keeps, clears) => {
  const clear = (release) => lintUpdate(release, { [name]: value }, { [name]: null });
  expect([clear(keeps).says('never-cleared'), clear(keeps).verdict, clear(clears).verdict]).toEqual([
    'noise',
    'noise',
    'real',
  ]);
});

test('a new value is sent', () => {
  expect(lintUpdate('2.9.14', { ciuser: 'debian' }, { ciuser: 'ops' }).verdict).toBe('real');
  expect(lintUpdate('rc07', { cores: 2 }, { cores: 4 }, { container: true }).verdict).toBe('real');
});
