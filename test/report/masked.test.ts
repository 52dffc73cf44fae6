import { expect, test } from 'vitest';
import { planReport } from '../../src/lint/report.ts';
import { maskReport } from '../../src/report/masked.ts';
import { Masker } from '../../src/util/masker.ts';
import { MASK } from '../../src/util/secrets.ts';
import { finding, resource } from '../support/reports.ts';

const masker = new Masker({ DB_PASSWORD: 'k8s-worker-01' });

test('addresses, paths and files stay, also in a command that a message gives', () => {
  const address = 'proxmox_lxc.a["k8s-worker-01"]';
  const location = { file: 'k8s-worker-01/main.tf', line: 1, column: 1 };
  const original = finding({ address, location, message: 'It is k8s-worker-01.', help: `Pass --allow '${address}'.` });
  const { findings } = maskReport(planReport([], [original]), masker);
  expect(findings).toEqual([{ ...original, message: `It is ${MASK}.` }]);
});

test('a key that is shaped like a secret is masked, and so is any field that holds values', () => {
  const changes = [{ path: 'env["password=made-up"]', before: { file: 'k8s-worker-01' }, other: 'k8s-worker-01' }];
  const [masked] = maskReport(planReport([resource({ changes })], []), masker).resources;
  expect(masked.changes).toEqual([{ path: `env["password=${MASK}"]`, before: { file: MASK }, other: MASK }]);
});

test('a line that resources share is masked in each, although one has it in its address', () => {
  const address = 'proxmox_lxc.a["k8s-worker-01"]';
  const changes = [{ before: 'k8s-worker-01' }, { before: address }];
  const { resources } = maskReport(planReport([resource({ address, changes }), resource({ changes })], []), masker);
  expect(resources.map((each) => each.changes)).toEqual([
    [{ before: MASK }, { before: address }],
    [{ before: MASK }, { before: `proxmox_lxc.a["${MASK}"]` }],
  ]);
});
