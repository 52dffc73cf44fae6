import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectedResults } from '../../lab/expected.js';
import { assertStaysInLab } from '../../lab/terraform.js';
import { recording, scratchFolder } from '../support/folders.ts';

function lab(args: string[], env = {}) {
  const options = { encoding: 'utf8', env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env } } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, ['lab/cli.js', ...args], options);
  return { code: status, output: stdout + stderr };
}

/** Scores a recorded plan beside a copy of it in which `from` became `to`. */
function scoreWithForgery(command: string[], name: string, file: string, from: string | RegExp, to: string) {
  const root = scratchFolder();
  for (const copy of ['true', 'forged']) cpSync(recording('plans', name), join(root, copy), { recursive: true });
  const path = join(root, 'forged', file);
  writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
  return lab([...command, root]);
}

test('a wrong label fails the score', () => {
  expect(
    scoreWithForgery(['score-plans', '--input=api'], 'bpg-tags-case', 'labels.json', /"noise"/g, '"real"'),
  ).toEqual({
    code: 1,
    output: expect.stringMatching(/^(UNSAFE forged: .* noise, should be real\n)+1 of 2 right \(50.0%\), 1 unsafe\n$/),
  });
});

test('a key that the apply changed and tfpx did not predict fails the score', () => {
  expect(scoreWithForgery(['score-effects'], 'telmate-memory-raised', 'outcome.json', /"memory:/g, '"cores:')).toEqual({
    code: 1,
    output: expect.stringMatching(
      /^wrong {2}forged: .*predicts \[memory\], but the apply changed \[cores\]\n1 of 2 right/,
    ),
  });
});

test('a loss that tfpx does not warn of fails the score', () => {
  expect(
    scoreWithForgery(['score-losses'], 'bpg-tags-case', 'outcome.json', /"impact": "\w+"/, '"impact": "loss"'),
  ).toEqual({
    code: 1,
    output: expect.stringMatching(/^UNSAFE forged: the loss is neither foreseen.*\n0 of 1 right/),
  });
});

test('a folder with no case is no pass', () => {
  expect(lab(['score-plans', scratchFolder()])).toEqual({
    code: 2,
    output: expect.stringContaining('no recorded case'),
  });
});

test('every expected result has a recorded cluster to be judged in', () => {
  const results = expectedResults();
  expect(results.length).toBeGreaterThan(0);
  expect(results.filter(({ estate }) => !estate)).toEqual([]);
});

test.each([
  ['main.tf', 'provider "proxmox" {\n  pm_api_url = var.url\n}\n', 'pm_api_url'],
  ['modules/vm/main.tofu', 'provider "proxmox" { endpoint = var.url }\n', 'endpoint'],
  ['backend.tf', 'terraform {\n  backend "pg" {}\n}\n', 'backend'],
  ['cloud.tf.json', '{"terraform": {"required_version": "1.9.0", "cloud": {}}}', 'cloud'],
])('a folder whose %s leads out of the lab is refused', (path, text, name) => {
  expect(() => assertStaysInLab(scratchFolder({ [path]: text }))).toThrow(`sets ${name},`);
});
