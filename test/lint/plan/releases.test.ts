import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readPlans } from '../../../src/api/lint/read-plans.ts';
import { lintPlan } from '../../../src/lint/plan/lint-plan.ts';
import { candidateReleases } from '../../../src/lint/plan/releases.ts';
import { withinConstraints } from '../../../src/lint/releases.ts';
import { IMPACTS } from '../../../src/pve/impact.ts';
import { VERDICTS } from '../../../src/rules/verdict.ts';
import { lockedProviders } from '../../../src/hcl/lock-file.ts';
import { casesIn } from '../../support/folders.ts';
import { entry, planJson, readPlan } from '../../support/made-plans.ts';
import { caseFolder, readJson } from '../../support/plans.ts';

const bpg = (version: string) => [{ source: 'bpg/proxmox', version }];
const versions = (releases) => releases.map(({ version }) => version);

function recordedPlan(name: string, rest: object = {}) {
  return readPlan(JSON.stringify({ ...readJson(caseFolder(name), 'plan.json'), ...rest }));
}

const telmate = (version: string) => [{ source: 'telmate/proxmox', version }];
const unpinned = (name: string) => recordedPlan(name, { configuration: {} });

test('what the plan says of itself outranks the flag, the flag the lock file, and the lock file the HCL', () => {
  const [pinned, plan] = [recordedPlan('bpg-keys-newline-replaces'), unpinned('bpg-keys-newline-replaces')];
  const outside = { named: bpg('0.69.0'), locked: bpg('0.70.0'), constraints: bpg('>= 0.60') };
  expect(
    [
      candidateReleases('bpg', { ...pinned, providers: bpg('0.71.0') }, outside),
      candidateReleases('bpg', pinned, outside),
      candidateReleases('bpg', plan, outside),
      candidateReleases('bpg', plan, { ...outside, named: [] }),
      candidateReleases('bpg', plan, { constraints: bpg('0.67.0') }),
    ].flatMap(({ releases }) => versions(releases)),
  ).toEqual(['0.71.0', '0.68.1', '0.69.0', '0.70.0', '0.67.0']);
});

test.each([
  ['telmate-undeclared-disk-shown', 'plan.json', telmate('2.9.14')],
  ['telmate-undeclared-disk-shown', 'plan.txt', telmate('2.9.14')],
  ['bpg-disk-removed', 'plan.json', bpg('0.90.0')],
  ['bpg-disk-removed', 'plan.txt', bpg('0.46.6')],
])('%s as %s loses its disk, whichever release is wrongly named', async (name, file, wrong) => {
  const [plan] = await readPlans(join(caseFolder(name), file));
  for (const configuration of [plan.configuration, undefined]) {
    for (const source of ['named', 'locked', 'constraints']) {
      const [resource] = lintPlan({ ...plan, configuration }, { [source]: wrong }).resources;
      expect(resource).toMatchObject({ verdict: 'hazard', impact: 'loss' });
      expect(resource.caveats.join()).toContain(`release ${wrong[0].version}, which did not make this plan`);
    }
  }
});

test('where the lock file and the HCL disagree and the plan fits both, both count', () => {
  const evidence = { locked: bpg('0.70.0'), constraints: bpg('0.67.0') };
  const { releases } = candidateReleases('bpg', unpinned('bpg-keys-newline-replaces'), evidence);
  expect(versions(releases)).toEqual(['0.67.0', '0.70.0']);
});

test('a Pulumi release from before the renaming does not fit the new tokens', () => {
  const pulumi = (version: string) => [{ source: 'muhlba91/proxmoxve', version }];
  const plan = { name: '', form: 'pulumi', changes: [], possibleProviders: pulumi('8.0.0') };
  const { releases } = candidateReleases('bpg', plan, { named: pulumi('7.0.0') });
  expect(versions(releases)).toEqual(['0.100.0']);
});

test.each([
  ['telmate-undeclared-disk-shown', { locked: telmate('3.0.2-rc10') }, 'telmate@3.0.2-rc10'],
  ['telmate-undeclared-disk-shown', { named: telmate('3.0.2') }, 'telmate@3.0.2'],
  ['telmate-undeclared-disk-shown', { constraints: telmate('~> 3.9') }, 'telmate@3.9.0'],
  ['bpg-disk-removed', { locked: bpg('1.0.0-beta1') }, 'bpg@1.0.0-beta1'],
  ['bpg-disk-removed', { constraints: bpg('>= 0.120, < 2') }, 'bpg@0.120.0'],
  ['bpg-disk-removed', { named: [{ source: 'muhlba91/proxmoxve', version: '9.1.0' }] }, 'proxmoxve@9.1.0'],
])('%s with %j is judged as the newest known release, and says so', (name, evidence, release) => {
  const [{ impact, caveats }] = lintPlan(unpinned(name), evidence).resources;
  expect(impact).toBe('loss');
  expect(caveats).toContainEqual(expect.stringContaining(`${release} is newer than tfpx knows`));
});

test('an upper bound beyond the table names no newer release', () => {
  const { caveats } = candidateReleases('bpg', unpinned('bpg-disk-removed'), { constraints: bpg('>= 0.60, < 2.0') });
  expect(caveats.join()).not.toContain('newer');
});

test('a line that is noise in one release of a range, and real in another, is real', () => {
  const mount = (backup: boolean) => ({
    mountpoint: [{ key: '0', slot: 0, storage: 'local', mp: '/srv', size: '8G', backup }],
  });
  const plan = readPlan(planJson([entry('proxmox_lxc.app', 'update', { before: mount(false), after: mount(true) })]));
  const verdictUnder = (evidence: object) => lintPlan(plan, evidence).resources[0].changes[0].verdict;
  expect(verdictUnder({ named: telmate('2.9.14') })).toBe('noise');
  expect(verdictUnder({ named: telmate('2.9.11') })).toBe('real');
  expect(verdictUnder({ constraints: telmate('>= 2.9.11, <= 2.9.14') })).toBe('real');
});

test('a lock file names the fork, which behaves as a release candidate', () => {
  const lock =
    'provider "registry.terraform.io/hashicorp/null" {\r\n  version = "3.2.1"\r\n}\r\n' +
    'provider "registry.terraform.io/thegameprofi/proxmox" {\r\n  version     = "2.10.0"\r\n  constraints = ">= 2.9.15"\r\n}\r\n';
  const plan = readPlan(planJson([entry('proxmox_vm_qemu.app', 'update')]));
  expect(candidateReleases('telmate', plan, { locked: lockedProviders(lock) }).releases).toEqual([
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
  expect(candidateReleases('telmate', plan, {}).releases.length).toBeGreaterThan(1);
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

test.each(labelled)('the release that made %s fits it, as JSON and as text', async (name) => {
  const { provider: source, version } = readJson(caseFolder(name), 'labels.json');
  for (const file of ['plan.json', 'plan.txt']) {
    const [plan] = await readPlans(join(caseFolder(name), file));
    const { resources } = lintPlan({ ...plan, configuration: undefined }, { named: [{ source, version }] });
    expect(resources.flatMap(({ caveats }) => caveats).join()).not.toContain('did not make');
  }
});
