import { expect, test } from 'vitest';
import { configVerdicts, lintUpdate, settled } from '../../support/telmate.ts';

const BEFORE = { hastate: 'started', hagroup: '' };
const inGroup = (group: string) => ({ guests: { 100: settled() }, ha: { state: 'started', group } });
const added = (release: string, options = {}) => lintUpdate(release, BEFORE, { hagroup: 'prod' }, options);

test('the line is noise if the VM is in that group', () => {
  expect(added('rc07', inGroup('prod')).says('ha-group-not-read')).toBe('noise');
  expect(added('rc07', inGroup('prod')).verdict).toBe('noise');
});

test('the same line is real if the VM is in another group, or in none', () => {
  expect([added('rc07', inGroup('test')).verdict, added('rc07', inGroup('')).verdict]).toEqual(['real', 'real']);
});

test('without the cluster it is real and explained, in the releases that have the fault', () => {
  const says = (release: string) => added(release).says('ha-group-not-read');
  expect(['rc04', 'rc05', 'rc07', 'rc08'].map(says)).toEqual([undefined, 'real', 'real', undefined]);
  expect(added('rc07', { guests: { 100: settled() } }).verdict).toBe('real');
  expect(added('rc07', { container: true }).says('ha-group-not-read')).toBeUndefined();
});

test('an update without hagroup leaves the VM in its group', () => {
  const { resources } = lintUpdate('rc07', { ...BEFORE, tags: 'a' }, { tags: 'b' }, inGroup('prod')).report;
  expect(resources[0].effects.map(({ key }) => key)).toEqual(['tags']);
});

test('lint-config finds the argument', async () => {
  const inConfig = configVerdicts('ha-group-not-read');
  expect(await inConfig('rc07', 'hastate = "started"\nhagroup = "prod"')).toEqual(['noise']);
  expect(await inConfig('rc07', 'hastate = "started"')).toEqual([]);
  expect(await inConfig('rc07', 'hagroup = "prod"\nlifecycle {\nignore_changes = [hagroup]\n}')).toEqual([]);
  expect(await inConfig('rc04', 'hastate = "started"\nhagroup = "prod"')).toEqual([]);
});
