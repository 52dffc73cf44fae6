import { expect, test } from 'vitest';
import { BPG } from '../../../src/providers/bpg/releases.ts';
import { fingerprintBpg } from '../../../src/providers/bpg/fingerprint.ts';
import { isIn } from '../../../src/providers/span.ts';
import * as rules from '../../../src/rules/bpg/index.ts';
import { casesIn } from '../../support/folders.ts';
import { readPlan } from '../../support/made-plans.ts';
import { caseFolder, readJson } from '../../support/plans.ts';

const bpgRules = Object.values(rules);
const changesOf = (name: string) => readPlan(JSON.stringify(readJson(caseFolder(name), 'plan.json'))).changes;
const versionsOf = (changes) => fingerprintBpg(changes).map(({ version }) => version);
const behavioursOf = (release) =>
  Object.values(BPG)
    .map((span) => isIn(release, span))
    .join();

test.each(casesIn('plans').filter((name) => name.startsWith('bpg-')))(
  'a candidate for %s behaves as its release',
  (name) => {
    const { version } = readJson(caseFolder(name), 'labels.json');
    expect(fingerprintBpg(changesOf(name)).map(behavioursOf)).toContain(behavioursOf({ provider: 'bpg', version }));
  },
);

test('plan JSON narrows the range from both ends', () => {
  expect(versionsOf(changesOf('bpg-import-from-reimports'))).toEqual([
    '0.79.0',
    '0.82.1',
    '0.83.2',
    '0.85.0',
    '0.85.1',
    '0.86.0',
  ]);
});

test('a name that plan text does not show rules nothing out', () => {
  const shown = { description: 'a', reboot_after_update: true };
  const versions = versionsOf([{ type: 'proxmox_virtual_environment_vm', before: shown, after: shown, hidden: {} }]);
  expect([versions[0], versions.at(-1)]).toEqual(['0.73.0', '0.111.1']);
});

test('every rule that is bound to releases holds for some candidate', () => {
  const candidates = fingerprintBpg([]);
  for (const { id, releases = {} } of bpgRules) {
    expect(
      candidates.some((release) => isIn(release, releases)),
      id,
    ).toBe(true);
  }
});
