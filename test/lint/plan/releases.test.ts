import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lintPlan } from '../../../src/lint/plan/lint-plan.ts';
import { candidateReleases } from '../../../src/lint/plan/releases.ts';
import { withinConstraints } from '../../../src/lint/releases.ts';
import { IMPACTS, VERDICTS } from '../../../src/rules/verdict.ts';
import { lockedProviders } from '../../../src/terraform/lock-file.ts';
import { casesIn } from '../../support/folders.ts';
import { readPlan } from '../../support/made-plans.ts';
import { caseFolder, readJson } from '../../support/plans.ts';

const bpg = (version: string) => [{ source: 'bpg/proxmox', version }];
const versions = (releases) => releases.map(({ version }) => version);

function recordedPlan(name: string, rest: object = {}) {
  return readPlan(JSON.stringify({ ...readJson(caseFolder(name), 'plan.json'), ...rest }));
}

test('the flag outranks the plan, the plan the lock file, and the lock file an exact constraint', () => {
  const plan = recordedPlan('bpg-keys-newline-replaces');
  const own = { ...plan, providers: bpg('0.71.0') };
  expect(
    [
      candidateReleases('bpg', own, { named: bpg('0.72.0'), locked: bpg('0.70.0') }),
      candidateReleases('bpg', own, { locked: bpg('0.70.0') }),
      candidateReleases('bpg', plan, { locked: bpg('0.70.0') }),
      candidateReleases('bpg', plan, {}),
    ].flatMap(versions),
  ).toEqual(['0.72.0', '0.71.0', '0.70.0', '0.68.1']);
});

test('a lock file names the fork, which behaves as a release candidate', () => {
  const lock =
    'provider "registry.terraform.io/hashicorp/null" {\r\n  version = "3.2.1"\r\n}\r\n' +
    'provider "registry.terraform.io/thegameprofi/proxmox" {\r\n  version     = "2.10.0"\r\n  constraints = ">= 2.9.15"\r\n}\r\n';
  const plan = recordedPlan('telmate-tag-added');
  expect(candidateReleases('telmate', plan, { locked: lockedProviders(lock) })).toEqual([
    { provider: 'telmate', version: '3.0.1-rc1' },
  ]);
});

test('a constraint narrows the candidates, and its bound stands for the run that it cuts', () => {
  const candidates = ['0.60.0', '0.70.0', '0.80.0'].map((version) => ({ provider: 'bpg', version }));
  expect(versions(withinConstraints(candidates, bpg('>= 0.65, < 0.80')))).toEqual(['0.65.0', '0.70.0']);
  expect(withinConstraints(candidates, bpg('>= 0.90'))).toEqual(candidates);
});

test('where only a range is known, the report says how to name the release', () => {
  const plan = recordedPlan('telmate-rc08-reboot-unasked', { configuration: {} });
  plan.changes[0].before = { name: 'a' };
  plan.changes[0].after = { name: 'b' };
  expect(candidateReleases('telmate', plan, {}).length).toBeGreaterThan(1);
  expect(lintPlan(plan).resources[0].caveats).toContainEqual(
    expect.stringContaining('--provider telmate/proxmox@VERSION'),
  );
});

const labelled = casesIn('plans').filter((name) =>
  ['labels.json', 'plan.json'].every((file) => existsSync(join(caseFolder(name), file))),
);

test.each(labelled)('with its release unknown, %s is judged no more mildly', (name) => {
  const { provider: source, version } = readJson(caseFolder(name), 'labels.json');
  const plan = recordedPlan(name);
  delete plan.configuration.provider_config;
  const guessed = lintPlan(plan).resources;
  for (const { address, verdict, impact } of lintPlan(plan, { named: [{ source, version }] }).resources) {
    const guess = guessed.find((resource) => resource.address === address);
    expect(VERDICTS.slice(VERDICTS.indexOf(verdict))).toContain(guess.verdict);
    expect(IMPACTS.slice(IMPACTS.indexOf(impact))).toContain(guess.impact);
  }
});
